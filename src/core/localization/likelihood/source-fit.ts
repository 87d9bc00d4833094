import { range, sum } from '../../math/arrays.ts';
import { direction, offsetFrom, type Direction } from '../../sky/directions.ts';
import { GROUP_COUNT } from '../response/cells.ts';
import { combine, type Response } from '../response/response.ts';
import { inner, logEvidence, Metric, type CellData } from './metric.ts';
import { RatesTerm } from './rates-term.ts';
import { COARSE_SPECTRA, fitSpectrum, type SpectrumFit } from './spectrum-fit.ts';

/**
 * The response's relative error in each cell, set on Geant4 bursts. The softest band has more, because nature has photons
 * below the 30 keV at which the response starts. Masks add a share of what they remove.
 */
const RESPONSE_ERROR = { usual: Number(process.env.RE ?? 0.015), softest: 0.1, ofMasked: 0.3 };

/** The survey visits every fourth node, 7° to 17° apart. */
const SURVEY_STRIDE = 4;
const VF = Number(process.env.VF ?? 0.2);

type Toward = Direction<'instrument'>;

/** The burst as the cells' counts alone show it. The other terms take its brightness and spectrum as known. */
export interface SourceFit {
  toward: Toward;
  spectrum: SpectrumFit;
  /** The counts in each cell from the burst and from the background. */
  signal: Float64Array;
  background: Float64Array;
  metric: Metric;
  rates: RatesTerm;
  /** χ² for each degree of freedom. */
  misfit: number;
}

function survey(response: Response, metric: Metric, allowed: (toward: Toward) => boolean): Toward {
  const { grid } = response.rates;
  const folded = new Map<number, Float64Array[]>();
  const white = new Float64Array(metric.net.length);
  let best = { toward: direction<'instrument'>([0, 0, 1]), score: -Infinity };
  for (const node of grid.nodes(SURVEY_STRIDE)) {
    const toward = direction<'instrument'>(grid.point(node));
    if (!allowed(toward)) continue;
    const { row, symmetry } = response.rateRow(node);
    const areas = folded.get(row) ?? COARSE_SPECTRA.map(({ weights }) => response.foldRow(row, weights));
    folded.set(row, areas);
    COARSE_SPECTRA.forEach(({ logPrior }, s) => {
      metric.whiten(areas[s], response.layout.cellImages[symmetry], white);
      const score = logPrior + logEvidence(inner(white, metric.net) / Math.sqrt(inner(white, white)));
      if (score > best.score) best = { toward, score };
    });
  }
  return best.toward;
}

function climb(rates: RatesTerm, start: Toward, allowed: (toward: Toward) => boolean): Toward {
  let best = { toward: start, score: rates.at(start) };
  for (let stepDeg = 8, moves = 0; stepDeg > 0.2 && moves < 60; moves++) {
    const from = best;
    for (const toward of range(6).map((turn) => offsetFrom(from.toward, stepDeg, 60 * turn))) {
      const score = allowed(toward) ? rates.at(toward) : -Infinity;
      if (score > best.score) best = { toward, score };
    }
    if (best === from) stepDeg /= 2;
  }
  return best.toward;
}

/** Moves each group's background scale to its posterior mean, which matters where the file says little about it. */
function rescaledBackground({ cells, counts, background, liveShare }: CellData, signal: Float64Array): Float64Array {
  const factors = range(GROUP_COUNT).map((group) => {
    const total = (values: Float64Array) => sum(values.filter((_, cell) => cells[cell].group === group && liveShare[cell] > 0));
    const [seen, due] = [total(counts), total(background.byCell)];
    const prior = (due * background.scaleError[group]) ** 2;
    return Math.max(0.01, 1 + ((prior / (prior + seen + 1)) * (seen - total(signal) - due)) / (due || 1));
  });
  return background.byCell.map((each, cell) => each * factors[cells[cell].group]);
}

function fitAt(response: Response, data: CellData, earlier: Metric, toward: Toward): SourceFit {
  const { byEnergy, simulatedFluence } = response.areasToward(toward);
  const { weights, meanFluence } = fitSpectrum(earlier, byEnergy);
  const signal = combine(byEnergy, weights).map((area, cell) => area * meanFluence * data.liveShare[cell]);
  const background = rescaledBackground(data, signal);
  const variance = signal.map((each, cell) => {
    const relative = data.cells[cell].band === 0 ? RESPONSE_ERROR.softest : RESPONSE_ERROR.usual;
    const systematic = (relative ** 2 + (RESPONSE_ERROR.ofMasked * (1 - data.liveShare[cell])) ** 2) * each ** 2;
    const shapeVariance = data.background.variance[cell] * (background[cell] / (data.background.byCell[cell] || 1)) ** 2;
    // The last term keeps a stray count in an empty cell from ruling the fit.
    return background[cell] + shapeVariance + each * (1 + meanFluence / simulatedFluence) + systematic + VF;
  });
  const metric = new Metric(data, variance);
  const spectrum = fitSpectrum(metric, byEnergy);
  const freedom = sum(variance.map((each, cell) => (data.liveShare[cell] > 0 ? 1 - VF / each : 0)));
  const rates = new RatesTerm(response, metric, spectrum.weights, spectrum.meanFluence);
  return { toward, spectrum, signal, background, metric, rates, misfit: spectrum.chiSquared / Math.max(10, freedom) };
}

/** The variances depend on the fit and the fit on the variances, so it starts from the counts themselves and goes round twice. */
export function fitSource(response: Response, data: CellData, allowed: (toward: Toward) => boolean): SourceFit {
  const { counts, background } = data;
  const rough = counts.map((count, cell) => {
    const expected = background.byCell[cell];
    return Math.max(count, expected) + background.variance[cell] + 1 + (0.1 * Math.max(0, count - expected)) ** 2;
  });
  const metric = new Metric(data, rough);
  let fit = fitAt(response, data, metric, survey(response, metric, allowed));
  for (let round = 0; round < 2; round++) fit = fitAt(response, data, fit.metric, climb(fit.rates, fit.toward, allowed));
  return fit;
}
