import { formatHeader, padded, type Cards } from './header.ts';

const FORMS = {
  B: {
    bytes: 1,
    write: (view: DataView, at: number, value: number) => {
      view.setUint8(at, value);
    },
  },
  I: {
    bytes: 2,
    write: (view: DataView, at: number, value: number) => {
      view.setInt16(at, value);
    },
  },
  J: {
    bytes: 4,
    write: (view: DataView, at: number, value: number) => {
      view.setInt32(at, value);
    },
  },
  K: {
    bytes: 8,
    write: (view: DataView, at: number, value: number) => {
      view.setBigInt64(at, BigInt(value));
    },
  },
  E: {
    bytes: 4,
    write: (view: DataView, at: number, value: number) => {
      view.setFloat32(at, value);
    },
  },
  D: {
    bytes: 8,
    write: (view: DataView, at: number, value: number) => {
      view.setFloat64(at, value);
    },
  },
};

export interface OutputColumn {
  name: string;
  type: keyof typeof FORMS;
  values: ArrayLike<number>;
  unit?: string;
  /** Values in each row. */
  repeat?: number;
}

export interface OutputTable {
  name: string;
  columns: OutputColumn[];
  cards?: Cards;
}

const CHUNK_ROWS = 2048;

/** The bulk of an event file, in a loop of its own. */
function writeSingles(view: DataView, at: number, stride: number, values: Float32Array): void {
  for (let i = 0; i < values.length; i++, at += stride) view.setFloat32(at, values[i]);
}

function encodeTable({ name, columns, cards }: OutputTable): Uint8Array[] {
  const rowBytes = columns.reduce((total, { type, repeat = 1 }) => total + repeat * FORMS[type].bytes, 0);
  const rowCount = columns[0].values.length / (columns[0].repeat ?? 1);
  const header: Cards = {
    XTENSION: 'BINTABLE',
    BITPIX: 8,
    NAXIS: 2,
    NAXIS1: rowBytes,
    NAXIS2: rowCount,
    PCOUNT: 0,
    GCOUNT: 1,
    TFIELDS: columns.length,
  };
  // The CDS sky-map reader wants the names and formats first, with no unit between them.
  columns.forEach((column, i) => {
    header[`TTYPE${i + 1}`] = column.name;
    header[`TFORM${i + 1}`] = `${column.repeat ?? ''}${column.type}`;
  });
  columns.forEach(({ unit }, i) => (header[`TUNIT${i + 1}`] = unit));

  const data = new Uint8Array(padded(rowCount * rowBytes));
  const view = new DataView(data.buffer);
  for (let first = 0; first < rowCount; first += CHUNK_ROWS) {
    const end = Math.min(rowCount, first + CHUNK_ROWS);
    let offset = 0;
    for (const { type, values, repeat = 1 } of columns) {
      const { bytes, write } = FORMS[type];
      if (type === 'E' && repeat === 1 && values instanceof Float32Array) {
        writeSingles(view, first * rowBytes + offset, rowBytes, values.subarray(first, end));
      } else {
        for (let row = first; row < end; row++) {
          for (let k = 0; k < repeat; k++) write(view, row * rowBytes + offset + k * bytes, values[row * repeat + k]);
        }
      }
      offset += repeat * bytes;
    }
  }
  return [formatHeader({ ...header, EXTNAME: name, ...cards }), data];
}

/** An empty primary HDU and then the tables, as pieces to be written one after another. */
export function encodeFits(tables: OutputTable[], primary: Cards = {}): Uint8Array[] {
  return [
    formatHeader({ SIMPLE: true, BITPIX: 8, NAXIS: 0, EXTEND: true, ...primary }),
    ...tables.flatMap(encodeTable),
  ];
}
