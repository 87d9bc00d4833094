import { CHANNEL_NAMES, type EventList } from '../events/event-list.ts';
import { SEGMENTS } from '../instrument/segments.ts';
import { decodeColumn, eachChunk, type BinaryTable, type Column } from './fits/binary-table.ts';
import { channelQuantity, checkChannel } from './native.ts';
import { measuredColumn } from './ogip.ts';

/** Added to the magnitude bits of a single-precision number, this carries into the sign bit from 6e29 up, and for NaN. */
const CARRY_IF_HUGE = 0x0f000000;
const MAGNITUDE = 0x7fffffff;

/**
 * Copies the bits of a segment's four adjacent single-precision columns, in one loop because it is most of the time that
 * reading takes. True if no value can fail its check.
 */
function copySegment(view: DataView, at: number, stride: number, into: Int32Array[], from: number, to: number) {
  const [energies, xs, ys, zs] = into;
  let doubt = 0;
  for (let row = from; row < to; row++, at = (at + stride) | 0) {
    const energy = (energies[row] = view.getInt32(at));
    const x = (xs[row] = view.getInt32((at + 4) | 0));
    const y = (ys[row] = view.getInt32((at + 8) | 0));
    const z = (zs[row] = view.getInt32((at + 12) | 0));
    doubt |= energy | (energy + CARRY_IF_HUGE) | ((x & MAGNITUDE) + CARRY_IF_HUGE);
    doubt |= ((y & MAGNITUDE) + CARRY_IF_HUGE) | ((z & MAGNITUDE) + CARRY_IF_HUGE);
  }
  return doubt >= 0;
}

function arePlainSingles(columns: Column[]): boolean {
  return columns.every(
    ({ type, scale, zero, offset }, k) =>
      type === 'E' && scale === 1 && zero === 0 && offset === columns[0].offset + 4 * k,
  );
}

/** The time and the 16 channels of a FITS table. */
export class NativeColumns {
  readonly table: BinaryTable;
  private readonly time: Column;
  private readonly channels: Column[];

  constructor(table: BinaryTable) {
    this.table = table;
    this.time = measuredColumn(table, 'TIME', 'time');
    this.channels = CHANNEL_NAMES.map((name, c) => measuredColumn(table, name, channelQuantity(c)));
  }

  /** Fills `into` from row `first` on. */
  readTimes(first: number, into: Float64Array): void {
    eachChunk(this.table, first, into.length, (chunk) => {
      decodeColumn(chunk, this.time, into);
    });
  }

  /** Fills `into` from row `first` on, and checks its channels. */
  read(first: number, into: EventList): void {
    const segments = SEGMENTS.map((_, segment) => {
      const [columns, values] = [this.channels.slice(4 * segment, 4 * segment + 4), into.channels.slice(4 * segment)];
      const bits = columns.map((_, k) => new Int32Array(values[k].buffer, values[k].byteOffset, values[k].length));
      return { columns, values, bits, plain: arePlainSingles(columns) };
    });
    eachChunk(this.table, first, into.time.length, (chunk) => {
      const { view, rowBytes, from, to } = chunk;
      decodeColumn(chunk, this.time, into.time);
      segments.forEach(({ columns, values, bits, plain }, segment) => {
        if (plain && copySegment(view, columns[0].offset, rowBytes, bits, from, to)) return;
        columns.forEach((column, k) => {
          decodeColumn(chunk, column, values[k]);
          checkChannel(values[k].subarray(from, to), 4 * segment + k, first + from);
        });
      });
    });
  }
}
