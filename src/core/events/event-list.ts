import { SEGMENTS } from '../instrument/segments.ts';
import { lowerBound } from '../math/arrays.ts';
import type { Interval } from './intervals.ts';

/** The paper's 16 channels: energy (keV), then x, y and z (mm), for each segment in turn. */
export const CHANNEL_NAMES = SEGMENTS.flatMap((segment) =>
  ['E', 'X', 'Y', 'Z'].map((part) => `${segment.toUpperCase()}_${part}`),
);

/** Events in time order. A segment without a hit has zeros. */
export interface EventList {
  time: Float64Array;
  channels: Float32Array[];
}

export interface SegmentColumns {
  energy: Float32Array;
  x: Float32Array;
  y: Float32Array;
  z: Float32Array;
}

export function segmentColumns({ channels }: EventList, segment: number): SegmentColumns {
  const [energy, x, y, z] = channels.slice(4 * segment);
  return { energy, x, y, z };
}

export function emptyEvents(count: number): EventList {
  return { time: new Float64Array(count), channels: CHANNEL_NAMES.map(() => new Float32Array(count)) };
}

/** The rows, from the first up to the second, whose times lie in `interval`. */
export function rowsIn(time: Float64Array, [start, stop]: Interval): [number, number] {
  return [lowerBound(time, start), lowerBound(time, stop)];
}

/** Shares its memory with `events`. */
export function sliceRows({ time, channels }: EventList, from: number, to: number): EventList {
  return { time: time.subarray(from, to), channels: channels.map((channel) => channel.subarray(from, to)) };
}

export function eventsIn(events: EventList, interval: Interval): EventList {
  return sliceRows(events, ...rowsIn(events.time, interval));
}

type Column = Float64Array | Float32Array | Uint16Array;

export function takeColumn<T extends Column>(column: T, rows: ArrayLike<number>): T {
  const taken = new (column.constructor as new (length: number) => T)(rows.length);
  for (let i = 0; i < rows.length; i++) taken[i] = column[rows[i]];
  return taken;
}

export function takeRows({ time, channels }: EventList, rows: ArrayLike<number>): EventList {
  return { time: takeColumn(time, rows), channels: channels.map((channel) => takeColumn(channel, rows)) };
}

/** As `takeRows` of distinct rows, but within the memory of `events`, which it overwrites. Null keeps them all. */
export function keepRows(events: EventList, rows: Uint32Array | null): EventList {
  if (!rows) return events;
  let run = 1;
  while (run < rows.length && rows[run] === rows[0] + run) run++;
  if (run === rows.length) return sliceRows(events, rows[0], rows[0] + run);
  const taken = new Float64Array(rows.length);
  for (const column of [events.time, ...events.channels]) {
    for (let i = 0; i < rows.length; i++) taken[i] = column[rows[i]];
    column.set(taken);
  }
  return sliceRows(events, 0, rows.length);
}

export function rowsWhere(count: number, keep: (row: number) => boolean): Uint32Array {
  const rows = new Uint32Array(count);
  let kept = 0;
  for (let row = 0; row < count; row++) if (keep(row)) rows[kept++] = row;
  return rows.subarray(0, kept);
}

/** Both lists in one, in time order. */
export function mergeEvents(a: EventList, b: EventList): EventList {
  const merged = emptyEvents(a.time.length + b.time.length);
  const fromA = new Uint8Array(merged.time.length);
  for (let row = 0, i = 0, j = 0; row < fromA.length; row++) {
    fromA[row] = j === b.time.length || (i < a.time.length && a.time[i] <= b.time[j]) ? 1 : 0;
    merged.time[row] = fromA[row] ? a.time[i++] : b.time[j++];
  }
  merged.channels.forEach((channel, c) => {
    const [left, right] = [a.channels[c], b.channels[c]];
    for (let row = 0, i = 0, j = 0; row < fromA.length; row++) channel[row] = fromA[row] ? left[i++] : right[j++];
  });
  return merged;
}

/** For each event, the mask of the segments that it hit. */
export function segmentMasks({ time, channels }: EventList): Uint16Array {
  const [front, rear, side, bgo] = SEGMENTS.map((_, segment) => channels[4 * segment]);
  const masks = new Uint16Array(time.length);
  for (let i = 0; i < masks.length; i++) {
    masks[i] =
      Number(front[i] > 0) | (Number(rear[i] > 0) << 1) | (Number(side[i] > 0) << 2) | (Number(bgo[i] > 0) << 3);
  }
  return masks;
}

export function totalEnergies({ time, channels }: EventList): Float32Array {
  const [front, rear, side, bgo] = SEGMENTS.map((_, segment) => channels[4 * segment]);
  const total = new Float32Array(time.length);
  for (let i = 0; i < total.length; i++) total[i] = front[i] + rear[i] + side[i] + bgo[i];
  return total;
}
