import { backProjectCones, RING_SIGMA_DEG } from '../src/core/imaging/compton-projection.ts';
import { coneSet } from '../src/core/imaging/cone-set.ts';
import { imageOf, pixelDirections, solidAngles, type FieldImage } from '../src/core/imaging/field.ts';
import { Mlem } from '../src/core/imaging/mlem.ts';
import { IMAGE_SIZE } from '../src/core/localization/methods/imaging.ts';
import { Random } from '../src/core/math/random.ts';
import { fromAngles } from '../src/core/sky/directions.ts';
import { conesAsJson, idealCones } from '../test/support/cones.ts';
import { printTable, python } from './support.ts';

/** The paper's field, the CC-Box's and the whole sky. */
const HALF_WIDTHS_DEG = [36, 90, 180];

/** NumPy takes minutes over the larger inputs, so they get fewer runs and steps. */
const CASES = [
  { cones: 500, steps: 0, runs: 15 },
  { cones: 100_000, steps: 0, runs: 1 },
  { cones: 500, steps: 50, runs: 5 },
  { cones: 5000, steps: 20, runs: 2 },
  { cones: 100_000, steps: 3, runs: 1 },
];

/** The most that any pixel may differ, over the peak. Each step of MLEM compounds the error of the last. */
const TOLERANCE = { backProjection: 0.01, mlem: 0.05 };

const BACKGROUND_SHARE = 0.7;

/** The least processor time of some runs, in ms, after a second's worth to warm up. */
function fastest(runs: number, work: () => FieldImage): { ms: number; image: FieldImage } {
  const timed = () => {
    const start = process.cpuUsage();
    const image = work();
    const { user, system } = process.cpuUsage(start);
    return { image, ms: (user + system) / 1000 };
  };
  for (let spent = 0; spent < 1000;) spent += timed().ms;
  return Array.from({ length: runs }, timed).reduce((a, b) => (b.ms < a.ms ? b : a));
}

function compare({ cones: count, steps, runs }: (typeof CASES)[number], halfWidthDeg: number) {
  const background = Math.round(BACKGROUND_SHARE * count);
  const source = fromAngles({ thetaDeg: 20, phiDeg: 70 });
  const cones = idealCones(new Random('bench', count), RING_SIGMA_DEG, [[source, count - background]], background);
  const sky = solidAngles({ size: IMAGE_SIZE, halfWidthDeg });
  const sensitivity = imageOf(sky, ([, , z]) => 1 + z / 10).values;
  const widths = new Float64Array(count).fill(RING_SIGMA_DEG);
  const { ms, image } = fastest(runs, () => {
    if (steps === 0) return backProjectCones(cones, sky);
    const fit = new Mlem([coneSet(cones, widths, sky, sensitivity, background)], sky);
    for (let step = 0; step < steps; step++) fit.step();
    return fit.source;
  });

  const work = {
    ...conesAsJson(cones),
    toward: [...pixelDirections(sky)],
    sky: [...sky.values],
    sensitivity: [...sensitivity],
    sigmaDeg: RING_SIGMA_DEG,
    background,
    steps,
    runs,
    image: [...image.values],
  };
  const { ms: peerMs, difference } = JSON.parse(python('imaging.py', [], JSON.stringify(work))) as Record<
    string,
    number
  >;
  const name = steps ? `MLEM, ${steps} steps` : 'back-projection';
  if (!(difference < TOLERANCE[steps ? 'mlem' : 'backProjection'])) {
    console.error(
      `${name} of ${count} cones within ${halfWidthDeg}° differs from NumPy's by ${difference} of the peak.`,
    );
    process.exitCode = 1;
  }
  return [name, count, `${halfWidthDeg}°`, ms, peerMs, peerMs / ms, 100 * difference];
}

/** Compton back-projection and MLEM beside NumPy, on the same cones and pixels and on one core. It fails if the images differ. */
export function imaging(): Promise<void> {
  printTable(
    ['work', 'cones', 'field', 'ms', "NumPy's ms", 'ratio', 'largest difference, % of the peak'],
    CASES.flatMap((each) => HALF_WIDTHS_DEG.map((halfWidthDeg) => compare(each, halfWidthDeg))),
  );
  return Promise.resolve();
}
