import { lowerBound, logSpace } from '../math/arrays.ts';
import { rowsIn } from './event-list.ts';
import type { Interval } from './intervals.ts';

/** The channels of every spectrum that is shown or exported: 24 a decade from 20 keV to about 9 MeV. */
export const CHANNEL_EDGES_KEV = logSpace(20, 20 * 10 ** (64 / 24), 65);

/** Counts the values of the rows whose times lie in some intervals. A value of NaN leaves its row out. */
export function histogram(
  time: Float64Array,
  intervals: readonly Interval[],
  edges: Float64Array,
  valueOf: (row: number) => number,
): Float64Array {
  const counts = new Float64Array(edges.length - 1);
  for (const interval of intervals) {
    for (let [row, end] = rowsIn(time, interval); row < end; row++) {
      const value = valueOf(row);
      if (value > edges[0] && value <= edges[counts.length]) counts[lowerBound(edges, value) - 1]++;
    }
  }
  return counts;
}
