import manifest from '../../../../package.json' with { type: 'json' };
import type { TruthRow } from '../../../core/formats/truth-table.ts';
import { localize as localizeBurst } from '../../../core/localization/localize.ts';
import type { Facilities } from '../../../core/localization/method.ts';
import { score } from '../../../core/localization/scoring.ts';
import type { Settings } from '../../../core/localization/settings.ts';
import { ratePlot, surroundings } from '../../../core/timing/plots.ts';
import type { Analysis } from '../../history/records.ts';
import { infer } from '../inference.ts';
import { loadInstrument, loadResponse } from '../instruments.ts';
import { listModels } from '../models.ts';
import { hashOf, loadFile, loadTimed } from '../open-files.ts';
import type { Source } from '../source.ts';
import type { TaskContext } from './context.ts';

const SNAPSHOT_BINS = 400;

interface Request {
  source: Source;
  settings: Settings;
}

function facilitiesFor(source: Source, { checkpoint }: TaskContext): Facilities {
  const instrument = loadInstrument(source.instrument);
  return { instrument, response: () => loadResponse(instrument), models: listModels, infer, checkpoint };
}

/** A localization with all that the history keeps of it; null where there is no burst. */
export async function localize({ source, settings }: Request, context: TaskContext): Promise<Analysis | null> {
  await context.checkpoint('Reading the file');
  const timed = await loadTimed(source, settings.calibration);
  const facilities = facilitiesFor(source, context);
  const localized = await localizeBurst(timed, settings, facilities);
  if (!localized) return null;
  const { stream, gti, clock } = timed.observation;
  const { window, background } = localized.result;
  const { spec, fingerprint } = facilities.instrument;
  return {
    ...localized,
    source: { ...source, columns: (await loadFile(source)).columns },
    settings,
    provenance: {
      burstlab: manifest.version,
      fileSha256: await hashOf(source.file),
      instrument: { name: spec.name, fingerprint },
      responseChecksum: timed.observation.events ? facilities.response().checksum : null,
    },
    snapshot: {
      clock,
      sensorNames: stream.sensorNames,
      plot: ratePlot(
        stream,
        surroundings(gti, window),
        SNAPSHOT_BINS,
        {},
        { channels: timed.timing.search, window, quiet: background },
      ),
    },
  };
}

/** Localizes without the truth, and only then compares with it. */
export async function scoreBurst({ source, settings, truth }: Request & { truth: TruthRow }, context: TaskContext) {
  const localized = await localizeBurst(
    await loadTimed(source, settings.calibration),
    settings,
    facilitiesFor(source, context),
  );
  return localized && score(localized, truth);
}
