import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { commandLine } from '../support/cli.ts';
import { read, written } from '../support/files.ts';
import { SAMPLE, SAMPLE_TRUTH, scratch } from '../support/folders.ts';
import { offset, skyOffset, truthOf } from '../support/positions.ts';

const cli = commandLine();
const digests = (folder: string) =>
  Object.fromEntries(
    readdirSync(folder)
      .filter((name) => !name.startsWith('truth-'))
      .map((name) => [
        name,
        createHash('sha256')
          .update(readFileSync(join(folder, name)))
          .digest('hex'),
      ]),
  );

describe('the main job', () => {
  it('measures the sample', async () => {
    const found = await cli.one('duration', SAMPLE);
    expect(found).toMatchObject({ file: SAMPLE, detected: true });
    expect(Math.abs(found.t90 - SAMPLE_TRUTH.t90)).toBeLessThan(2 * found.t90Error);
    expect([found.start < found.t90Start, found.t90Start + found.t90 < found.stop, found.t50 < found.t90]).toEqual([
      true,
      true,
      true,
    ]);
    expect((await cli.one('duration', SAMPLE, '--band', '300:3000')).significance).toBeLessThan(found.significance / 2);
  });

  it.each([
    ['likelihood', 1],
    ['mlem', 2],
    ['comptonunet', 2],
    ['unet', 2],
    ['bp-pinhole', 2],
    ['bp-compton', 10],
  ])('places it by %s', async (method, withinDeg) => {
    const found = await cli.one('localize', SAMPLE, '--method', method, '--no-history');
    expect(Math.max(offset(found, SAMPLE_TRUTH), skyOffset(found, SAMPLE_TRUTH))).toBeLessThan(withinDeg);
    expect(found.area90 === null).toBe(method !== 'likelihood');
    expect(Math.abs(found.flux - SAMPLE_TRUTH.flux)).toBeLessThan(3 * found.fluxError);
    expect(Math.abs(found.index - SAMPLE_TRUTH.index)).toBeLessThan(3 * found.indexError);
  });

  it('saves enough to get the same answer again', async () => {
    const own = commandLine();
    await own.one('localize', SAMPLE, '--no-history');
    const first = await own.one(
      'localize',
      SAMPLE,
      '--method',
      'comptonunet',
      '--window',
      '1755981:1756001',
      '--max-theta',
      30,
    );
    expect((await own.run('history', 'list', '--json')).json).toMatchObject([first]);
    const { settings, provenance, model } = await own.one('history', 'show', first.id);
    expect(provenance.fileSha256).toBe(createHash('sha256').update(readFileSync(SAMPLE)).digest('hex'));
    expect(model.provider).toBe('cpu');
    const again = await own.one(
      'localize',
      SAMPLE,
      '--method',
      settings.method,
      '--model',
      model.name,
      '--window',
      settings.window.join(':'),
      '--max-theta',
      settings.maxThetaDeg,
    );
    expect(again).toEqual({ ...first, id: 2 });
  });

  it('names each bad file and its cause, says when there is no burst, and goes on in order', async () => {
    const quiet = await cli.simulate(1, '--flux 0');
    const files = [
      written('empty.fits', ''),
      SAMPLE,
      written('cut.fits', readFileSync(quiet).subarray(0, 50_000)),
      written('notes.txt', 'hello'),
      'missing.fits',
      quiet,
    ];
    const { status, json } = await cli.run('localize', ...files, '--no-history', '--json');
    expect([status, json.map(({ file }) => file)]).toEqual([1, files]);
    expect(json.map(({ error, detected }) => error ?? detected)).toEqual([
      `${files[0]}: the file is empty`,
      true,
      expect.stringMatching(/cut\.fits: .*truncated/),
      expect.stringMatching(/notes\.txt: it is not a kind of file/),
      'missing.fits: no such file',
      false,
    ]);
  });

  it('refuses a window outside the file', async () => {
    expect((await cli.run('localize', SAMPLE, '--window', '0:10', '--json')).json[0].error).toContain(
      'no live time; the file runs from 1755956',
    );
  });
});

