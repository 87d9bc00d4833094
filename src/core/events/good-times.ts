import { InputError } from '../errors.ts';
import { lowerBound, range } from '../math/arrays.ts';
import { median } from '../math/statistics.ts';
import { rowsWhere, takeColumn } from './event-list.ts';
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

/** Refuses a time that isn't a number, and says whether they ascend. */
export function checkTimes(time: Float64Array, firstRow = 0): boolean {
  let ascending = 1;
  while (ascending < time.length && time[ascending - 1] <= time[ascending]) ascending++;
  if (ascending >= time.length && Number.isFinite(time[0] + time[time.length - 1])) return true;
  for (let row = 0; row < time.length; row++) {
    if (!Number.isFinite(time[row])) throw new InputError(`the time in row ${firstRow + row + 1} is not a number`);
  }
  return ascending >= time.length;
}

export function checkLiveTime(gti: Interval[]): void {
  if (liveTime(gti) > MAX_LIVE_DAYS * 86400) {
    throw new InputError(
      `it covers more than the limit of ${MAX_LIVE_DAYS} days of live time; split it into shorter files`,
    );
  }
}

export function droppedWarnings(dropped: number): string[] {
  return dropped ? [`${dropped} events outside the GTIs are left out.`] : [];
}

/** Equal times are valid, and keep their order. */
function inOrder(time: Float64Array): { sorted: Float64Array; order: Uint32Array | null } {
  if (checkTimes(time)) return { sorted: time, order: null };
  const order = rowsWhere(time.length, () => true).sort((a, b) => time[a] - time[b]);
  return { sorted: takeColumn(time, order), order };
}

function rowsWithin({ sorted, order }: ReturnType<typeof inOrder>, gti: Interval[]): Uint32Array | null {
  const runs = gti.map(([start, stop]): Interval => {
    let end = lowerBound(sorted, stop);
    while (end < sorted.length && sorted[end] === stop) end++;
    return [lowerBound(sorted, start), end];
  });
  const count = liveTime(runs);
  if (count === sorted.length) return order;
  const rows = new Uint32Array(count);
  let kept = 0;
  for (const [from, to] of runs) for (let row = from; row < to; row++) rows[kept++] = order ? order[row] : row;
  return rows;
}

/** The rows within the GTIs, in time order; null where that is all of them as they stand. */
export function goodRows(time: Float64Array, gti: Interval[]): Uint32Array | null {
  return rowsWithin(inOrder(time), gti);
}

/** Puts a file's times in order and within its GTIs. */
export function goodTimes(time: Float64Array, statedGti: Interval[] | null): GoodTimes {
  if (time.length === 0) throw new InputError('it holds no events');
  const ordered = inOrder(time);
  const gti = statedGti ? union(statedGti) : inferGti(ordered.sorted);
  checkLiveTime(gti);
  const rows = rowsWithin(ordered, gti);
  if (rows?.length === 0) throw new InputError('none of its events lies within its GTIs');
  return { gti, rows, warnings: droppedWarnings(time.length - (rows ?? time).length) };
}
