import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { imageOf } from '../../src/core/imaging/field.ts';
import { targetImage } from '../../src/core/localization/networks/inputs.ts';
import { Random } from '../../src/core/math/random.ts';
import { directionOf } from '../../src/core/sky/directions.ts';
import { centroidOffsetDeg, meanSquaredError, structuralSimilarity } from '../../src/study/metrics.ts';
import { summarise, type Outcome } from '../../src/study/outcomes.ts';
import { planOf } from '../../src/study/plan.ts';
import { readProtocol } from '../../src/study/protocol.ts';
import { judge } from '../support/cli.ts';
import { scratch } from '../support/folders.ts';

const truth = directionOf({ theta: 20, phi: 40 });

it.each([
  [32, 0.3],
  [256, 0.01],
])("gives scikit-image's MSE and SSIM on %s pixels with a noise of %s", (size, noise) => {
  const [field, random] = [{ size, halfWidthDeg: 36 }, new Random('ssim', size)];
  const [target, near] = [truth, directionOf({ theta: 22, phi: 45 })].map((at) => targetImage(field, at, 3));
  const map = imageOf(field, (_, pixel) => 0.7 * near.values[pixel] + random.between(-noise, noise));
  const file = join(scratch(), 'images.json');
  writeFileSync(file, JSON.stringify([[...map.values], [...target.values]]));
  const { mse, ssim } = judge('similarity', 'compare', file);
  expect(meanSquaredError(map, target) / mse).toBeCloseTo(1, 6);
  expect(structuralSimilarity(map, target)).toBeCloseTo(ssim, 8);
});

it('takes the plain centroid, which a floor pulls to the boresight', () => {
  const target = targetImage({ size: 64, halfWidthDeg: 36 }, truth, 3);
  expect(centroidOffsetDeg(target, truth)).toBeLessThan(0.05);
  const floor = target.values.reduce((a, b) => a + b) / 64 ** 2;
  const floored = imageOf(target, (_, pixel) => target.values[pixel] + floor);
  expect(centroidOffsetDeg(floored, truth)).toBeCloseTo(9.4, 0);
});

it("gives the mean and the sample deviation of the seeds' means", () => {
  const trial = (...offsets: (number | null)[]) => ({ scores: offsets.map((offsetDeg) => ({ offsetDeg })) });
  const outcome = { trials: [trial(1, 3), trial(4, null), trial(5, 7)] } as Outcome;
  expect(summarise(outcome, 'offsetDeg')).toEqual({ mean: 4, spread: 2 });
});

it("plans the paper's protocol", () => {
  const plan: any[] = planOf(readProtocol('paper'), undefined);
  expect(new Set(plan.map(({ name }) => name)).size).toBe(10 * (3 * 5 * 2 + 6 * 2));
  for (const { method, examples, schedule } of plan) {
    expect(examples).toMatchObject({ bursts: 800, size: 256, flux: 1, fluxSpread: 1, backgroundReuse: 1 });
    expect(schedule).toMatchObject({
      batchSize: method === 'unet' ? 16 : 4,
      validationBursts: 160,
      warmUpEpochs: 50,
      patience: 30,
    });
  }
});
