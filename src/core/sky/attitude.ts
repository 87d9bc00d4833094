import { InputError } from '../errors.ts';
import { lowerBound } from '../math/arrays.ts';
import {
  cross,
  direction,
  dot,
  fromLonLat,
  separationDeg,
  type Direction,
  type Frame,
  type Vec3,
} from './directions.ts';

/** The x, y and z axes of a frame, in ICRS. */
export type Axes = readonly [Direction<'icrs'>, Direction<'icrs'>, Direction<'icrs'>];

/** The instrument's axes at ascending times. A single entry holds for all times. */
export interface Pointing {
  time: number[];
  axes: Axes[];
}

export function toIcrs([x, y, z]: Axes, [a, b, c]: Direction<'instrument' | 'galactic'>): Direction<'icrs'> {
  return direction([a * x[0] + b * y[0] + c * z[0], a * x[1] + b * y[1] + c * z[1], a * x[2] + b * y[2] + c * z[2]]);
}

export function fromIcrs<F extends Frame = 'instrument'>([x, y, z]: Axes, toward: Direction<'icrs'>): Direction<F> {
  return direction([dot(x, toward), dot(y, toward), dot(z, toward)]);
}

function orthonormal(x: Vec3, z: Vec3): Axes {
  const y = cross(z, x);
  return [direction(cross(y, z)), direction(y), direction(z)];
}

/** Keeps +z and squares +x up to it. Axes more than 1° from perpendicular are a fault in the file. */
export function axesFrom(x: Direction<'icrs'>, z: Direction<'icrs'>): Axes {
  const angle = separationDeg(x, z);
  if (!(Math.abs(angle - 90) <= 1)) {
    throw new InputError(`the pointing's +x and +z axes are ${angle.toFixed(1)}° apart, not 90°`);
  }
  return orthonormal(x, z);
}

export const ICRS_AXES = orthonormal([1, 0, 0], [0, 0, 1]);

/** From the ICRS positions of the Galactic centre and north pole, as astropy gives them. */
export const GALACTIC_AXES = orthonormal(fromLonLat(266.40498829, -28.93617776), fromLonLat(192.85947789, 27.12825241));

export function fixedPointing(axes: Axes): Pointing {
  return { time: [0], axes: [axes] };
}

/** Interpolates the axes themselves, so the sign of a quaternion can't matter. Holds the end entries beyond the table. */
export function axesAt({ time, axes }: Pointing, at: number): Axes {
  const after = lowerBound(time, at);
  if (after === 0) return axes[0];
  if (after === time.length) return axes[after - 1];
  const share = (at - time[after - 1]) / (time[after] - time[after - 1]);
  const blend = (axis: number): Vec3 => {
    const [a, b] = [axes[after - 1][axis], axes[after][axis]];
    const angle = Math.acos(Math.min(dot(a, b), 1 - 1e-12));
    const [p, q] = [Math.sin((1 - share) * angle), Math.sin(share * angle)];
    return [p * a[0] + q * b[0], p * a[1] + q * b[1], p * a[2] + q * b[2]];
  };
  return orthonormal(blend(0), blend(2));
}

/** The larger of the angles by which +x and +z have moved. */
export function turnDeg(from: Axes, to: Axes): number {
  return Math.max(separationDeg(from[0], to[0]), separationDeg(from[2], to[2]));
}
