import { intersection, liveTime, middle, width, type Interval } from '../../events/intervals.ts';
import { maximum, range, sum } from '../../math/arrays.ts';
import { expectedCounts, rateAt } from '../../timing/background.ts';
import { bayesianBlocks } from '../../timing/bayesian-blocks.ts';
import type { WindowCurve } from '../../timing/bursts.ts';

/** In the cells that locate a burst, its signal over background is about this many times that of the light curve. */
const CONTRAST_GAIN = 2;

/** A background side shorter than this share of the whole is too noisy to balance a drift with. */
const SHORTEST_SIDE = 0.15;

export interface WeightedInterval {
  interval: Interval;
  weight: number;
}

/** How much each event counts, by its time. */
export interface TimeWeights {
  /** Scaled so that a weighted count has a variance equal to its mean. */
  on: WeightedInterval[];
  /** The weighted live time, and the weighted share of the burst's counts. */
  onSeconds: number;
  signalShare: number;
  /** Scaled so that the weighted count is the background expected in `on`. */
  off: WeightedInterval[];
}

/** The rate is taken from Bayesian blocks; each counts by signal over signal plus background, which is optimal. */
function onWeights({ curve, background }: WindowCurve, gti: Interval[]): Omit<TimeWeights, 'off'> {
  const { edges, counts, exposure } = curve;
  const expected = expectedCounts(background, curve);
  const variance = Math.max(1, sum(counts)) / sum(exposure);
  const starts = bayesianBlocks(
    counts.map((each, i) => (exposure[i] > 0 ? (each - expected[i]) / exposure[i] : 0)),
    exposure.map((each) => each / variance),
  );
  const blocks = range(starts.length - 1).map((b) => {
    const [all, quiet] = [sum(counts, starts[b], starts[b + 1]), sum(expected, starts[b], starts[b + 1])];
    // A block that shows nothing may still hold a little.
    const signal = Math.max(all - quiet, Math.sqrt(quiet + 1) / 4);
    const interval: Interval = [edges[starts[b]], edges[starts[b + 1]]];
    return { interval, signal, all: quiet + CONTRAST_GAIN * signal, raw: signal / (quiet + CONTRAST_GAIN * signal) };
  });
  const top = maximum(blocks.map(({ raw }) => raw));
  const moment = (power: number) => sum(blocks.map(({ all, raw }) => all * (raw / top) ** power));
  const on = blocks.map(({ interval, raw }) => ({ interval, weight: ((raw / top) * moment(1)) / moment(2) }));
  return {
    on,
    onSeconds: sum(on.map(({ interval, weight }) => weight * liveTime(intersection(gti, [interval])))),
    signalShare: sum(blocks.map(({ signal }, b) => signal * on[b].weight)) / sum(blocks.map(({ signal }) => signal)),
  };
}

function weightedMean(parts: WeightedInterval[], valueAt: (time: number) => number): number {
  const simpson = (interval: Interval) =>
    (valueAt(interval[0]) + 4 * valueAt(middle(interval)) + valueAt(interval[1])) / 6;
  return (
    sum(parts.map(({ interval, weight }) => weight * width(interval) * simpson(interval))) /
    sum(parts.map(({ interval, weight }) => weight * width(interval)))
  );
}

/**
 * The two sides of the background are weighted so that their mean time is the burst's, which cancels a linear drift in
 * every cell separately. The light curve's polynomial corrects what is left.
 */
export function timeWeights(measured: WindowCurve, gti: Interval[], quiet: Interval[]): TimeWeights {
  const weights = onWeights(measured, gti);
  const total = liveTime(quiet);
  if (total === 0) return { ...weights, off: [] };
  const now = weightedMean(weights.on, (time) => time);
  const sides = [true, false].map((before) =>
    quiet.filter((each) => middle(each) < now === before).map((interval) => ({ interval, weight: 1 })),
  );
  const seconds = sides.map((side) => liveTime(side.map(({ interval }) => interval)));
  let shares = seconds.map((each) => each / total);
  if (Math.min(...shares) > SHORTEST_SIDE) {
    const [earlier, later] = sides.map((side) => weightedMean(side, (time) => time));
    shares = [(later - now) / (later - earlier), (now - earlier) / (later - earlier)];
  }
  const off = sides.flatMap((side, s) =>
    side.map(({ interval }) => ({ interval, weight: (weights.onSeconds * shares[s]) / seconds[s] })),
  );
  const rate = (time: number) => rateAt(measured.background, time);
  const curvature = weightedMean(weights.on, rate) / weightedMean(off, rate);
  const factor = curvature > 0.2 && curvature < 5 ? curvature : 1;
  return { ...weights, off: off.map(({ interval, weight }) => ({ interval, weight: weight * factor })) };
}
