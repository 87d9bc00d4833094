import { clamp, lowerBound } from '../math/arrays.ts';
import type { Random } from '../math/random.ts';
import { OUTSIDE, type Voxels } from './voxels.ts';

/** A position and a heading within the voxels. One object is reused for each generation of secondaries. */
export class Particle {
  x = 0.5;
  y = 0.5;
  z = 0.5;
  dx = 0.5;
  dy = 0.5;
  dz = 0.5;
  /** The box that it is in, or VACUUM or OUTSIDE. */
  box = 0;
  private i = 0;
  private j = 0;
  private k = 0;
  private readonly xs: Float64Array;
  private readonly ys: Float64Array;
  private readonly zs: Float64Array;
  private readonly boxAt: Int16Array;

  constructor({ planes, boxAt }: Voxels) {
    [this.xs, this.ys, this.zs] = planes;
    this.boxAt = boxAt;
  }

  /** Finds the voxel after x, y and z have been set to a point in or on the instrument's bounds. */
  locate(): void {
    const { xs, ys, zs } = this;
    this.i = clamp(lowerBound(xs, this.x) - 1, 1, xs.length - 3);
    this.j = clamp(lowerBound(ys, this.y) - 1, 1, ys.length - 3);
    this.k = clamp(lowerBound(zs, this.z) - 1, 1, zs.length - 3);
  }

  startAt(parent: Particle): void {
    this.x = parent.x;
    this.y = parent.y;
    this.z = parent.z;
    this.dx = parent.dx;
    this.dy = parent.dy;
    this.dz = parent.dz;
    this.i = parent.i;
    this.j = parent.j;
    this.k = parent.k;
    this.box = parent.box;
  }

  /**
   * Flies straight until the path, weighted by perMm[row + box], adds up to `depth`, or until it leaves the instrument.
   * Returns the depth that is left: 0 unless it has left or, with `stopAtSurface`, has entered another box.
   */
  fly(depth: number, perMm: Float64Array, row: number, stopAtSurface: boolean): number {
    const { xs, ys, zs, boxAt, x, y, z, dx, dy, dz } = this;
    const [strideY, strideX] = [zs.length - 1, (zs.length - 1) * (ys.length - 1)];
    const [upX, upY, upZ] = [dx >= 0 ? 1 : 0, dy >= 0 ? 1 : 0, dz >= 0 ? 1 : 0];
    const [overX, overY, overZ] = [1 / (dx || 1e-30), 1 / (dy || 1e-30), 1 / (dz || 1e-30)];
    let { i, j, k } = this;
    let toX = (xs[i + upX] - x) * overX;
    let toY = (ys[j + upY] - y) * overY;
    let toZ = (zs[k + upZ] - z) * overZ;
    let flown = 0;
    let box = boxAt[i * strideX + j * strideY + k];
    const first = box;
    while (box !== OUTSIDE) {
      const exit = toX < toY ? (toX < toZ ? toX : toZ) : toY < toZ ? toY : toZ;
      if (box >= 0) {
        if (stopAtSurface && box !== first) break;
        const rate = perMm[row + box];
        const crossing = rate * (exit - flown);
        if (crossing >= depth) {
          flown += depth / rate;
          depth = 0;
          break;
        }
        depth -= crossing;
      }
      flown = exit;
      if (exit === toX) toX = (xs[(i += 2 * upX - 1) + upX] - x) * overX;
      else if (exit === toY) toY = (ys[(j += 2 * upY - 1) + upY] - y) * overY;
      else toZ = (zs[(k += 2 * upZ - 1) + upZ] - z) * overZ;
      box = boxAt[i * strideX + j * strideY + k];
    }
    this.x = x + flown * dx;
    this.y = y + flown * dy;
    this.z = z + flown * dz;
    this.i = i;
    this.j = j;
    this.k = k;
    this.box = box;
    return depth;
  }

  /** Turns through an angle with this cosine, to a random side. */
  deflect(random: Random, cosine: number): void {
    let u: number, v: number, squared: number;
    do {
      u = 2 * random.uniform() - 1;
      v = 2 * random.uniform() - 1;
      squared = u * u + v * v;
    } while (squared > 1);
    const scale = Math.sqrt(Math.max(0, 1 - cosine * cosine) / squared);
    u *= scale;
    v *= scale;
    // The perpendicular axes of Duff et al. (2017), which need no branch at the poles.
    const { dx, dy, dz } = this;
    const sign = dz >= 0 ? 1 : -1;
    const a = -1 / (sign + dz);
    this.dx = u * (1 + sign * dx * dx * a) + v * dx * dy * a + cosine * dx;
    this.dy = u * sign * dx * dy * a + v * (sign + dy * dy * a) + cosine * dy;
    this.dz = -u * sign * dx - v * dy + cosine * dz;
  }

  scatterIsotropically(random: Random): void {
    this.deflect(random, 2 * random.uniform() - 1);
  }

  /** Heads along `a` times its heading plus `b` times the other's. */
  combineHeading(a: number, other: Particle, b: number): void {
    const [dx, dy, dz] = [a * this.dx + b * other.dx, a * this.dy + b * other.dy, a * this.dz + b * other.dz];
    const scale = 1 / Math.sqrt(dx * dx + dy * dy + dz * dz);
    this.dx = dx * scale;
    this.dy = dy * scale;
    this.dz = dz * scale;
  }
}
