import { comptonCosine } from '../instrument/kinematics.ts';
import { range } from '../math/arrays.ts';
import type { Vec3 } from '../sky/directions.ts';
import { takeColumn } from './event-list.ts';

/** Two-hit events in time order. The source lies at the Compton angle from the axis, which runs from the second hit to the first. */
export interface Cones {
  time: Float64Array;
  axisX: Float32Array;
  axisY: Float32Array;
  axisZ: Float32Array;
  cosine: Float32Array;
  energyKev: Float32Array;
  leverMm: Float32Array;
}

export interface MeasuredCones extends Cones {
  /** The error of the ARM that the file's own energy and position errors imply; 0 where it gives none. */
  errorRad: Float32Array;
}

export function emptyCones(count: number): Cones {
  const column = () => new Float32Array(count);
  return {
    time: new Float64Array(count),
    axisX: column(),
    axisY: column(),
    axisZ: column(),
    cosine: column(),
    energyKev: column(),
    leverMm: column(),
  };
}

export function takeCones<C extends Cones>(cones: C, rows: ArrayLike<number>): C {
  return Object.fromEntries(
    Object.entries(cones).map(([name, column]) => [name, takeColumn(column as Float32Array, rows)]),
  ) as unknown as C;
}

/** Fills a row from two hits; `lever` runs from the second to the first, in mm. */
export function setCone(
  cones: Cones,
  row: number,
  time: number,
  firstKev: number,
  secondKev: number,
  lever: Vec3,
): void {
  const length = Math.sqrt(lever[0] ** 2 + lever[1] ** 2 + lever[2] ** 2);
  cones.time[row] = time;
  cones.axisX[row] = lever[0] / length;
  cones.axisY[row] = lever[1] / length;
  cones.axisZ[row] = lever[2] / length;
  cones.cosine[row] = comptonCosine(firstKev, secondKev);
  cones.energyKev[row] = firstKev + secondKev;
  cones.leverMm[row] = length;
}

export function evenSample<C extends Cones>(cones: C, most: number): C {
  const count = Math.min(most, cones.time.length);
  return takeCones(
    cones,
    range(count).map((i) => Math.floor((i * cones.time.length) / count)),
  );
}
