import { InputError } from '../errors.ts';
import { range } from '../math/arrays.ts';
import { axesFrom, type Axes, type Pointing } from '../sky/attitude.ts';
import { direction, fromLonLat, toLonLat } from '../sky/directions.ts';
import { textOf, type ByteSource } from './byte-source.ts';
import { findHdu, isFits, readHdus, type Hdu } from './fits/hdus.ts';
import type { OutputTable } from './fits/write.ts';
import { numbersOfFits, numbersOfText } from './tables/number-table.ts';
import { columnIndex, readTextTable } from './tables/text-table.ts';
import { unitFactor } from './units.ts';

const ANGLES = ['RA_SCX', 'DEC_SCX', 'RA_SCZ', 'DEC_SCZ'];

/** Only names that say where the scalar part is. It is last in both, and the quaternion turns the instrument's axes into ICRS. */
const QUATERNIONS = [
  ['QX', 'QY', 'QZ', 'QW'],
  ['QSJ_1', 'QSJ_2', 'QSJ_3', 'QSJ_4'],
];

const TIMES = ['TIME', 'SCLK_UTC'];

function axesOfQuaternion([x, y, z, w]: number[]): Axes {
  if (!(Math.abs(Math.hypot(x, y, z, w) - 1) < 0.01))
    throw new InputError('a quaternion in the attitude table is not of unit length');
  return axesFrom(
    direction([w * w + x * x - y * y - z * z, 2 * (x * y + w * z), 2 * (x * z - w * y)]),
    direction([2 * (x * z + w * y), 2 * (y * z - w * x), w * w - x * x - y * y + z * z]),
  );
}

function columnsOf(table: { names: string[] }): string[] | undefined {
  return columnIndex(table, ...TIMES) < 0
    ? undefined
    : [ANGLES, ...QUATERNIONS].find((names) => names.every((name) => columnIndex(table, name) >= 0));
}

function pointingOf(table: ReturnType<typeof numbersOfFits> | null): Pointing {
  const names = table && columnsOf(table);
  if (!table || !names) {
    throw new InputError(
      `an attitude table needs TIME with ${[ANGLES, ...QUATERNIONS].map((each) => each.join(', ')).join('; or with ')}`,
    );
  }
  const at = [columnIndex(table, ...TIMES), ...names.map((name) => columnIndex(table, name))];
  const angleUnit =
    names === ANGLES &&
    at
      .slice(1)
      .map((column) => table.units[column])
      .find((unit) => !/^(deg(rees?)?)?$/i.test(unit));
  if (angleUnit) throw new InputError(`the attitude table's angles must be in degrees, not "${angleUnit}"`);
  const [time, ...values] = table.read(at);
  if (time.length === 0 || !time.every(Number.isFinite))
    throw new InputError('the attitude table is empty, or lacks a time');
  const seconds = unitFactor('time', table.units[at[0]] || 's', 'TIME');
  const rows = range(time.length).sort((a, b) => time[a] - time[b]);
  const axes = rows.map((row) => {
    const [a, b, c, d] = values.map((column) => column[row]);
    return names === ANGLES ? axesFrom(fromLonLat(a, b), fromLonLat(c, d)) : axesOfQuaternion([a, b, c, d]);
  });
  return { time: rows.map((row) => time[row] * seconds), axes };
}

/** The pointing in an event file's ATTITUDE extension, if it has one. */
export function attitudeIn(hdus: Hdu[]): Pointing | null {
  const hdu = findHdu(hdus, 'ATTITUDE');
  return hdu ? pointingOf(numbersOfFits(hdu)) : null;
}

/** A FITS or CSV file whose times are on the events' axis. */
export function readAttitudeFile(source: ByteSource): Pointing {
  if (isFits(source)) {
    const tables = readHdus(source)
      .filter(({ cards }) => cards.XTENSION === 'BINTABLE')
      .map(numbersOfFits);
    return pointingOf(tables.find(columnsOf) ?? null);
  }
  const table = readTextTable(textOf(source), (names) => columnsOf({ names }) !== undefined);
  return pointingOf(table && { ...numbersOfText(table), read: (columns) => numbersOfText(table).read(columns, true) });
}

export function attitudeTable({ time, axes }: Pointing): OutputTable {
  const angles = axes.map(([x, , z]) => [...toLonLat(x), ...toLonLat(z)]);
  return {
    name: 'ATTITUDE',
    columns: [
      { name: 'TIME', type: 'D', unit: 's', values: time },
      ...ANGLES.map((name, i) => ({ name, type: 'D', unit: 'deg', values: angles.map((row) => row[i]) }) as const),
    ],
  };
}
