import type { Cones } from '../events/cone-list.ts';
import { clamp, tabulate } from '../math/arrays.ts';
import { fromAngles, RAD_PER_DEG } from '../sky/directions.ts';
import { pixelDeg, type Field } from './field.ts';
import { LATTICE_REACH, latticeOf, type Kernel, type Lattice } from './lattice.ts';
import { emptyRow, type SparseRow } from './sparse-rows.ts';

export const REACH_SIGMAS = 3;

/** Sinc interpolation from nodes this many σ apart gives one Gaussian ring to 1 %, and a sum of many far better. */
const SPARSE_SPACING = 0.9;

const PROFILE_BITS = 8;
const PROFILE_STEPS = 1 << PROFILE_BITS;
const GAUSSIAN_STEPS = 1024;
const GAUSSIAN = tabulate(GAUSSIAN_STEPS + 8, (i) =>
  Math.exp(-0.5 * (((i + 0.5) * REACH_SIGMAS) / GAUSSIAN_STEPS) ** 2),
);

const cosineAt = (angle: number) => Math.cos(clamp(angle, 0, Math.PI));

/** Draws cones as rings, exp(-ARM² / 2σ²) out to 3σ, on the nodes of a lattice. Tiles that a ring can't reach are skipped. */
export class RingTracer {
  readonly lattice: Lattice;
  /** After `trace`: the mean of the ring over the whole sphere. */
  meanOverSky = 0;
  /** The nodes tile by tile, with x, y and z of each; and for each tile, where it ends and its centre. */
  private readonly nodes: Int32Array;
  private readonly toward: Float64Array;
  private readonly tileEnds: Int32Array;
  private readonly tileCentres: Float64Array;
  private readonly tileRadius: number;
  private readonly profile = new Float32Array(PROFILE_STEPS);
  private readonly ring: SparseRow;

  /** It serves the pixels within `radiusDeg` of the boresight. */
  constructor(lattice: Lattice, radiusDeg: number) {
    const { size } = lattice.nodes;
    const stepDeg = pixelDeg(lattice.nodes);
    const side = size > 100 ? 8 : 4;
    const across = Math.ceil(size / side);
    // Nodes beyond the antipode go on round the sphere, which keeps a ring smooth across it.
    const anglesAt = (column: number, row: number) => ({
      thetaDeg: stepDeg * Math.hypot(column - (size - 1) / 2, row - (size - 1) / 2),
      phiDeg: Math.atan2(row - (size - 1) / 2, column - (size - 1) / 2) / RAD_PER_DEG,
    });
    const [nodes, toward, tileEnds, tileCentres]: number[][] = [[], [], [], []];
    for (let tile = 0; tile < across ** 2; tile++) {
      const [left, top] = [(tile % across) * side, Math.floor(tile / across) * side];
      for (let row = top; row < Math.min(size, top + side); row++) {
        for (let column = left; column < Math.min(size, left + side); column++) {
          const angles = anglesAt(column, row);
          if (angles.thetaDeg > radiusDeg + LATTICE_REACH * stepDeg) continue;
          nodes.push(row * size + column);
          toward.push(...fromAngles(angles));
        }
      }
      if (nodes.length === (tileEnds.at(-1) ?? 0)) continue;
      tileEnds.push(nodes.length);
      tileCentres.push(...fromAngles(anglesAt(left + (side - 1) / 2, top + (side - 1) / 2)));
    }
    this.lattice = lattice;
    this.nodes = Int32Array.from(nodes);
    this.toward = Float64Array.from(toward);
    this.tileEnds = Int32Array.from(tileEnds);
    this.tileCentres = Float64Array.from(tileCentres);
    this.tileRadius = Math.SQRT1_2 * (side - 1) * stepDeg * RAD_PER_DEG;
    this.ring = emptyRow(nodes.length + 1);
  }

  /** Tabulates the ring at even steps of the cosine of the angle from its axis. */
  private shape(cosine: number, sigma: number, low: number, high: number): void {
    const { profile } = this;
    const sine = Math.sqrt(1 - cosine * cosine);
    const step = (high - low) / PROFILE_STEPS;
    const scale = (2 * GAUSSIAN_STEPS) / (REACH_SIGMAS * sigma);
    let total = 0;
    for (let i = 0; i < PROFILE_STEPS; i++) {
      const c = low + (i + 0.5) * step;
      const s = Math.sqrt(1 - c * c);
      // t = tan(ARM / 2), whose arctangent is taken from its series.
      const t = Math.abs(s * cosine - c * sine) / (1 + c * cosine + s * sine);
      total += profile[i] = GAUSSIAN[(scale * t * (1 - t * t * (1 / 3 - 0.2 * t * t))) | 0];
    }
    this.meanOverSky = (total * step) / 2;
  }

  /** A cone's ring, for a σ of up to 20°. The next call overwrites it. */
  trace(cones: Cones, row: number, sigma: number): SparseRow {
    const { nodes, toward, tileEnds, tileCentres, tileRadius, profile, ring } = this;
    const { indices, values } = ring;
    const x = cones.axisX[row];
    const y = cones.axisY[row];
    const z = cones.axisZ[row];
    const angle = Math.acos(cones.cosine[row]);
    const reach = REACH_SIGMAS * sigma;
    const low = cosineAt(angle + reach);
    const high = cosineAt(angle - reach);
    const tileLow = cosineAt(angle + reach + tileRadius);
    const tileHigh = cosineAt(angle - reach - tileRadius);
    const scale = PROFILE_STEPS / (high - low);
    this.shape(cones.cosine[row], sigma, low, high);
    let length = 0;
    for (let tile = 0; tile < tileEnds.length; tile++) {
      const centre = x * tileCentres[3 * tile] + y * tileCentres[3 * tile + 1] + z * tileCentres[3 * tile + 2];
      if (centre < tileLow || centre > tileHigh) continue;
      for (let i = tile ? tileEnds[tile - 1] : 0, end = tileEnds[tile]; i < end; i++) {
        // Every node is written, and kept only if it is on the ring: a branch here would often be mispredicted.
        const step = (((x * toward[3 * i] + y * toward[3 * i + 1] + z * toward[3 * i + 2] - low) * scale + 1) | 0) - 1;
        indices[length] = nodes[i];
        values[length] = profile[step & (PROFILE_STEPS - 1)];
        length += ((step >>> PROFILE_BITS) - 1) >>> 31;
      }
    }
    ring.length = length;
    return ring;
  }
}

const MOST_TRACERS = 6;
const tracers = new Map<string, RingTracer>();

/** A tracer for the pixels within `radiusDeg` of the boresight, with nodes `stride` pixels apart. The last few are kept. */
export function ringTracer(field: Field, radiusDeg: number, stride: number, kernel: Kernel): RingTracer {
  const key = [field.size, field.halfWidthDeg, radiusDeg, stride, kernel].join();
  const tracer = tracers.get(key) ?? new RingTracer(latticeOf(field, radiusDeg, stride, kernel), radiusDeg);
  if (!tracers.has(key) && tracers.size === MOST_TRACERS) tracers.clear();
  tracers.set(key, tracer);
  return tracer;
}

/** A tracer with as few nodes as rings of this σ allow. */
export function sparseTracer(field: Field, radiusDeg: number, sigmaDeg: number): RingTracer {
  return ringTracer(field, radiusDeg, (SPARSE_SPACING * sigmaDeg) / pixelDeg(field), 'sinc');
}
