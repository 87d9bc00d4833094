import { argMax, range, sum, tabulate } from '../math/arrays.ts';
import { fitLinear } from '../math/least-squares.ts';
import { CENSUS_EDGES_KEV, CENSUS_STEP } from './census.ts';

const LARGEST_SHIFT = 45;

/** Bins are pooled this many at a time, and used where both spectra together have enough counts for a logarithm. */
const POOLED = 6;
const LEAST_COUNTS = 30;

export interface GainShift {
  /** This spectrum's energies over the other's. */
  gain: number;
  /** Of the shift against none. */
  sigma: number;
}

/**
 * Slides one spectrum along the other until their features meet. The log of their ratio may be any straight line in log
 * energy, since two parts see the sky a little differently. Bins near the threshold, which doesn't move, are left out.
 */
export function gainShift(spectrum: Float64Array, other: Float64Array, thresholdKev: number): GainShift {
  const lowest = Math.ceil(Math.log(thresholdKev / CENSUS_EDGES_KEV[0]) / CENSUS_STEP) + 1;
  const shifts = range(2 * LARGEST_SHIFT + 1).map((i) => i - LARGEST_SHIFT);
  const misfits = shifts.map((shift) => {
    const [first, otherFirst] = [lowest + Math.max(0, shift), lowest + Math.max(0, -shift)];
    const pools = Math.max(0, Math.floor((spectrum.length - lowest - LARGEST_SHIFT) / POOLED));
    const pooled = (counts: Float64Array, from: number) =>
      tabulate(pools, (i) => sum(counts, from + i * POOLED, from + (i + 1) * POOLED) + 0.5);
    const [a, b] = [pooled(spectrum, first), pooled(other, otherFirst)];
    const weights = a.map((count, i) => (count + b[i] >= LEAST_COUNTS ? 1 / (1 / count + 1 / b[i]) : 0));
    const fit = fitLinear(
      [a.map(() => 1), a.map((_, i) => i)],
      a.map((count, i) => Math.log(count / b[i])),
      weights,
    );
    // Each shift uses its own number of bins, so what chance alone would give is taken off.
    return fit ? fit.chiSquared - weights.filter(Boolean).length : 0;
  });
  const best = argMax(misfits.map((misfit) => -misfit));
  // A shift that leaves a bad fit explains nothing, however much better than none it is.
  const scatter = 1 + Math.max(0, misfits[best]) / 25;
  return {
    gain: Math.exp(shifts[best] * CENSUS_STEP),
    sigma: Math.sqrt((misfits[LARGEST_SHIFT] - misfits[best]) / scatter),
  };
}
