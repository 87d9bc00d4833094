import { InputError } from '../../errors.ts';
import { CHANNEL_NAMES, emptyEvents, sliceRows, type EventList } from '../../events/event-list.ts';
import type { Interval } from '../../events/intervals.ts';
import type { Observation } from '../../events/observation.ts';
import { checkEventCount, eventLimit, nativeObservation, outsideRange } from '../native.ts';
import { usableTimes } from '../nominal-times.ts';
import { mappedColumns, type Mapping } from './mapping.ts';
import type { NumberTable } from './number-table.ts';

const ROLES = [...CHANNEL_NAMES.map((name) => name.toLowerCase()), 'time'];
const TIME = CHANNEL_NAMES.length;

export function emptyCell(role: string, row: number): InputError {
  return new InputError(`${role.toUpperCase()} is empty or not a number in data row ${row + 1}`);
}

async function rowsOf(table: NumberTable, columns: number[]): Promise<NonNullable<NumberTable['rows']>> {
  if (table.rows) return table.rows;
  const values = await table.read(columns);
  return {
    countLines: () => values[0].length,
    eachNumberRow(_, visit) {
      const cells = new Float64Array(values.length);
      for (let row = 0; row < values[0].length; row++) {
        for (let i = 0; i < cells.length; i++) cells[i] = values[i][row];
        visit(cells, row + 1);
      }
    },
  };
}

/** Rows go straight into the events' columns, so that a table needs little more memory than those. */
async function readEvents(table: NumberTable, mapping: Mapping, range?: Interval): Promise<EventList> {
  const mapped = mappedColumns(table, mapping).sort((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role));
  const [columns, factors] = [mapped.map(({ at }) => at), Float64Array.from(mapped, ({ factor }) => factor)];
  const rows = await rowsOf(table, columns);
  const lines = rows.countLines(eventLimit());
  if (!range)
    checkEventCount(
      lines,
      'read a part of it with --range START:STOP, or write it as native FITS, which is scanned in pieces',
    );
  const events = emptyEvents(Math.min(lines, eventLimit()));
  const { time, channels } = events;
  const [start, stop] = range ?? [-Infinity, Infinity];
  let [count, row, earliest, latest] = [0, 0, Infinity, -Infinity];
  rows.eachNumberRow(columns, (values) => {
    for (let i = 0; i < values.length; i++)
      if (!Number.isFinite((values[i] *= factors[i]))) throw emptyCell(ROLES[i], row);
    row++;
    const at = values.length > TIME ? values[TIME] : 0;
    earliest = Math.min(earliest, at);
    latest = Math.max(latest, at);
    if (at < start || at >= stop) return;
    if (count === time.length) checkEventCount(count + 1, 'give a shorter --range');
    for (let c = 0; c < TIME; c++) channels[c][count] = values[c];
    time[count++] = at;
  });
  if (range && row > 0 && count === 0) throw outsideRange(range, [earliest, latest]);
  return sliceRows(events, 0, count);
}

/** A table with the CC-Box's 16 channels, or the rows of it within a range of times. */
export async function channelsObservation(
  table: NumberTable,
  mapping: Mapping,
  range?: Interval,
): Promise<Observation> {
  const events = await readEvents(table, mapping, range);
  const { time, timeless } = usableTimes(events.time, events.time.length);
  return nativeObservation(`CC-Box ${table.format}`, { ...events, time }, { ...table.stated, timeless });
}
