import { z } from 'zod';
import { calibrationSchema, partSchema } from '../../../core/instrument/calibration.ts';
import { sourceSchema } from '../../analysis/source.ts';
import { saveCalibration, savedCalibrations } from '../../history/documents.ts';
import { nothing, procedure, task } from '../procedure.ts';

const calibrated = z.object({ source: sourceSchema, calibration: calibrationSchema });

export const detector = {
  census: task('census', calibrated),
  health: task('health', calibrated.extend({ reference: z.string().nullable() })),
  lineFits: task('lineFits', calibrated.extend({ lineKev: z.number().min(20).max(8000) })),
  partRate: task('partRate', calibrated.extend({ part: partSchema, layer: z.int().nullable() })),
  calibrations: procedure(nothing, (_, { store }) => savedCalibrations(store)),
  saveCalibration: procedure(
    z.object({ calibration: calibrationSchema, overwrite: z.boolean() }),
    ({ calibration, overwrite }, { store }) => {
      saveCalibration(store, calibration, overwrite);
    },
  ),
};
