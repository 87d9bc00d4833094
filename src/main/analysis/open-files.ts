import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { blameFile, InputError } from '../../core/errors.ts';
import type { EventList } from '../../core/events/event-list.ts';
import { calibrated } from '../../core/events/hit-pixels.ts';
import { streamOf, type Observation } from '../../core/events/observation.ts';
import { readAttitudeFile } from '../../core/formats/attitude-table.ts';
import { parseFile } from '../../core/formats/byte-source.ts';
import { combineDetectors } from '../../core/formats/gbm-tte.ts';
import { openObservation } from '../../core/formats/open-observation.ts';
import type { Mapping } from '../../core/formats/tables/mapping.ts';
import type { NumberTable } from '../../core/formats/tables/number-table.ts';
import type { Calibration } from '../../core/instrument/calibration.ts';
import type { Timed } from '../../core/localization/localize.ts';
import { needsChannels } from '../../core/localization/method.ts';
import { findBursts, timingStreams, type Burst } from '../../core/timing/bursts.ts';
import { fileStamp, loadInstrument } from './instruments.ts';
import { Latest } from './latest.ts';
import { keepMapping, knownMapping } from './mappings.ts';
import type { Source } from './source.ts';

interface OpenFile {
  observation: Observation;
  /** How a table's columns were read. */
  columns: Mapping | null;
}

const files = new Latest<Promise<OpenFile>>();
const timings = new Latest<Timed>();
const hashes = new Latest<Promise<string>>();

/** Changes whenever anything that the source is read from does. */
export function stampOf(source: Source): unknown {
  const paths = [source.file, ...source.combinedWith, source.attitude ?? []].flat();
  return [source, paths.map(fileStamp), loadInstrument(source.instrument).fingerprint];
}

async function readOne(path: string, source: Source): Promise<OpenFile> {
  let used: { table: NumberTable; mapping: Mapping; note: string | null } | undefined;
  const observation = await openObservation({
    path,
    instrument: () => loadInstrument(source.instrument),
    mappingFor: (table) =>
      (used = { table, ...(source.columns ? { mapping: source.columns, note: null } : knownMapping(table)) }).mapping,
  });
  // Only a mapping that has worked is kept.
  if (used && source.columns) keepMapping(used.table, source.columns);
  if (used?.note) observation.warnings.push(used.note);
  return { observation, columns: used && (source.columns || used.note) ? used.mapping : null };
}

async function readSource(source: Source): Promise<OpenFile> {
  const { observation: first, columns } = await readOne(source.file, source);
  const others = await Array.fromAsync(source.combinedWith, (path) => readOne(path, source).catch(blameFile(path)));
  const observation = others.length ? combineDetectors([first, ...others.map((other) => other.observation)]) : first;
  const pointing = source.attitude === null ? observation.pointing : parseFile(source.attitude, readAttitudeFile);
  return { observation: { ...observation, pointing }, columns };
}

export function loadFile(source: Source): Promise<OpenFile> {
  return files.get(stampOf(source), () => {
    timings.forget();
    return readSource(source).catch((error: unknown) => {
      files.forget();
      throw error;
    });
  });
}

export async function loadChannels(source: Source): Promise<Observation & { events: EventList }> {
  const { observation } = await loadFile(source);
  const obstacle = needsChannels(observation);
  if (obstacle) throw new InputError(obstacle);
  return { ...observation, events: observation.events as EventList };
}

/** The file with a calibration applied, ready for timing. Its bursts are searched for once, when first asked. */
export async function loadTimed(source: Source, calibration: Calibration): Promise<Timed> {
  const { observation: raw } = await loadFile(source);
  return timings.get([stampOf(source), calibration], () => {
    const events = raw.events && calibrated(raw.events, loadInstrument(source.instrument), calibration);
    const observation = events && events !== raw.events ? { ...raw, events, stream: streamOf(events, raw.gti) } : raw;
    const timing = timingStreams(observation.stream);
    let bursts: Burst[] | undefined;
    return { observation, timing, bursts: () => (bursts ??= observation.timeless ? [] : findBursts(timing)) };
  });
}

export function hashOf(path: string): Promise<string> {
  return hashes.get(fileStamp(path), async () => {
    const hash = createHash('sha256');
    await pipeline(createReadStream(path, { highWaterMark: 2 ** 20 }), hash);
    return hash.digest('hex');
  });
}
