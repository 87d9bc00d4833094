import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, it } from 'vitest';
import { range } from '../../src/core/math/arrays.ts';
import { listModels } from '../../src/main/analysis/models.ts';
import { AWKWARD } from '../support/awkward.ts';
import { commandLine } from '../support/cli.ts';
import { canMountDisks, smallDisk } from '../support/disk.ts';
import { written } from '../support/files.ts';
import { SAMPLE, scratch } from '../support/folders.ts';
import {
  button,
  choosing,
  drop,
  goTo,
  inBrowser,
  inElectron,
  openFiles,
  panel,
  saved,
  saveSample,
  settled,
} from '../support/windows.ts';

it('shares the history with commands that write at once, and loses nothing when killed in its batch', async () => {
  const cli = commandLine();
  const folder = scratch();
  const files = range(100).map((i) => join(folder, `${i}.fits.gz`));
  for (const file of files) symlinkSync(SAMPLE, file);
  const { app, page } = await inElectron(cli.home);
  const done = async () => Number(/(\d+) of 100 files/.exec(await panel(page, 'Batch').innerText())![1]);
  let byCommands: number[], byWindow: number;
  try {
    await drop(page, folder);
    await page.getByText('Saved as 1', { exact: true }).waitFor();
    const commands = await Promise.all(range(2).map(() => cli.run('localize', SAMPLE, SAMPLE, SAMPLE, '--json')));
    byCommands = commands.flatMap(({ json }) => json.map(({ id }) => id));
    await expect.poll(done).toBeGreaterThan(await done());
    byWindow = await done();
  } finally {
    app!.process().kill('SIGKILL');
  }
  expect(byWindow).toBeLessThan(100);
  const { json: entries } = await cli.run('history', 'list', '--json');
  expect(entries.filter(({ file }) => file === SAMPLE).map(({ id }) => id)).toEqual(byCommands.sort((a, b) => a - b));
  expect(
    entries
      .map(({ file }) => file)
      .filter((file) => file !== SAMPLE)
      .slice(0, byWindow),
  ).toEqual(files.slice(0, byWindow));
});

it.runIf(canMountDisks)('says that the disk is full, and saves once there is room', async () => {
  using disk = await smallDisk();
  await using window = await inBrowser(disk.cli.home, disk.cli);
  const { page } = window;
  await saveSample(page, 1);
  disk.fill();
  await page.getByLabel('Method', { exact: true }).selectOption('likelihood');
  await button(page, 'Localize and save').click();
  await expect.poll(() => page.getByRole('alert').innerText()).toMatch(/not saved.*disk is full/);
  disk.empty();
  await button(page, 'Localize and save').click();
  await button(page, 'Saved as 2').waitFor();
  expect(await disk.cli.saved()).toEqual([1, 2]);
});

it("still localizes beside a newer Burstlab's history, and leaves that as it is", async () => {
  const path = join(scratch(), 'history.sqlite');
  new Database(path).exec('PRAGMA user_version = 99').close();
  const before = readFileSync(path);
  await using window = await inElectron(join(path, '..'));
  const { page } = window;
  await button(page, 'Open the sample').click();
  await page.getByText('RA, Dec (ICRS)').waitFor();
  await button(page, 'Localize and save').click();
  await page.getByText(/not saved.*newer Burstlab/).waitFor();
  expect(readFileSync(path).equals(before)).toBe(true);
});

it('refuses to import a corrupt model', async () => {
  const { path } = listModels()[0];
  const files = [
    written('mine.json', readFileSync(path.replace(/onnx$/, 'json'))),
    written('mine.onnx', readFileSync(path).fill(7, 90_000, 90_100)),
  ];
  await using window = await inElectron(scratch());
  const { page } = window;
  await goTo(page, 'Models');
  await choosing(page, files, () => button(page, 'Import a model…').click());
  await expect.poll(() => page.getByRole('alert').innerText()).toContain('does not match the checksum');
  expect(await page.getByRole('row', { name: /mine/ }).count()).toBe(0);
});

it('keeps awkward names and notes as text in the window, its errors and its report', async () => {
  await using window = await inElectron(scratch());
  const { page } = window;
  const showsAsText = async (place: ReturnType<typeof panel>) => {
    await expect.poll(() => place.innerText()).toContain(AWKWARD);
    expect(await page.locator('img[src=x]').count()).toBe(0);
  };
  await openFiles(page, written(`${AWKWARD}.fits`, ''));
  await showsAsText(page.getByRole('alert'));
  await openFiles(page, written(`${AWKWARD}.fits`, readFileSync(SAMPLE)));
  await showsAsText(page.getByRole('banner'));
  await goTo(page, 'Detector');
  await page.getByRole('checkbox', { name: 'side' }).uncheck();
  await page.getByLabel('Calibration name').fill(AWKWARD);
  await button(page, 'Save').click();
  await showsAsText(page.getByText(/^Calibration: /));
  await goTo(page, 'Burst');
  await button(page, 'Localize and save').click();
  await button(page, 'Saved as 1').waitFor();

  await goTo(page, 'History');
  const row = page.getByRole('row', { name: /DROP TABLE/ });
  await row.click();
  for (const label of ['Tags', 'Note']) {
    await page.getByLabel(label).fill(AWKWARD);
    await page.keyboard.press('Tab');
  }
  await expect.poll(async () => (await row.innerText()).split(AWKWARD).length - 1).toBe(3);
  await row.dblclick();
  await settled(page);
  const { text } = await saved(window, () => button(page, 'Report').click());
  const report = await page.evaluate((html) => {
    const { title, body } = new DOMParser().parseFromString(html, 'text/html');
    const rows = [...body.querySelectorAll('tr')].map(({ cells }) => [cells[0].textContent, cells[1].textContent]);
    return { title, injected: body.querySelectorAll('[onerror]').length, ...Object.fromEntries(rows) };
  }, text);
  expect(report).toMatchObject({
    title: expect.stringContaining(AWKWARD),
    injected: 0,
    File: `${AWKWARD}.fits`,
    Calibration: AWKWARD,
    Tags: AWKWARD,
    Note: AWKWARD,
  });
});
