import { emptyCones, type Cones } from '../../src/core/events/cone-list.ts';
import type { Random } from '../../src/core/math/random.ts';
import { randomDirection } from '../../src/core/simulation/bursts.ts';
import { offsetFrom, RAD_PER_DEG, type Direction } from '../../src/core/sky/directions.ts';

/** Cones of isotropic scattering with a Gaussian ARM: so many from each source, and so many from all over the sky. */
export function idealCones(random: Random, sigmaDeg: number, sources: [Direction, number][], isotropic: number): Cones {
  const origins = [
    ...sources.flatMap(([toward, count]) => Array<Direction>(count).fill(toward)),
    ...Array.from({ length: isotropic }, () => randomDirection(random, [0, 180], [0, 360])),
  ];
  const cones = emptyCones(origins.length);
  origins.forEach((toward, row) => {
    cones.cosine[row] = random.between(-1, 1);
    const angleDeg = Math.acos(cones.cosine[row]) / RAD_PER_DEG + sigmaDeg * random.normal();
    [cones.axisX[row], cones.axisY[row], cones.axisZ[row]] = offsetFrom(toward, angleDeg, random.between(0, 360));
  });
  return cones;
}

/** For a Python program. */
export function conesAsJson({ axisX, axisY, axisZ, cosine }: Cones) {
  return { axes: [[...axisX], [...axisY], [...axisZ]], cosines: [...cosine] };
}
