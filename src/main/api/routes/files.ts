import { createHash } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../../core/errors.ts';
import { writeAtomically } from '../../../core/formats/write-file.ts';
import { homePath } from '../../paths.ts';
import { procedure } from '../procedure.ts';

const MOST_FILES = 20_000;

/** What a folder of observations holds besides them. */
const NOT_EVENTS = /^\.|^truth.*\.csv$|\.(md|json|png|svg|html|pha|bak|rsp)$|\.multiorder\.fits$/i;

export const files = {
  /** A browser can't give a path, so it sends the file, which is kept so that the history can go back to it. */
  upload: procedure(
    z.object({ file: z.file().max(2 ** 31), folder: z.uuid().nullable() }),
    async ({ file, folder }) => {
      const bytes = new Uint8Array(await file.arrayBuffer());
      const name = basename(file.name.replaceAll('\\', '/')).replace(/^\.*$/, 'upload');
      const path = homePath('uploads', folder ?? createHash('sha256').update(bytes).digest('hex').slice(0, 16), name);
      if (!existsSync(path)) writeAtomically(path, [bytes], { verbatim: true });
      return path;
    },
  ),

  /** The paths made absolute, with each folder replaced by the files in it. */
  expand: procedure(z.array(z.string().min(1)), (paths) => {
    const found = paths
      .map((path) => resolve(path))
      .flatMap((path) => {
        if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
        const entries = readdirSync(path, { withFileTypes: true }).filter(
          (entry) => !entry.isDirectory() && !NOT_EVENTS.test(entry.name),
        );
        return entries.map(({ name }) => join(path, name)).sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
      });
    if (found.length === 0) throw new InputError('the folder has no event files');
    if (found.length > MOST_FILES)
      throw new InputError(`a batch in the window has at most ${MOST_FILES} files; use the command line`);
    return found;
  }),

  skyMap: procedure(z.string(), (file, { batchAnalyst, job }) => batchAnalyst.run('skyMap', { file }, job)),
};
