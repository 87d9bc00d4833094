import { z } from 'zod';
import { blameFile } from '../../../core/errors.ts';
import { batseCatalog, downloadBatse, importBatse } from '../../history/batse.ts';
import { nothing, procedure } from '../procedure.ts';

export const catalog = {
  bursts: procedure(nothing, (_, { store }) => batseCatalog(store)),
  import: procedure(z.string(), async (file, { store, batchAnalyst, job }) => {
    const rows = await batchAnalyst.run('batseRows', { file }, job).catch(blameFile(file));
    importBatse(store, rows);
  }),
  download: procedure(nothing, (_, { store, batchAnalyst, job }) => downloadBatse(store, batchAnalyst, job.signal)),
};
