import { clamp, sum, tabulate } from '../math/arrays.ts';
import { BANDS, CHANNEL_COUNT, PLAIN_WEIGHTS } from './light-curve.ts';

/** Channel weights, scaled so that a weighted sum of background has a variance equal to its mean. */
export interface Weighting {
  weights: Float64Array;
  /** The sum's third cumulant over its variance: 1 for plain counts, and more for uneven weights. */
  skew: number;
}

export const PLAIN: Weighting = { weights: PLAIN_WEIGHTS, skew: 1 };

/** Count spectra that a burst may have: soft or hard from the front, and from the side, where the shield takes most. */
const TEMPLATES = [
  { index: -2.2, shieldShare: 0.25 },
  { index: -1.5, shieldShare: 0.4 },
  { index: -1.9, shieldShare: 0.9 },
];

const COUNTED_KEV = [30, 3000];

/** Keeps a nearly empty channel from getting more than about ten times the usual weight. */
const BACKGROUND_FLOOR = 0.1;

/** For each template, signal over background: the most powerful weights for a faint burst. `totals` are the file's own counts. */
export function burstWeightings(totals: Float64Array): Weighting[] {
  const all = sum(totals);
  if (all === 0) return [PLAIN];
  const shielded = sum(totals, BANDS.length) > 0;
  return TEMPLATES.slice(0, shielded ? undefined : 2).map(({ index, shieldShare }) => {
    const above = (energy: number) => (clamp(energy, COUNTED_KEV[0], COUNTED_KEV[1]) / COUNTED_KEV[0]) ** (index + 1);
    const raw = tabulate(CHANNEL_COUNT, (channel) => {
      const [low, high] = BANDS[channel % BANDS.length];
      const signal = (above(low) - above(high)) * (channel < BANDS.length ? 1 - shieldShare : shieldShare);
      return (PLAIN_WEIGHTS[channel] * signal) / (totals[channel] / all + BACKGROUND_FLOOR * signal);
    });
    const moment = (power: number) => sum(raw.map((weight, channel) => totals[channel] * weight ** power));
    const scale = moment(1) / moment(2);
    return { weights: raw.map((weight) => weight * scale), skew: (scale * moment(3)) / moment(2) };
  });
}
