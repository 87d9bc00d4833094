import { sum, tabulate } from '../math/arrays.ts';
import { pixelDeg, type Field } from './field.ts';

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

/** Serves the pixels within `radiusDeg` of the boresight, with nodes `stride` pixels apart, or on each if that is 1 or less. */
export function latticeOf(field: Field, radiusDeg: number, stride: number, kernel: Kernel): Lattice {
  if (stride > 1) return new CoarseLattice(field, radiusDeg, stride, kernel);
  return {
    nodes: { size: field.size, halfWidthDeg: field.halfWidthDeg },
    nodeCount: field.size ** 2,
    spread(nodes, image) {
      for (let i = 0; i < image.length; i++) image[i] += nodes[i];
    },
    gather: (image) => new Float64Array(image),
  };
}

/** The interpolation is separable: along the rows of nodes, and then down the columns of pixels. */
class CoarseLattice implements Lattice {
  readonly nodes: Field;
  readonly nodeCount: number;
  private readonly size: number;
  private readonly across: number;
  /** For each column or row of pixels: its first node, and the weights of that and the next five. */
  private readonly first: Int32Array;
  private readonly weights: Float64Array;
  /** For each row of pixels, how many at either end lie beyond the radius. */
  private readonly margins: Int32Array;
  /** By row of nodes, then column of pixels. */
  private readonly between: Float64Array;

  constructor(field: Field, radiusDeg: number, stride: number, kernel: Kernel) {
    const { size, halfWidthDeg } = field;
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
    this.margins = new Int32Array(size).map((_, row) => {
      const halfChord = Math.sqrt(Math.max(0, (radiusDeg / pixelDeg(field)) ** 2 - (row - (size - 1) / 2) ** 2));
      return Math.max(0, Math.floor((size - 1) / 2 - halfChord));
    });
    positions.forEach((position, i) => {
      const raw = tabulate(TAPS, (tap) => KERNELS[kernel](position - this.first[i] - tap));
      const total = sum(raw);
      raw.forEach((weight, tap) => (this.weights[i * TAPS + tap] = weight / total));
    });
  }

  spread(nodes: Float64Array, image: Float32Array): void {
    const { size, across, first, weights, margins, between } = this;
    const end = between.length;
    for (let column = 0; column < size; column++) {
      const a = weights[column * TAPS];
      const b = weights[column * TAPS + 1];
      const c = weights[column * TAPS + 2];
      const d = weights[column * TAPS + 3];
      const e = weights[column * TAPS + 4];
      const f = weights[column * TAPS + 5];
      for (let i = first[column], at = column; at < end; i += across, at += size) {
        between[at] =
          a * nodes[i] + b * nodes[i + 1] + c * nodes[i + 2] + d * nodes[i + 3] + e * nodes[i + 4] + f * nodes[i + 5];
      }
    }
    for (let row = 0; row < size; row++) {
      const a = weights[row * TAPS];
      const b = weights[row * TAPS + 1];
      const c = weights[row * TAPS + 2];
      const d = weights[row * TAPS + 3];
      const e = weights[row * TAPS + 4];
      const f = weights[row * TAPS + 5];
      const last = (row + 1) * size - margins[row];
      for (let i = first[row] * size + margins[row], pixel = row * size + margins[row]; pixel < last; i++, pixel++) {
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
    const { size, across, first, weights, margins, between } = this;
    const end = between.length;
    const nodes = new Float64Array(this.nodeCount);
    between.fill(0);
    for (let row = 0; row < size; row++) {
      const a = weights[row * TAPS];
      const b = weights[row * TAPS + 1];
      const c = weights[row * TAPS + 2];
      const d = weights[row * TAPS + 3];
      const e = weights[row * TAPS + 4];
      const f = weights[row * TAPS + 5];
      const last = (row + 1) * size - margins[row];
      for (let i = first[row] * size + margins[row], pixel = row * size + margins[row]; pixel < last; i++, pixel++) {
        const value = image[pixel];
        between[i] += a * value;
        between[i + size] += b * value;
        between[i + 2 * size] += c * value;
        between[i + 3 * size] += d * value;
        between[i + 4 * size] += e * value;
        between[i + 5 * size] += f * value;
      }
    }
    for (let column = 0; column < size; column++) {
      const a = weights[column * TAPS];
      const b = weights[column * TAPS + 1];
      const c = weights[column * TAPS + 2];
      const d = weights[column * TAPS + 3];
      const e = weights[column * TAPS + 4];
      const f = weights[column * TAPS + 5];
      for (let i = first[column], at = column; at < end; i += across, at += size) {
        const value = between[at];
        nodes[i] += a * value;
        nodes[i + 1] += b * value;
        nodes[i + 2] += c * value;
        nodes[i + 3] += d * value;
        nodes[i + 4] += e * value;
        nodes[i + 5] += f * value;
      }
    }
    return nodes;
  }
}
