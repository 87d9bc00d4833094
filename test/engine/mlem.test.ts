import { describe, expect, it } from 'vitest';
import { imageOf, solidAngles } from '../../src/core/imaging/field.ts';
import { ELECTRON_REST_KEV } from '../../src/core/instrument/kinematics.ts';
import { range, sum } from '../../src/core/math/arrays.ts';
import { Random } from '../../src/core/math/random.ts';
import { directionOf, separationDeg } from '../../src/core/sky/directions.ts';
import { commandLine } from '../support/cli.ts';
import { idealCones } from '../support/cones.ts';
import { written } from '../support/files.ts';
import { localized } from '../support/localizing.ts';
import { offset, truthOf } from '../support/positions.ts';

const cli = commandLine();
const mlem = (file: string, ...more: string[]) =>
  cli.one('localize', file, '--method', 'mlem', '--no-history', ...more);

describe('MLEM on the CC-Box', () => {
  it.each([8, 55])('finds a burst %s° off axis and its fluence, whatever the sensitivity there', async (theta) => {
    const file = await cli.simulate(10, `--flux 20 --theta ${theta} --seed 21`);
    const truth = truthOf(file);
    const { result, maps } = await localized(file, { method: 'mlem', window: [truth.start, truth.start + 10] });
    const sky = solidAngles(maps.image!).values;
    expect(offset(result, truth)).toBeLessThan(theta < 30 ? 1 : 3);
    const near = imageOf(maps.image!, (toward, pixel) =>
      separationDeg(toward, directionOf(truth)) < 10 ? maps.image!.values[pixel] * sky[pixel] : 0,
    );
    expect(Math.abs(sum(near.values) / 200 - 1)).toBeLessThan(0.25);
    expect(result).toMatchObject({ area50: null, area90: null, warnings: [] });
  });

  it.each([
    ['no background in the file', '--margin 0', ''],
    ['a hot pixel and a dead module', '--fault hot:rear-px-py:3,3,3=3 --fault dead:side-px', ''],
    ['a masked segment', '', '--mask side'],
  ])('is not misled by %s', async (_, simulation, options) => {
    const file = await cli.simulate(20, `--flux 3 --theta 20 --phi 45 --seed 22 ${simulation}`);
    const { start } = truthOf(file);
    const found = await mlem(file, ...`--max-theta 40 --window ${start}:${start + 20} ${options}`.trim().split(' '));
    expect(offset(found, truthOf(file))).toBeLessThan(2);
  });

  it('warns of a burst too faint to place, however sharp its image', async () => {
    const file = await cli.simulate(1, '--seed 23');
    const { start } = truthOf(file);
    const { warnings } = await mlem(file, '--max-theta', '30', '--window', `${start}:${start + 1}`);
    expect(warnings.join()).toMatch(/good only to [1-6]\d°/);
  });

  it('gives no position for a burst below its field', async () => {
    await expect(mlem(await cli.simulate(5, '--flux 20 --theta 125'))).rejects.toThrow('outside the 90° field of MLEM');
  });
});

it('finds a burst in a table of two-hit events, behind the camera too', async () => {
  const truth = { theta: 130, phi: 300 };
  const random = new Random('table');
  const rows = (sources: number, isotropic: number, start: number, stop: number) => {
    const { axisX, axisY, axisZ, cosine } = idealCones(random, 3, [[directionOf(truth), sources]], isotropic);
    return range(cosine.length).map((n) => {
      const kept = 600 / (1 + (600 / ELECTRON_REST_KEV) * (1 - cosine[n]));
      return [random.between(start, stop), 50 * axisX[n], 50 * axisY[n], 50 * axisZ[n], 600 - kept, 0, 0, 0, kept];
    });
  };
  const events = [...rows(0, 5000, 0, 100), ...rows(300, 0, 45, 55)].sort((a, b) => a[0] - b[0]);
  const header = 'time [s],x1 [mm],y1 [mm],z1 [mm],e1 [keV],x2 [mm],y2 [mm],z2 [mm],e2 [keV]';
  const found = await mlem(written('hits.csv', [header, ...events].join('\n')));
  expect(offset(found, truth)).toBeLessThan(1.5);
  expect(found.window[0]).toBeGreaterThan(35);
});
