import { InputError } from '../errors.ts';
import { formatCsv } from './csv-writer.ts';
import { columnIndex, readTextTable } from './tables/text-table.ts';

const COLUMNS = ['file', 'start', 'duration', 't90', 'flux', 'index', 'theta', 'phi', 'ra', 'dec', 'peak'] as const;
const REQUIRED = ['file', 'start', 'duration', 'theta', 'phi'] as const;

/** What was simulated in a file. Only evaluation and training read it. */
export interface TruthRow {
  file: string;
  start: number;
  duration: number;
  t90: number | null;
  flux: number | null;
  index: number | null;
  theta: number;
  phi: number;
  ra: number | null;
  dec: number | null;
  /** Of a curved spectrum, in keV. */
  peak: number | null;
}

export function formatTruth(rows: TruthRow[]): string {
  return formatCsv(
    COLUMNS,
    rows.map((row) => COLUMNS.map((name) => row[name])),
  );
}

export function parseTruth(text: string): TruthRow[] {
  const table = readTextTable(text, (names) => REQUIRED.every((name) => columnIndex({ names }, name) >= 0));
  if (!table) throw new InputError(`it has no header with the columns ${REQUIRED.join(', ')}`);
  const rows: TruthRow[] = [];
  table.eachRow((cells, line) => {
    const optional = (name: string) => {
      const column = columnIndex(table, name);
      const value = column < 0 ? NaN : table.number(cells, column, line);
      return Number.isNaN(value) ? null : value;
    };
    const [start, duration, theta, phi] = REQUIRED.slice(1).map((name) => {
      const value = optional(name);
      if (value === null) throw new InputError(`line ${line}: ${name} is empty`);
      return value;
    });
    const [t90, flux, index, ra, dec, peak] = ['t90', 'flux', 'index', 'ra', 'dec', 'peak'].map(optional);
    rows.push({
      file: cells[columnIndex(table, 'file')].trim(),
      start,
      duration,
      t90,
      flux,
      index,
      theta,
      phi,
      ra,
      dec,
      peak,
    });
  });
  return rows;
}
