import { readBatseFile } from '../../../core/catalog/batse-files.ts';
import { openSource, parseFile } from '../../../core/formats/byte-source.ts';
import { readSkyMap } from '../../../core/formats/healpix-reader.ts';
import { blankInputs } from '../../../core/localization/networks/inputs.ts';
import type { Model } from '../../../core/localization/networks/bank.ts';
import { MappingNeeded } from '../mappings.ts';
import { hashOf, loadFile } from '../open-files.ts';
import { loadNetwork } from '../runtime.ts';
import type { Source } from '../source.ts';
import type { TaskContext } from './context.ts';

/** Opens a file. Gives the headings of a table whose columns the user must explain first, and otherwise null. */
export async function unexplainedColumns({ source }: { source: Source }, { checkpoint }: TaskContext) {
  await checkpoint('Reading the file');
  try {
    await loadFile(source);
    return null;
  } catch (error) {
    if (error instanceof MappingNeeded) return error.headings;
    throw error;
  }
}

export function skyMap({ file }: { file: string }) {
  return parseFile(file, readSkyMap);
}

export function batseRows({ file }: { file: string }) {
  using source = openSource(file);
  return readBatseFile(source);
}

/** Null where the file can't be read. */
export function fileHash({ file }: { file: string }): Promise<string | null> {
  return hashOf(file).catch(() => null);
}

export async function tryModel({ model }: { model: Model }): Promise<void> {
  await using network = await loadNetwork('cpu', model);
  await network.run(blankInputs(model.inputs));
}
