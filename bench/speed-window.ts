import type { Page } from 'playwright-core';
import { METHOD_NAMES } from '../src/core/localization/settings.ts';
import { range } from '../src/core/math/arrays.ts';
import { median } from '../src/core/math/statistics.ts';
import { VIEWS } from '../src/main/api/wire.ts';
import { button, goTo, inElectron, openFiles, panel, saved, settled } from '../test/support/windows.ts';
import { peakMbOf } from './peak-memory.ts';
import { printTable } from './support.ts';

type Figures = Map<string, number | null>;

/** From an action to the first frame in which no panel waits for an answer. */
async function actionMs(page: Page, action: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await action();
  await page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'));
  return performance.now() - start;
}

/** From an input event to the frame after the answer has been drawn; the median of some steps. */
async function gestureMs(page: Page, selector: string, type: string, init: (step: number) => object): Promise<number> {
  const times = await Array.fromAsync(range(5), async (step) => {
    const ms = await page.evaluate(
      async ([target, name, details]) => {
        const start = performance.now();
        const Event = name === 'wheel' ? WheelEvent : PointerEvent;
        document.querySelector(target)?.dispatchEvent(new Event(name, { bubbles: true, cancelable: true, ...details }));
        do await new Promise(requestAnimationFrame);
        while (
          document.querySelector(
            '[aria-label="Light curve"][aria-busy="true"], [aria-label="Duration"][aria-busy="true"]',
          )
        );
        return performance.now() - start;
      },
      [selector, type, init(step)] as const,
    );
    await settled(page);
    return ms;
  });
  return median(times);
}

async function timeGestures(page: Page, figures: Figures): Promise<void> {
  await actionMs(page, () => button(page, 'Fit file').click());
  const zoomMs = await gestureMs(page, '[aria-label="Time axis"]', 'wheel', () => ({ deltaY: -5, clientX: 400 }));
  await actionMs(page, () => button(page, 'Fit burst').click());
  const handle = page.getByRole('slider', { name: 'Source stop' });
  const { x = 0, y = 0 } = (await handle.boundingBox()) ?? {};
  await handle.hover();
  await page.mouse.down();
  const dragMs = await gestureMs(page, 'body', 'pointermove', (step) => ({ clientX: x + 10 + 3 * step, clientY: y }));
  await actionMs(page, () => page.mouse.up());
  figures.set('zoom, with the whole file in view', zoomMs).set('drag the source window, to the new T90', dragMs);
}

async function timeFile(home: string, file: string): Promise<Figures> {
  const workstation = await inElectron(home);
  const { page, app, close } = workstation;
  page.setDefaultTimeout(120_000);
  const figures: Figures = new Map();
  const time = async (label: string, action: () => Promise<unknown>) =>
    figures.set(label, await actionMs(page, action));
  try {
    await time('open, to the position', () =>
      openFiles(page, file).then(() => page.getByText('RA, Dec (ICRS)').waitFor()),
    );
    await time('localize and save', async () => {
      await button(page, 'Localize and save').click();
      await button(page, /^Saved as/).waitFor();
    });
    await time('export the events', async () => {
      await button(page, 'Export ▾').click();
      await saved(workstation, () => button(page, /events/).click());
    });
    await page.keyboard.press('Escape');
    await timeGestures(page, figures);
    for (const name of METHOD_NAMES) {
      await time(`localize by \`${name}\``, () => page.getByLabel('Method', { exact: true }).selectOption(name));
      if (await panel(page, 'Position').getByRole('alert').count()) figures.set(`localize by \`${name}\``, null);
    }
    for (const view of VIEWS.slice(1)) await time(`first show the ${view} view`, () => goTo(page, view));
    for (const { pid, type, name } of (await app?.evaluate((electron) => electron.app.getAppMetrics())) ?? []) {
      const role = { Browser: 'main', Tab: 'page', 'Burstlab analysis': 'analysis' }[
        type === 'Utility' ? String(name) : type
      ];
      if (role) figures.set(`peak MB of the ${role} process`, peakMbOf(pid));
    }
    await goTo(page, 'Simulate');
    await time('simulate, to the position', async () => {
      await button(page, 'Simulate and open').click();
      await page.getByText('From the truth').first().waitFor();
    });
  } finally {
    await close();
  }
  return figures;
}

/** Each feature of the window, on each file. */
export async function windowSpeed(home: string, files: Record<string, string>): Promise<void> {
  const columns = await Array.fromAsync(Object.values(files), (file) => timeFile(home, file));
  printTable(
    ['window, ms', ...Object.keys(files)],
    [...columns[0].keys()].map((label) => [label, ...columns.map((figures) => figures.get(label) ?? null)]),
  );
}
