import { asJob, notify } from '../api/activity.ts';
import { api } from '../api/client.ts';
import { openSource } from '../files/opening.ts';
import { choosePaths } from '../files/paths.ts';
import { entries } from '../workspace/result.ts';
import { show } from '../workspace/workspace.ts';

export async function reopen(id: number): Promise<void> {
  show({ archived: await api.history.get(id) });
}

/** Opens the result's file with its settings. If the file has moved, asks where it is now. */
export async function rerun(id: number): Promise<void> {
  const locate = (file: string | null) => asJob('Checking the file', (job) => api.history.locate({ id, file }, job));
  if (!(await locate(null))) {
    notify({ text: 'The file has moved or changed. Choose where the original is now.', isError: false });
    const moved = (await choosePaths()).at(0);
    if (!moved || !(await locate(moved))) return;
    entries.reload();
  }
  const { source, settings } = await api.history.get(id);
  await openSource(source, { settings });
}

const deletions: number[][] = [];

async function restore(ids: number[]): Promise<void> {
  await api.history.setDeleted({ ids, deleted: false });
  deletions.splice(deletions.indexOf(ids) >>> 0, 1);
  entries.reload();
}

export async function undoDeletion(): Promise<void> {
  const last = deletions.at(-1);
  if (last) await restore(last);
}

export async function remove(ids: number[]): Promise<void> {
  await api.history.setDeleted({ ids, deleted: true });
  deletions.push(ids);
  entries.reload();
  notify({
    text: ids.length === 1 ? `Deleted result ${ids[0]}.` : `Deleted ${ids.length} results.`,
    isError: false,
    undo: () => restore(ids),
  });
}
