import { shallowRef } from 'vue';
import { messageOf } from '../../core/errors.ts';
import type { TruthRow } from '../../core/formats/truth-table.ts';
import type { Settings } from '../../core/localization/settings.ts';
import type { Source } from '../../main/analysis/source.ts';
import { asJob, CANCELLED } from '../api/activity.ts';
import { api, type Output } from '../api/client.ts';
import { runBatch } from '../history/batch.ts';
import { preferences } from '../workspace/preferences.ts';
import { show } from '../workspace/workspace.ts';
import { choosePaths, fileName } from './paths.ts';

const RECENT_FILES = 8;

/** A table that waits for the user to say what its columns are. */
export const unexplained = shallowRef<{
  source: Source;
  headings: NonNullable<Output<typeof api.analysis.unexplainedColumns>>;
} | null>(null);

export function sourceFor(file: string): Source {
  return { file, combinedWith: [], attitude: null, columns: null, instrument: null };
}

let latest = 0;

/** What is open stays open if this file can't be read. */
export async function openSource(source: Source, extra: { settings?: Settings; truth?: TruthRow } = {}): Promise<void> {
  const turn = ++latest;
  const name = fileName(source.file);
  const headings = await asJob(name, (job) => api.analysis.unexplainedColumns({ source }, job)).catch(
    (error: unknown) => {
      throw messageOf(error) === CANCELLED ? error : new Error(`${name}: ${messageOf(error)}`);
    },
  );
  if (turn !== latest) return;
  unexplained.value = headings && { source, headings };
  if (headings) return;
  show({ source, ...extra });
  preferences.recentFiles = [source.file, ...preferences.recentFiles.filter((file) => file !== source.file)].slice(
    0,
    RECENT_FILES,
  );
}

/** One file opens; several, or a folder, run as a batch. */
export async function openPaths(paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const files = await api.files.expand(paths);
  await (files.length === 1 ? openSource(sourceFor(files[0])) : runBatch(files.map(sourceFor)));
}

export async function openByDialog(): Promise<void> {
  await openPaths(await choosePaths({ multiple: true }));
}

export async function openSample(): Promise<void> {
  await openSource(sourceFor(await api.session.sampleFile()));
}
