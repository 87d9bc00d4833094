import type { Localization, Localized } from '../../core/localization/localization.ts';
import type { Settings } from '../../core/localization/settings.ts';
import type { Clock } from '../../core/sky/clock.ts';
import type { RatePlot } from '../../core/timing/plots.ts';
import type { Source } from '../analysis/source.ts';

export interface Provenance {
  burstlab: string;
  fileSha256: string;
  instrument: { name: string; fingerprint: string };
  responseChecksum: string | null;
}

/** A localization with enough to get the same answer again, and to show it without its file. */
export interface Analysis extends Localized {
  source: Source;
  settings: Settings;
  provenance: Provenance;
  snapshot: { clock: Clock | null; sensorNames: readonly string[]; plot: RatePlot };
}

export interface Annotations {
  tags: string[];
  note: string;
}

/** A row of the history. */
export interface Entry extends Localization, Annotations {
  id: number;
  savedAt: string;
  file: string;
  /** The sky map that was written with it, if any. */
  skymap: string | null;
}

export interface SavedAnalysis extends Analysis {
  entry: Entry;
}
