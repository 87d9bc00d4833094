import { sum, tabulate } from '../math/arrays.ts';
import type { Field } from './field.ts';

/** A pixel rests on the nodes within this many steps of it. */
export const LATTICE_REACH = 3;
const TAPS = 2 * LATTICE_REACH;

/** The weight of a node at a distance, in steps of the lattice. */
const KERNELS = {
  linear: (distance: number) => Math.max(0, 1 - Math.abs(distance)),
  // The window is the exponential of a semicircle, which is close to Kaiser's.
  sinc: (distance: number) =>
    (distance ? Math.sin(Math.PI * distance) / (Math.PI * distance) : 1) *
    Math.exp(4.2 * Math.sqrt(1 - (distance / LATTICE_REACH) ** 2)),
};

export type Kernel = keyof typeof KERNELS;

/** Nodes on which a smooth function is sampled, and from which it is interpolated to an image's pixels. */
export interface Sampling {
  nodeCount: number;
  /** Adds to the image the values interpolated from the nodes. */
  spread(nodes: Float64Array, image: Float32Array): void;
  /** The transpose of `spread`: each node's sum of the pixels, by its weight in them. */
  gather(image: Float32Array): Float64Array;
}

/** Nodes that are the pixels of another, coarser field. */
export interface Lattice extends Sampling {
  nodes: Field;
}

/** A lattice with nodes `stride` pixels apart, or on every pixel if that is 1 or less. */
export function latticeOf(field: Field, stride: number, kernel: Kernel): Lattice {
  if (stride > 1) return new CoarseLattice(field, stride, kernel);
  return {
    nodes: { size: field.size, halfWidthDeg: field.halfWidthDeg },
    nodeCount: field.size ** 2,
    spread(nodes, image) {
      for (let i = 0; i < image.length; i++) image[i] += nodes[i];
    },
    gather: (image) => new Float64Array(image),
  };
}

class CoarseLattice implements Lattice {
  readonly nodes: Field;
  readonly nodeCount: number;
  private readonly size: number;
  private readonly across: number;
  /** For each column or row of pixels: its first node, and the weights of that and the next five. */
  private readonly first: Int32Array;
  private readonly weights: Float64Array;
  /** By row of nodes, then column of pixels. */
  private readonly between: Float64Array;

  constructor({ size, halfWidthDeg }: Field, stride: number, kernel: Kernel) {
    const across = Math.ceil(size / stride) + TAPS;
    const positions = tabulate(size, (i) => (i - (size - 1) / 2) / stride + (across - 1) / 2);
    // V8 may hold a field's size as a double, which makes indexing with it three times slower.
    this.size = size | 0;
    this.across = across | 0;
    this.nodes = { size: across, halfWidthDeg: (halfWidthDeg * across * stride) / size };
    this.nodeCount = across ** 2;
    this.first = Int32Array.from(positions, (position) => Math.floor(position) + 1 - LATTICE_REACH);
    this.weights = new Float64Array(size * TAPS);
    this.between = new Float64Array(across * size);
    positions.forEach((position, i) => {
      const raw = tabulate(TAPS, (tap) => KERNELS[kernel](position - this.first[i] - tap));
      const total = sum(raw);
      raw.forEach((weight, tap) => (this.weights[i * TAPS + tap] = weight / total));
    });
  }

  spread(nodes: Float64Array, image: Float32Array): void {
    const { size, across, first, weights, between } = this;
    for (let row = 0; row < across; row++) {
      for (let column = 0; column < size; column++) {
        const from = row * across + first[column];
        let total = 0;
        for (let tap = 0; tap < TAPS; tap++) total += weights[column * TAPS + tap] * nodes[from + tap];
        between[row * size + column] = total;
      }
    }
    for (let row = 0; row < size; row++) {
      const at = row * TAPS;
      const a = weights[at];
      const b = weights[at + 1];
      const c = weights[at + 2];
      const d = weights[at + 3];
      const e = weights[at + 4];
      const f = weights[at + 5];
      for (let i = first[row] * size, pixel = row * size, end = pixel + size; pixel < end; i++, pixel++) {
        image[pixel] +=
          a * between[i] +
          b * between[i + size] +
          c * between[i + 2 * size] +
          d * between[i + 3 * size] +
          e * between[i + 4 * size] +
          f * between[i + 5 * size];
      }
    }
  }

  gather(image: Float32Array): Float64Array {
    const { size, across, first, weights, between } = this;
    between.fill(0);
    for (let row = 0; row < size; row++) {
      const at = row * TAPS;
      const a = weights[at];
      const b = weights[at + 1];
      const c = weights[at + 2];
      const d = weights[at + 3];
      const e = weights[at + 4];
      const f = weights[at + 5];
      for (let i = first[row] * size, pixel = row * size, end = pixel + size; pixel < end; i++, pixel++) {
        const value = image[pixel];
        between[i] += a * value;
        between[i + size] += b * value;
        between[i + 2 * size] += c * value;
        between[i + 3 * size] += d * value;
        between[i + 4 * size] += e * value;
        between[i + 5 * size] += f * value;
      }
    }
    const nodes = new Float64Array(this.nodeCount);
    for (let row = 0; row < across; row++) {
      for (let column = 0; column < size; column++) {
        const to = row * across + first[column];
        const value = between[row * size + column];
        for (let tap = 0; tap < TAPS; tap++) nodes[to + tap] += weights[column * TAPS + tap] * value;
      }
    }
    return nodes;
  }
}
