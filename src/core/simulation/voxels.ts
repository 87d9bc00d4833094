import { InputError } from '../errors.ts';
import type { Instrument } from '../instrument/instrument.ts';
import { contains } from '../instrument/pixels.ts';
import { FRONT } from '../instrument/segments.ts';
import { clamp, lowerBound } from '../math/arrays.ts';

const MAX_VOXELS = 20_000_000;

export const VACUUM = -1;
export const OUTSIDE = -2;

const GUIDE_STEPS = 4096;

export class Axis {
  /** They start with -Infinity and end with Infinity; voxel i lies from plane i to i + 1. */
  readonly planes: Float64Array;
  private readonly guide: Int16Array;
  private readonly stepsPerMm: number;

  constructor(planes: Float64Array) {
    this.planes = planes;
    this.stepsPerMm = GUIDE_STEPS / (planes[planes.length - 2] - planes[1]);
    this.guide = new Int16Array(GUIDE_STEPS + 1).map((_, step) => {
      return clamp(lowerBound(planes, planes[1] + step / this.stepsPerMm) - 1, 1, planes.length - 3);
    });
  }

  /** For a point within the instrument's bounds, or on them. */
  voxelAt(at: number): number {
    const { planes } = this;
    let i = this.guide[((at - planes[1]) * this.stepsPerMm) | 0];
    while (planes[i + 1] < at && i < planes.length - 3) i++;
    return i;
  }
}

/**
 * The instrument cut up by every plane in which a box or a pinhole has a face, so that each voxel is of one box or
 * empty. A layer of OUTSIDE voxels surrounds it.
 */
export interface Voxels {
  axes: Axis[];
  /** The index of each voxel's box, with z running fastest. */
  boxAt: Int16Array;
}

export function voxelise({ boxes, spec: { pinholes } }: Instrument): Voxels {
  const [xs, ys, zs] = [0, 1, 2].map((k) => {
    const faces = boxes.flatMap((box) => [box.low[k], box.high[k]]);
    const [low, high] = [Math.min(...faces), Math.max(...faces)];
    const rims = k === 2 ? [] : pinholes.flatMap(({ centre, width }) => [centre[k] - width / 2, centre[k] + width / 2]);
    const inner = [...faces, ...rims.filter((at) => at > low && at < high)].map((at) => Math.round(at * 1e6) / 1e6 + 0);
    return Float64Array.from(new Set([-Infinity, ...inner, Infinity])).sort();
  });
  const [nx, ny, nz] = [xs.length - 1, ys.length - 1, zs.length - 1];
  if (nx * ny * nz > MAX_VOXELS)
    throw new InputError(`boxes: their faces cut the instrument into more than ${MAX_VOXELS} pieces`);
  const boxAt = new Int16Array(nx * ny * nz).fill(OUTSIDE);
  for (let i = 1; i < nx - 1; i++) {
    for (let j = 1; j < ny - 1; j++) {
      const [x, y] = [(xs[i] + xs[i + 1]) / 2, (ys[j] + ys[j + 1]) / 2];
      const inHole = pinholes.some(
        ({ centre, width }) => Math.max(Math.abs(x - centre[0]), Math.abs(y - centre[1])) < width / 2,
      );
      for (let k = 1; k < nz - 1; k++) {
        const box = boxes.findIndex((each) => contains(each, x, y, (zs[k] + zs[k + 1]) / 2));
        boxAt[(i * ny + j) * nz + k] = box < 0 || (inHole && boxes[box].segment === FRONT) ? VACUUM : box;
      }
    }
  }
  return { axes: [xs, ys, zs].map((planes) => new Axis(planes)), boxAt };
}
