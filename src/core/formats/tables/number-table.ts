import { InputError } from '../../errors.ts';
import type { StatedCircumstances } from '../native.ts';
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
  stated?: StatedCircumstances;
}

export function numbersOfText(table: TextTable) {
  return {
    format: 'CSV',
    names: table.names,
    units: table.units,
    /** With `complete`, an empty cell is an error. */
    read(columns: number[], complete = false): Float64Array[] {
      const values = columns.map(() => new Float64Array(table.lineCount));
      let count = 0;
      table.eachRow((cells, line) => {
        for (let i = 0; i < columns.length; i++) {
          values[i][count] = table.number(cells, columns[i], line);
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
