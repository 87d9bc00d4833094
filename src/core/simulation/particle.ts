import type { Random } from '../math/random.ts';
import { OUTSIDE, type Axis, type Voxels } from './voxels.ts';

/** Keeps a heading along an axis from dividing by zero. */
const TINY = 1e-300;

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
  private readonly axes: Axis[];
  private readonly xs: Float64Array;
  private readonly ys: Float64Array;
  private readonly zs: Float64Array;
  private readonly boxAt: Int16Array;

  constructor({ axes, boxAt }: Voxels) {
    this.axes = axes;
    [this.xs, this.ys, this.zs] = axes.map(({ planes }) => planes);
    this.boxAt = boxAt;
  }

  /** Finds the voxel after x, y and z have been set to a point in or on the instrument's bounds. */
  locate(): void {
    this.i = this.axes[0].voxelAt(this.x);
    this.j = this.axes[1].voxelAt(this.y);
    this.k = this.axes[2].voxelAt(this.z);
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
    const strideY = zs.length - 1;
    const strideX = strideY * (ys.length - 1);
    const upX = Number(dx >= 0);
    const upY = Number(dy >= 0);
    const upZ = Number(dz >= 0);
    const overX = 1 / (dx + TINY);
    const overY = 1 / (dy + TINY);
    const overZ = 1 / (dz + TINY);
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
    const dx = a * this.dx + b * other.dx;
    const dy = a * this.dy + b * other.dy;
    const dz = a * this.dz + b * other.dz;
    const scale = 1 / Math.sqrt(dx * dx + dy * dy + dz * dz);
    this.dx = dx * scale;
    this.dy = dy * scale;
    this.dz = dz * scale;
  }
}
