import { InputError } from '../../errors.ts';
import { rowsWhere, takeColumn } from '../../events/event-list.ts';
import type { Interval } from '../../events/intervals.ts';
import type { Observation } from '../../events/observation.ts';
import type { Instrument } from '../../instrument/instrument.ts';
import { ComptonEvents } from '../compton-events.ts';
import { hitListObservation } from '../hit-list.ts';
import { usableTimes } from '../nominal-times.ts';
import { channelsObservation, emptyCell } from './channels-table.ts';
import { layoutOf, readMapped, type Mapping } from './mapping.ts';
import type { NumberTable } from './number-table.ts';

export const RANGE_NEEDS_NATIVE = '--range works only on native events with times, as FITS or text';

type Columns = Partial<Record<string, Float64Array>>;

function complete(columns: Columns, role: string): Float64Array {
  const values = columns[role] as Float64Array;
  const row = values.findIndex((value) => !Number.isFinite(value));
  if (row >= 0) throw emptyCell(role, row);
  return values;
}

/** Rows without a second hit count in the light curve alone. */
function twoHitObservation(format: string, columns: Columns): Observation {
  const [x1, y1, z1, e1, x2, y2, z2, e2] = ['x1', 'y1', 'z1', 'e1', 'x2', 'y2', 'z2', 'e2'].map(
    (role) => columns[role] as Float64Array,
  );
  const rows = rowsWhere(e1.length, (row) => e1[row] > 0 || e2[row] > 0);
  const { time, timeless } = usableTimes(columns.time && takeColumn(columns.time, rows), rows.length);
  const events = new ComptonEvents();
  rows.forEach((row, i) => {
    if (e1[row] > 0 && e2[row] > 0)
      events.addCompton(time[i], e1[row], e2[row], [x1[row] - x2[row], y1[row] - y2[row], z1[row] - z2[row]]);
    else events.addOther(time[i], e1[row] || e2[row]);
  });
  return events.observation(`two-hit ${format}`, { timeless });
}

export async function tableObservation(
  table: NumberTable,
  mapping: Mapping,
  instrument: () => Instrument,
  range?: Interval,
): Promise<Observation> {
  const layout = layoutOf(mapping);
  if (range && !(layout === 'channels' && 'time' in mapping)) throw new InputError(RANGE_NEEDS_NATIVE);
  if (layout === 'channels') return await channelsObservation(table, mapping, range);
  const columns = await readMapped(table, mapping);
  if (layout === 'two-hit') return twoHitObservation(table.format, columns);
  const optional = (role: string) => columns[role] && complete(columns, role);
  const [x, y, z, energy] = ['x', 'y', 'z', 'energy'].map((role) => complete(columns, role));
  return hitListObservation(
    `${table.format} hit list`,
    { x, y, z, energy, time: optional('time'), event: optional('event') },
    instrument(),
    table.stated,
  );
}
