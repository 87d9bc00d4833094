import type { Dataset, Group } from 'h5wasm';
import { InputError, messageOf } from '../../errors.ts';
import type { Interval } from '../../events/intervals.ts';
import { fixedPointing } from '../../sky/attitude.ts';
import type { ByteSource } from '../byte-source.ts';
import type { Cards } from '../fits/header.ts';
import { checkEventCount } from '../native.ts';
import { readClock } from '../ogip.ts';
import { readAxes, readEarth } from '../pointing-cards.ts';
import type { NumberTable } from './number-table.ts';
import { columnIndex } from './text-table.ts';

const DEEPEST_GROUP = 3;

interface Found {
  name: string;
  holder: Group | Dataset;
  names: string[];
  units: string[];
  column: (index: number) => ArrayLike<number | bigint>;
}

export function isHdf5(source: ByteSource): boolean {
  return Buffer.from(source.read(0, 4)).toString('latin1') === '\x89HDF';
}

function cardsOf({ attrs }: Group | Dataset): Cards {
  const entries = Object.entries(attrs).map(([name, { json_value: value }]) => [name.toUpperCase(), value] as const);
  return Object.fromEntries(entries.filter(([, value]) => typeof value !== 'object')) as Cards;
}

function kindOf(entity: unknown): string | undefined {
  return (entity as { type?: string } | null)?.type;
}

function isDataset(entity: unknown): entity is Dataset {
  return kindOf(entity) === 'Dataset' && (entity as Dataset).shape?.length === 1;
}

/** Tables are groups of one-dimensional datasets, or datasets of a compound type. */
function tablesIn(group: Group, name: string, depth: number): Found[] {
  const children = group.keys().map((key) => ({ key, entity: group.get(key) }));
  const datasets = children.flatMap(({ key, entity }) => (isDataset(entity) ? { key, dataset: entity } : []));
  for (const { dataset } of datasets) checkEventCount(dataset.shape?.[0] ?? 0);
  const plain = datasets.filter(({ dataset }) => !dataset.metadata.compound_type);
  const own: Found = {
    name,
    holder: group,
    names: plain.map(({ key }) => key),
    units: plain.map(({ dataset }) => String(cardsOf(dataset).UNIT ?? cardsOf(dataset).UNITS ?? '')),
    column: (index) => plain[index].dataset.value as Float64Array,
  };
  const compounds = datasets.flatMap(({ key, dataset }): Found[] => {
    const names = dataset.metadata.compound_type?.members.map((member) => member.name);
    let rows: number[][] | undefined;
    const column = (index: number) => (rows ??= dataset.value as number[][]).map((row) => row[index]);
    return names ? [{ name: key, holder: dataset, names, units: names.map(() => ''), column }] : [];
  });
  const groups = depth < DEEPEST_GROUP ? children.filter(({ entity }) => kindOf(entity) === 'Group') : [];
  return [own, ...compounds, ...groups.flatMap(({ key, entity }) => tablesIn(entity as Group, key, depth + 1))];
}

function numbersOf(table: Found, columns: number[]): Float64Array[] {
  const values = columns.map((index) => Float64Array.from(table.column(index), Number));
  if (values.some(({ length }) => length !== values[0].length))
    throw new InputError(`the columns of ${table.name} differ in length`);
  return values;
}

function gtiOf(tables: Found[]): Interval[] | null {
  const table = tables.find(({ name }) => name.toUpperCase() === 'GTI');
  const columns = table ? [columnIndex(table, 'START'), columnIndex(table, 'STOP')] : [-1];
  if (!table || columns.includes(-1)) return null;
  const [start, stop] = numbersOf(table, columns);
  return Array.from(start, (from, row) => [from, stop[row]]);
}

/** Gives `use` the file's widest table. Attributes of the root and the table stand for FITS keywords. */
export async function withHdf5Table<T>(source: ByteSource, use: (table: NumberTable) => Promise<T>): Promise<T> {
  const h5 = await import('h5wasm');
  const library = await h5.ready;
  library.activate_throwing_error_handler();
  const name = `/${crypto.randomUUID()}.h5`;
  library.FS.writeFile(name, source.read(0, source.size));
  let file: InstanceType<typeof h5.File> | undefined;
  try {
    file = new h5.File(name, 'r');
    const tables = tablesIn(file, 'the root', 0);
    const table = tables.reduce((a, b) => (b.names.length > a.names.length ? b : a));
    if (table.names.length === 0) throw new InputError('this HDF5 file has no table of columns');
    const cards = { ...cardsOf(file), ...cardsOf(table.holder) };
    const axes = readAxes(cards);
    const stated = {
      gti: gtiOf(tables),
      clock: readClock(cards),
      pointing: axes && fixedPointing(axes),
      earth: readEarth(cards),
    };
    return await use({
      format: 'HDF5',
      names: table.names,
      units: table.units,
      stated,
      read: (columns) => numbersOf(table, columns),
    });
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`the HDF5 file is truncated or damaged (${messageOf(error).split('\n')[0]})`);
  } finally {
    file?.close();
    library.FS.unlink(name);
  }
}
