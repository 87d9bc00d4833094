import { argMax, clamp, linearSpace, logSpace, lowerBound, sum } from '../math/arrays.ts';
import { fitLinear } from '../math/least-squares.ts';
import { normalisedExp } from '../math/statistics.ts';
import { CENSUS_EDGES_KEV } from './census.ts';

const FWHM_PER_SIGMA = 2.3548;
const SEARCHED_GAINS = logSpace(0.7, 1.4, 71);
const LEAST_SIGMA = 6;

export interface LineFit {
  /** Measured over true energy. */
  gain: number;
  gainError: number;
  /** Over the line's measured energy. */
  fwhm: number;
  fwhmError: number;
  counts: number;
}

/** A Gaussian on a straight continuum, with a step under it for photons that lost a little on the way. */
function fitPeak(spectrum: Float64Array, [from, to]: number[], centreKev: number, sigmaKev: number) {
  const counts = spectrum.subarray(from, to);
  const widths = counts.map((_, i) => CENSUS_EDGES_KEV[from + i + 1] - CENSUS_EDGES_KEV[from + i]);
  const offsets = widths.map((width, i) => (CENSUS_EDGES_KEV[from + i] + width / 2 - centreKev) / sigmaKev);
  const term = (shape: (offset: number) => number) => offsets.map((offset, i) => shape(offset) * widths[i]);
  const peak = term((offset) => Math.exp(-0.5 * offset ** 2) / (sigmaKev * Math.sqrt(2 * Math.PI)));
  const continuum = [term(() => 1), term((offset) => offset), term((offset) => 1 / (1 + Math.exp(1.7 * offset)))];
  // Weights from the neighbours' counts, since a bin's own would favour those that fell low.
  const weights = counts.map(
    (_, i) => 3 / (1 + counts[Math.max(0, i - 1)] + counts[i] + counts[Math.min(counts.length - 1, i + 1)]),
  );
  return fitLinear([peak, ...continuum], counts, weights);
}

function binsAround(centreKev: number, sigmaKev: number): number[] {
  return [-3.5, 4].map((reach) =>
    Math.min(CENSUS_EDGES_KEV.length - 1, lowerBound(CENSUS_EDGES_KEV, centreKev + reach * sigmaKev)),
  );
}

/** Fits a calibration line near `lineKev`, whose FWHM should be about `expectedFwhm` of it. Null if there is none. */
export function fitLine(spectrum: Float64Array, lineKev: number, expectedFwhm: number): LineFit | null {
  const share = clamp(expectedFwhm / FWHM_PER_SIGMA, 0.012, 0.15);
  const strengths = SEARCHED_GAINS.map((gain) => {
    const fit = fitPeak(
      spectrum,
      binsAround(gain * lineKev, share * gain * lineKev),
      gain * lineKev,
      share * gain * lineKev,
    );
    return fit ? fit.coefficients[0] / fit.errors[0] : 0;
  });
  if (strengths[argMax(strengths)] < LEAST_SIGMA) return null;

  // Three rounds of a grid, each centred on the last one's posterior.
  let found = {
    centre: SEARCHED_GAINS[argMax(strengths)] * lineKev,
    centreError: 0,
    sigma: 0,
    sigmaError: 0,
    counts: 0,
  };
  found = {
    ...found,
    centreError: (share * found.centre) / 4,
    sigma: share * found.centre,
    sigmaError: (share * found.centre) / 5,
  };
  const bins = binsAround(found.centre, found.sigma);
  for (let round = 0; round < 3; round++) {
    const { centre, centreError, sigma, sigmaError } = found;
    const steps = [...linearSpace(-4, 4, 13)];
    const grid = steps.flatMap((i) =>
      steps.map((j) => ({ centre: centre + i * centreError, sigma: Math.max(sigma / 5, sigma + j * sigmaError) })),
    );
    const fits = grid.map((point) => fitPeak(spectrum, bins, point.centre, point.sigma));
    const weights = normalisedExp(fits.map((fit) => (fit && fit.coefficients[0] > 0 ? -fit.chiSquared / 2 : -1e300)));
    const mean = (value: (i: number) => number) => sum(weights.map((weight, i) => weight * value(i)));
    const [meanCentre, meanSigma] = [mean((i) => grid[i].centre), mean((i) => grid[i].sigma)];
    found = {
      centre: meanCentre,
      centreError: Math.sqrt(mean((i) => (grid[i].centre - meanCentre) ** 2) + centreError ** 2 / 27),
      sigma: meanSigma,
      sigmaError: Math.sqrt(mean((i) => (grid[i].sigma - meanSigma) ** 2) + sigmaError ** 2 / 27),
      counts: mean((i) => fits[i]?.coefficients[0] ?? 0),
    };
  }
  const { centre, centreError, sigma, sigmaError, counts } = found;
  return {
    gain: centre / lineKev,
    gainError: centreError / lineKev,
    fwhm: (FWHM_PER_SIGMA * sigma) / centre,
    fwhmError: (FWHM_PER_SIGMA * sigmaError) / centre,
    counts,
  };
}
