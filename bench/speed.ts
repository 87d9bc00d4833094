import { join } from 'node:path';
import { NO_CALIBRATION } from '../src/core/instrument/calibration.ts';
import { localize } from '../src/core/localization/localize.ts';
import { settingsSchema } from '../src/core/localization/settings.ts';
import { range } from '../src/core/math/arrays.ts';
import { median } from '../src/core/math/statistics.ts';
import { infer } from '../src/main/analysis/inference.ts';
import { loadInstrument, loadResponse } from '../src/main/analysis/instruments.ts';
import { listModels } from '../src/main/analysis/models.ts';
import { loadTimed } from '../src/main/analysis/open-files.ts';
import { sourceSchema } from '../src/main/analysis/source.ts';
import { commandLine } from '../test/support/cli.ts';
import { scratch } from '../test/support/folders.ts';
import { inElectron, openFiles, settled } from '../test/support/windows.ts';
import { printTable, timeMs } from './support.ts';

type Rows = [string, number][];

/** From loaded events to the map, with the window found and the whole sky searched. */
async function engine(file: string, label: string): Promise<Rows> {
  const timed = await loadTimed(sourceSchema.parse({ file }), NO_CALIBRATION);
  const instrument = loadInstrument(null);
  const facilities = {
    instrument,
    response: () => loadResponse(instrument),
    models: listModels,
    infer,
    checkpoint: () => Promise.resolve(),
  };
  return [
    [
      `likelihood, ${label}, from loaded events`,
      await timeMs(() => localize(timed, settingsSchema.parse({}), facilities), 9),
    ],
  ];
}

/** From an input event to the frame after the answer has been drawn. */
async function window(file: string): Promise<Rows> {
  const { page, close } = await inElectron(scratch());
  const started = performance.now();
  await openFiles(page, file);
  await page.getByText('RA, Dec (ICRS)').waitFor({ timeout: 120_000 });
  const openedMs = performance.now() - started;
  await page.getByRole('button', { name: 'Fit file' }).click();
  await settled(page);
  const answerMs = (selector: string, type: string, init: object) =>
    page.evaluate(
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
      [selector, type, init] as const,
    );
  const repeated = async (selector: string, type: string, init: (step: number) => object) => {
    const times = await Array.fromAsync(range(7), async (step) => {
      const ms = await answerMs(selector, type, init(step));
      await settled(page);
      return ms;
    });
    return median(times);
  };
  const zoomMs = await repeated('[aria-label="Time axis"]', 'wheel', () => ({ deltaY: -5, clientX: 400 }));
  await page.getByRole('button', { name: 'Fit burst' }).click();
  await settled(page);
  const handle = page.getByRole('slider', { name: 'Source stop' });
  const { x = 0, y = 0 } = (await handle.boundingBox()) ?? {};
  await handle.hover();
  await page.mouse.down();
  const dragMs = await repeated('body', 'pointermove', (step) => ({ clientX: x + 10 + 3 * step, clientY: y }));
  await close();
  return [
    ['window, 10 million events: open, to the position', openedMs],
    ['window, 10 million events: zoom, with all of them in view', zoomMs],
    ['window, 10 million events: drag the source window, to the new T90', dragMs],
  ];
}

/** Times on fresh simulations. Run it on an idle machine. */
export async function speed(): Promise<void> {
  const cli = commandLine();
  const [short, long, orbit] = await Array.fromAsync(
    [
      [10, ''],
      [100, ''],
      [30, '--flux 2 --margin 4150'],
    ] as const,
    ([seconds, more]) => cli.simulate(seconds, `--seed 77 ${more}`),
  );
  const batch = scratch();
  await cli.one('simulate', '--out', batch, '--durations', 30, '--runs', 40, '--seed', 78);
  const files = range(40).map((run) => join(batch, `30s-${String(run).padStart(3, '0')}.fits`));
  const command = async (label: string, runs: number, ...args: string[]): Promise<Rows[number]> => [
    label,
    await timeMs(() => cli.run(...args), runs),
  ];
  printTable(
    ['work', 'ms'],
    [
      ...(await engine(short, '10 s burst')),
      ...(await engine(long, '100 s burst')),
      await command('`duration`, 100 s burst', 3, 'duration', long),
      await command('`localize`, 100 s burst', 3, 'localize', long),
      await command('`localize --method comptonunet`, 100 s burst', 3, 'localize', long, '--method', 'comptonunet'),
      await command('`localize`, 40 bursts of 30 s', 1, 'localize', ...files),
      await command('`localize`, 10 million events', 1, 'localize', orbit),
      await command('`health`, 10 million events', 1, 'health', orbit),
      ...(await window(orbit)),
    ],
  );
}
