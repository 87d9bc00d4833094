import { cumulative } from '../math/arrays.ts';

/** The cost of a block that gives a 5 % chance of a false change among `count` bins: Scargle et al. (2013), equation 21. */
export function blockCost(count: number): number {
  return 4 - Math.log(73.53 * 0.05 * count ** -0.478);
}

/**
 * The best partition into constant blocks of measurements with Gaussian errors (Scargle et al. 2013, section 3.3).
 * `weights` are inverse variances. Returns the index at which each block starts, and then the number of values.
 */
export function bayesianBlocks(values: Float64Array, weights: Float64Array, cost = blockCost(values.length)): number[] {
  const weightBefore = cumulative(weights);
  const sumBefore = cumulative(values.map((value, i) => value * weights[i]));
  const best = new Float64Array(values.length + 1);
  const startOfLast = new Int32Array(values.length + 1);
  for (let end = 1; end <= values.length; end++) {
    best[end] = -Infinity;
    for (let start = 0; start < end; start++) {
      const weight = weightBefore[end] - weightBefore[start];
      const fitness = best[start] - cost + (weight > 0 ? (sumBefore[end] - sumBefore[start]) ** 2 / (2 * weight) : 0);
      if (fitness > best[end]) {
        best[end] = fitness;
        startOfLast[end] = start;
      }
    }
  }
  const starts = [values.length];
  while (starts[0] > 0) starts.unshift(startOfLast[starts[0]]);
  return starts;
}