describe('ComptonUNet', () => {
  it.each([
    [30, 1, 'comptonunet-30s-flux1'],
    [100, 1, 'comptonunet-100s-flux1'],
    [8, 12, 'comptonunet-10s-flux10'],
    [3, 150, 'comptonunet-3s-flux100'],
  ])('takes the nearest model for %s s at a flux of %s', async (seconds, flux, name) => {
    expect(
      (await cli.one('localize', await cli.simulate(seconds, `--flux ${flux}`), '--method', 'comptonunet')).model.name,
    ).toBe(name);
  });

  it('gives no position for a burst outside its field', async () => {
    const file = await cli.simulate(10, '--flux 5 --theta 55');
    expect((await cli.run('localize', file, '--method', 'comptonunet', '--json')).json[0].error).toMatch(
      /about 5\d° off axis, outside the 30° field/,
    );
    expect(
      (await cli.run('localize', file, '--method', 'comptonunet', '--max-theta', 30, '--json')).json[0].error,
    ).toContain('ruled out');
  });

  it('gives way to the CPU where CUDA does not load, and says why', async () => {
    const { model } = await commandLine(scratch(), { BURSTLAB_PROVIDER: 'cuda', CUDA_VISIBLE_DEVICES: '' }).one(
      'localize',
      SAMPLE,
      '--method',
      'comptonunet',
    );
    expect(model).toMatchObject({ provider: 'cpu', providerNote: expect.stringContaining('CUDA failed') });
  });
});

it('places bright bursts by ComptonNet far better than a guess at the boresight, which is 20° off', async () => {
  const folder = scratch();
  await cli.one('simulate', '--out', folder, '--durations', 3, '--flux', 20, '--runs', 12, '--margin', 5, '--seed', 31);
  const { count, meanOffset } = await cli.one('evaluate', folder, '--method', 'comptonnet', '--max-theta', 30);
  expect(count).toBe(12);
  expect(meanOffset).toBeLessThan(12);
});

describe('simulate', () => {
  const campaign = ['--durations', 1, 2, '--runs', 3, '--margin', 2, '--seed', 5];

  it('gives the same files for any number of threads or shards, and never replaces them unasked', async () => {
    const [one, two, sharded] = [scratch(), scratch(), scratch()];
    await cli.one('simulate', '--out', one, ...campaign, '--threads', 1);
    await cli.one('simulate', '--out', two, ...campaign, '--threads', 2);
    await Promise.all(
      [1, 2, 3].map((shard) => cli.one('simulate', '--out', sharded, ...campaign, '--shard', `${shard}/3`)),
    );
    expect(new Set(Object.values(digests(one))).size).toBe(7);
    expect(digests(two)).toEqual(digests(one));
    expect(digests(sharded)).toEqual(digests(one));
    expect((await cli.run('simulate', '--out', one, ...campaign)).stderr).toContain('already exists');
  });

  it('injects a burst that is then found where and when it was put', async () => {
    const quiet = await cli.simulate(1, '--flux 0 --drift 0.3');
    const at = truthOf(quiet).start - 5;
    const injected = await cli.simulate(5, `--flux 10 --inject ${quiet} --at ${at}`);
    const found = await cli.one('localize', injected);
    expect(found.t90Start - at).toBeCloseTo(0.25, 0);
    expect(skyOffset(found, truthOf(injected))).toBeLessThan(2);
    expect((await read(injected)).pointing!.axes[0][2]).toEqual(
      (await read(quiet)).pointing!.axes[0][2].map((each) => expect.closeTo(each, 12)),
    );
  });

  it('names the field of an impossible instrument or scenario', async () => {
    const spec = readFileSync(new URL('../../resources/instruments/ccbox.json', import.meta.url), 'utf8').replace(
      'Bi4Ge3O12',
      'Bi4Qe3',
    );
    expect((await cli.run('simulate', '--out', scratch(), '--instrument', written('bad.json', spec))).stderr).toContain(
      'materials.BGO.formula: unknown element "Qe"',
    );
    expect((await cli.run('simulate', '--out', scratch(), '--durations', 1e7)).stderr).toContain('above the limit');
    expect((await cli.run('simulate', '--out', scratch(), '--fault', 'dead:front-px-py:45,0,0')).stderr).toContain(
      '45 × 45 × 1 pixels',
    );
  });
});
