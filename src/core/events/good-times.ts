import { InputError } from '../errors.ts';
import { range } from '../math/arrays.ts';
import { median } from '../math/statistics.ts';
import { rowsWhere } from './event-list.ts';
import { liveTime, union, type Interval } from './intervals.ts';

const MAX_LIVE_DAYS = 3;

/** A silence is a gap in the data where it lasts a second and this many events were due. */
const MISSED_EVENTS_IN_A_GAP = 200;

/** The first number above `time` that is sure to differ from it. */
function justAfter(time: number): number {
  return time + Math.max(1e-9, Math.abs(time) * 2 * Number.EPSILON);
}

/** GTIs for a file that has none: from its first event to its last, less any silence too long for chance. */
function inferGti(time: Float64Array): Interval[] {
  const stride = Math.max(1, Math.min(50, Math.floor(time.length / 20)));
  const steps = range(Math.min(500, time.length - stride)).map((i, _, all) => {
    const row = Math.floor((i * (time.length - stride)) / all.length);
    return (time[row + stride] - time[row]) / stride;
  });
  const longestSilence = Math.max(1, MISSED_EVENTS_IN_A_GAP * (steps.length ? median(steps) : 0));
  const gti: Interval[] = [];
  let start = time[0];
  for (let i = 1; i <= time.length; i++) {
    if (i < time.length && time[i] - time[i - 1] <= longestSilence) continue;
    gti.push([start, justAfter(time[i - 1])]);
    start = time[i];
  }
  return gti;
}

export interface GoodTimes {
  gti: Interval[];
  /** The rows to keep, in time order; null where that is all of them as they stand. */
  rows: Uint32Array | null;
  warnings: string[];
}

/** Puts a file's times in order and within its GTIs. Equal times are valid, and keep their order. */
export function goodTimes(time: Float64Array, statedGti: Interval[] | null): GoodTimes {
  if (time.length === 0) throw new InputError('it holds no events');
  let ascending = true;
  for (let i = 0; i < time.length; i++) {
    if (!Number.isFinite(time[i])) throw new InputError(`the time in row ${i + 1} is not a number`);
    if (i > 0 && time[i] < time[i - 1]) ascending = false;
  }
  const order = ascending ? null : Uint32Array.from(range(time.length).sort((a, b) => time[a] - time[b]));
  const sorted = order ? Float64Array.from(order, (row) => time[row]) : time;
  const gti = statedGti ? union(statedGti) : inferGti(sorted);
  if (liveTime(gti) > MAX_LIVE_DAYS * 86400) {
    throw new InputError(
      `it covers more than the limit of ${MAX_LIVE_DAYS} days of live time; split it into shorter files`,
    );
  }
  if (gti.length === 1 && sorted[0] >= gti[0][0] && sorted[sorted.length - 1] <= gti[0][1]) {
    return { gti, rows: order, warnings: [] };
  }
  let g = 0;
  const inside = rowsWhere(sorted.length, (i) => {
    while (g < gti.length && sorted[i] > gti[g][1]) g++;
    return g < gti.length && sorted[i] >= gti[g][0];
  });
  const dropped = time.length - inside.length;
  if (inside.length === 0) throw new InputError('none of its events lies within its GTIs');
  if (dropped === 0) return { gti, rows: order, warnings: [] };
  return {
    gti,
    rows: order ? inside.map((i) => order[i]) : inside,
    warnings: [`${dropped} events outside the GTIs are left out.`],
  };
}
