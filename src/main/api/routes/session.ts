import { z } from 'zod';
import { documents, putDocument } from '../../history/documents.ts';
import { SAMPLE_FILE } from '../../paths.ts';
import { nothing, procedure } from '../procedure.ts';

export const session = {
  sampleFile: procedure(nothing, () => SAMPLE_FILE),
  stage: procedure(z.string(), (name, { jobs }) => jobs.stage(name)),
  cancel: procedure(z.string(), (name, { jobs }) => {
    jobs.cancel(name);
  }),
  /** The page's own choices: its theme, layout and recent files. */
  preferences: procedure(nothing, (_, { store }) =>
    Object.fromEntries(documents(store, 'preference').map(({ name, body }) => [name, JSON.parse(body) as unknown])),
  ),
  prefer: procedure(z.object({ name: z.string(), value: z.json() }), ({ name, value }, { store }) => {
    putDocument(store, 'preference', name, value);
  }),
};
