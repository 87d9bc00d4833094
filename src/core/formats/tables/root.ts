import { InputError, messageOf } from '../../errors.ts';
import { textOf, type ByteSource } from '../byte-source.ts';
import { checkEventCount } from '../native.ts';
import type { NumberTable } from './number-table.ts';

export function isRoot(source: ByteSource): boolean {
  return textOf(source, 5) === 'root\0';
}

async function readingRoot<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(`the ROOT file is truncated or damaged (${messageOf(error)})`);
  }
}

/** The file's longest tree. Where branches hold a vector for each entry, every element is a row. */
export function readRootTable(source: ByteSource): Promise<NumberTable> {
  return readingRoot(async () => {
    const [{ openFile }, { TSelector, treeProcess }] = await Promise.all([import('jsroot/io'), import('jsroot/tree')]);
    const file = await openFile(new Uint8Array(source.read(0, source.size)).buffer);
    const keys = file.fKeys.filter(({ fClassName }) => ['TTree', 'TNtuple', 'TNtupleD'].includes(fClassName));
    const trees = await Promise.all(keys.map(({ fName }) => file.readObject(fName)));
    const tree = trees.sort((a, b) => b.fEntries - a.fEntries).at(0);
    if (!tree) throw new InputError('this ROOT file has no tree');
    checkEventCount(tree.fEntries);
    const names = tree.fBranches.arr.map(({ fName }) => fName);
    const read = async (columns: number[]) => {
      const selector = new TSelector();
      const values = columns.map((): number[] => []);
      columns.forEach((column, i) => selector.addBranch(names[column], `c${i}`));
      selector.Process = () => {
        const cells = columns.map((_, i) => selector.tgtobj[`c${i}`]);
        const rows = cells.find((cell) => typeof cell === 'object')?.length ?? 1;
        cells.forEach((cell, i) => {
          for (let row = 0; row < rows; row++) values[i].push(Number(typeof cell === 'object' ? cell[row] : cell));
        });
      };
      await treeProcess(tree, selector);
      return values.map((column) => Float64Array.from(column));
    };
    return { format: 'ROOT', names, units: names.map(() => ''), read: (columns) => readingRoot(() => read(columns)) };
  });
}
