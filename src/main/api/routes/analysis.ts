import { z } from 'zod';
import { intervalSchema, settingsSchema } from '../../../core/localization/settings.ts';
import { calibratedSourceSchema, sourceSchema } from '../../analysis/source.ts';
import { History } from '../../history/history.ts';
import { messageOf } from '../../../core/errors.ts';
import { procedure, task } from '../procedure.ts';

const configured = z.object({ source: sourceSchema, settings: settingsSchema });
const windows = z.object({ window: intervalSchema, background: z.array(intervalSchema) });
const angle = z.number().nullable();

export const analysis = {
  unexplainedColumns: task('unexplainedColumns', z.object({ source: sourceSchema })),
  overview: task('overview', calibratedSourceSchema),
  curve: task(
    'curve',
    calibratedSourceSchema.extend({
      view: intervalSchema,
      bins: z.int().min(10).max(2000),
      selection: z.object({ bandKev: intervalSchema.nullable(), sensorMask: z.int() }),
      burst: windows.nullable(),
    }),
  ),
  measure: task('measure', configured),
  projections: task('projections', calibratedSourceSchema.extend({ window: intervalSchema })),
  armStudy: task(
    'armStudy',
    calibratedSourceSchema.extend({
      cutDeg: z.number().positive(),
      result: windows.extend({ theta: z.number(), phi: z.number(), ra: angle, dec: angle }),
    }),
  ),

  /** Null where there is no burst. A result that can't be saved is still given, with the reason. */
  localize: procedure(
    configured.extend({ save: z.boolean(), inBatch: z.boolean().default(false) }),
    async ({ save, inBatch, ...request }, context) => {
      const found = await (inBatch ? context.batchAnalyst : context.analyst).run('localize', request, context.job);
      try {
        return found && { ...found, id: save ? new History(context.store).save(found) : null, saveError: null };
      } catch (error) {
        return found && { ...found, id: null, saveError: messageOf(error) };
      }
    },
  ),
};
