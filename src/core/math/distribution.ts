import { cumulative, lowerBound, tabulate } from './arrays.ts';

/** A density that is constant between its edges, with an inverse cumulative that takes constant time. */
export class Distribution {
  readonly edges: Float64Array;
  private readonly below: Float64Array;
  private readonly guide: Int32Array;

  constructor(edges: Float64Array, weights: ArrayLike<number>) {
    const totals = cumulative(weights);
    this.edges = edges;
    this.below = totals.map((total) => total / totals[weights.length]);
    this.guide = Int32Array.from(weights, (_, i) => Math.max(0, lowerBound(this.below, i / weights.length) - 1));
  }

  /** Takes the density at the middle of each step. */
  static ofDensity(edges: Float64Array, density: (x: number) => number): Distribution {
    const weights = tabulate(
      edges.length - 1,
      (i) => density((edges[i] + edges[i + 1]) / 2) * (edges[i + 1] - edges[i]),
    );
    return new Distribution(edges, weights);
  }

  /** The value below which `fraction` of the weight lies, for 0 < fraction < 1. */
  quantile(fraction: number): number {
    const { below, edges, guide } = this;
    let i = guide[(fraction * guide.length) | 0];
    while (below[i + 1] < fraction) i++;
    return edges[i] + ((edges[i + 1] - edges[i]) * (fraction - below[i])) / (below[i + 1] - below[i]);
  }

  fractionBelow(value: number): number {
    return this.below[Math.min(lowerBound(this.edges, value), this.below.length - 1)];
  }
}
