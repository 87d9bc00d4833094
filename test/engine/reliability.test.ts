import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import Database from 'better-sqlite3';
import { describe, expect, it } from 'vitest';
import { range } from '../../src/core/math/arrays.ts';
import { scenarioSchema } from '../../src/core/simulation/scenario.ts';
import { nodeLaunch, ProcessAnalyst } from '../../src/main/analysis/analyst.ts';
import { Store } from '../../src/main/history/database.ts';
import { History } from '../../src/main/history/history.ts';
import { resourcePath } from '../../src/main/paths.ts';
import { BIN, commandLine } from '../support/cli.ts';
import { written } from '../support/files.ts';
import { SAMPLE, scratch } from '../support/folders.ts';
import { BATSE } from '../support/texts.ts';
import { startServer } from '../support/windows.ts';

const ids = async (cli: ReturnType<typeof commandLine>) =>
  (await cli.run('history', 'list', '--json')).json.map(({ id }) => id);

describe('the history', () => {
  it('takes several writers at once, from its very creation', async () => {
    const cli = commandLine();
    await Promise.all(range(4).map(() => cli.one('localize', SAMPLE, SAMPLE)));
    expect(await ids(cli)).toEqual(range(8).map((i) => i + 1));
  });

  it('loses nothing that a killed batch reported', async () => {
    const cli = commandLine();
    const batch = spawn(process.execPath, [BIN, 'localize', ...range(50).map(() => SAMPLE), '--json'], {
      env: { ...process.env, BURSTLAB_HOME: cli.home },
    });
    let printed = '';
    batch.stdout.on('data', (data) => (printed += data).split('\n').length > 3 && batch.kill('SIGKILL'));
    await once(batch, 'close');
    const reported = printed
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).id);
    expect(reported.length).toBeLessThan(50);
    expect(await ids(cli)).toEqual(expect.arrayContaining(reported));
  });

  it.each([
    ['newer Burstlab', (path: string) => new Database(path).exec('PRAGMA user_version = 99').close()],
    ['damaged', (path: string) => written('history.sqlite', readFileSync(path).fill(7, 0, 300), join(path, '..'))],
  ])('says "%s" and leaves the file as it is', async (message, spoil) => {
    const cli = commandLine();
    const path = join(cli.home, 'history.sqlite');
    await cli.one('localize', SAMPLE);
    spoil(path);
    const before = readFileSync(path);
    expect((await cli.run('localize', SAMPLE)).stderr).toContain(message);
    expect(readFileSync(path).equals(before)).toBe(true);
    expect((await cli.one('localize', SAMPLE, '--no-history')).detected).toBe(true);
  });

  it('says that the disk is full, and keeps what it had', async () => {
    const cli = commandLine();
    await cli.one('localize', SAMPLE);
    const store = new Store(join(cli.home, 'history.sqlite'));
    store.use((database) => database.pragma('max_page_count = 1'));
    expect(() => new History(store).save(new History(store).get(1))).toThrow('the disk is full');
    expect(await ids(cli)).toEqual([1]);
  });

  it('opens a version 1 database whole', async () => {
    const cli = commandLine();
    copyFileSync(new URL('../fixtures/history-v1.sqlite', import.meta.url), join(cli.home, 'history.sqlite'));
    expect((await cli.run('history', 'list', '--json')).json).toMatchObject([
      { id: 1, method: 'likelihood', ra: expect.closeTo(115.8, 0), tags: ['kept'], note: 'A note' },
      { id: 2, method: 'comptonunet' },
    ]);
    const [skymap] = (await cli.one('export', 1, '--out', scratch(), '--products', 'skymap')).written;
    expect((await cli.one('skymap', 'info', skymap)).area90).toBeCloseTo(
      (await cli.one('history', 'show', 1)).area90,
      6,
    );
    expect((await cli.one('catalog', 'compare', '--t90', 30, '--flux', 0.9)).median).toBe(2.5);
    expect((await cli.one('localize', SAMPLE, '--calibration', 'no side')).id).toBe(3);
  });
});

it('refuses a corrupt model by its checksum', async () => {
  const cli = commandLine();
  const folder = join(cli.home, 'models');
  mkdirSync(folder);
  copyFileSync(resourcePath('models', 'comptonunet-30s-flux1.json'), join(folder, 'mine.json'));
  written(
    'mine.onnx',
    readFileSync(resourcePath('models', 'comptonunet-30s-flux1.onnx')).fill(0, 90_000, 90_100),
    folder,
  );
  expect((await cli.run('localize', SAMPLE, '--method', 'comptonunet', '--model', 'mine')).stderr).toContain(
    'does not match the checksum',
  );
  const { status, json } = await cli.run('doctor', '--json');
  expect([status, json.filter(({ ok }) => !ok).map(({ check }) => check)]).toEqual([1, ['mine']]);
});

it('cancels a task that does not stop, and still finishes the others', async () => {
  const analyst = new ProcessAnalyst(nodeLaunch());
  const cancelling = new AbortController();
  const long = {
    instrument: null,
    scenario: scenarioSchema.parse({}),
    run: { durationS: 9000, number: 0 },
    path: join(scratch(), 'a.fits'),
    overwrite: false,
  };
  const [cancelled, other] = [analyst.run('simulate', long, cancelling), analyst.run('fileHash', { file: SAMPLE })];
  cancelling.abort();
  await expect(cancelled).rejects.toThrow('Cancelled');
  expect(await other).toHaveLength(64);
  analyst.close();
});

it('downloads the catalog, and otherwise says which file to fetch', async () => {
  const server = createServer((asked, answer) =>
    asked.url === '/good' ? answer.end(gzipSync(BATSE.tdat)) : answer.end('<html>Moved</html>'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const from = (path: string) =>
    commandLine(scratch(), {
      BURSTLAB_BATSE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${path}`,
    });
  const [good, wrong] = [from('good'), from('wrong')];
  expect((await good.one('catalog', 'download')).bursts).toBe(2);
  expect((await wrong.run('catalog', 'download')).stderr).toMatch(/Fetch .*heasarc_batsegrb\.tdat\.gz by hand/);
  await once(server.close(), 'close');
  expect((await good.run('catalog', 'download')).stderr).toContain('by hand');
  expect((await wrong.run('catalog', 'compare', '--t90', 30, '--flux', 1)).stdout).toContain('The paper gives');
});

it('with no display serves a browser, and answers nothing without its token, host and origin', async () => {
  const { url, stop } = await startServer(scratch());
  const { hostname, port, pathname, origin } = new URL(url);
  const status = async (path: string, headers = {}, method = 'GET') =>
    (await once(request({ hostname, port, path, headers, method }).end(), 'response'))[0].resume().statusCode;
  const list = `${pathname}api/history/list`;
  try {
    expect(hostname).toBe('127.0.0.1');
    expect([await status(pathname), await status(list, { origin }, 'POST')]).toEqual([200, 200]);
    expect([
      await status('/'),
      await status('/api/history/list', {}, 'POST'),
      await status(`${pathname.slice(0, -2)}~/`),
      await status(pathname, { host: 'other.invalid' }),
      await status(list, { origin: 'http://other.invalid' }, 'POST'),
    ]).toEqual([403, 403, 403, 403, 403]);
    expect(await status(`${pathname}../main/cli.js`)).toBe(404);
  } finally {
    stop();
  }
});
