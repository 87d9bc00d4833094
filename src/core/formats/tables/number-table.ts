import { InputError } from '../../errors.ts';
import { checkEventCount, eventLimit, type StatedCircumstances } from '../native.ts';
import { binaryTable, readColumn } from '../fits/binary-table.ts';
import type { Hdu } from '../fits/hdus.ts';
import type { TextTable } from './text-table.ts';

/** Named columns of numbers, from any container. Missing values are NaN. */
export interface NumberTable {
  format: string;
  names: string[];
  /** Empty where the file doesn't say. */
  units: string[];
  read(columns: number[]): Float64Array[] | Promise<Float64Array[]>;
  /** For a table that can be read a row at a time, without all of it in memory. */
  rows?: Pick<TextTable, 'countLines' | 'eachNumberRow'>;
  stated?: StatedCircumstances;
}

export function numbersOfText(table: TextTable) {
  return {
    format: 'CSV',
    names: table.names,
    units: table.units,
    rows: table,
    /** With `complete`, an empty cell is an error. */
    read(columns: number[], complete = false): Float64Array[] {
      const lines = table.countLines(eventLimit());
      checkEventCount(lines, 'split it into shorter files');
      const values = columns.map(() => new Float64Array(lines));
      let count = 0;
      table.eachNumberRow(columns, (row, line) => {
        for (let i = 0; i < columns.length; i++) {
          values[i][count] = row[i];
          if (complete && Number.isNaN(values[i][count]))
            throw new InputError(`line ${line}: ${table.names[columns[i]]} is empty`);
        }
        count++;
      });
      return values.map((column) => column.subarray(0, count));
    },
  } satisfies NumberTable;
}

export function numbersOfFits(hdu: Hdu) {
  const table = binaryTable(hdu);
  const scalars = table.columns.filter(({ repeat }) => repeat === 1);
  return {
    format: 'FITS table',
    names: scalars.map(({ name }) => name),
    units: scalars.map(({ unit }) => unit),
    read: (columns: number[]) => columns.map((column) => readColumn(table, scalars[column])),
  } satisfies NumberTable;
}
