import { z } from 'zod';
import { InputError } from '../../../core/errors.ts';
import { historyCsv } from '../../history/history-csv.ts';
import { History } from '../../history/history.ts';
import { PRODUCTS } from '../../products.ts';
import { nothing, procedure } from '../procedure.ts';

const id = z.int();

export const history = {
  list: procedure(nothing, (_, { store }) => new History(store).list()),
  get: procedure(id, (each, { store }) => new History(store).get(each)),
  annotate: procedure(
    z.object({ id, tags: z.array(z.string().max(100)).max(50), note: z.string().max(100_000) }),
    (input, { store }) => {
      new History(store).annotate(input.id, input);
    },
  ),
  setDeleted: procedure(z.object({ ids: z.array(id), deleted: z.boolean() }), ({ ids, deleted }, { store }) => {
    new History(store).setDeleted(ids, deleted);
  }),
  csv: procedure(z.array(id), (ids, { store }) => {
    const wanted = new Set(ids);
    return historyCsv(new History(store).list().filter((entry) => wanted.has(entry.id)));
  }),

  /** Whether a result's file is where it was and as it was. With `file`, it points the result to where that has moved. */
  locate: procedure(
    z.object({ id, file: z.string().nullable() }),
    async ({ id: each, file }, { store, analyst, job }) => {
      const { source, provenance } = new History(store).get(each);
      const same = (await analyst.run('fileHash', { file: file ?? source.file }, job)) === provenance.fileSha256;
      if (file === null) return same;
      if (!same) throw new InputError(`${file} is not the file that was analysed: its checksum differs`);
      new History(store).move(each, file);
      return true;
    },
  ),

  product: procedure(
    z.object({ id, product: z.enum(PRODUCTS), armCutDeg: z.number().positive() }),
    async (input, { store, analyst, job }) => {
      const made = await analyst.run('product', { ...input, analysis: new History(store).get(input.id) }, job);
      return made.map(({ name, content }) => ({ name, blob: new Blob([content].flat() as Uint8Array<ArrayBuffer>[]) }));
    },
  ),
};
