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
import { LongFile } from '../../core/formats/long-file.ts';
import { checkEventCount } from '../../core/formats/native.ts';
import { openObservation } from '../../core/formats/open-observation.ts';
import type { Mapping } from '../../core/formats/tables/mapping.ts';
import type { NumberTable } from '../../core/formats/tables/number-table.ts';
import type { Calibration } from '../../core/instrument/calibration.ts';
import type { Timed } from '../../core/localization/localize.ts';
import { needsChannels } from '../../core/localization/method.ts';
import { findBursts, timingStreams, type Burst } from '../../core/timing/bursts.ts';
import { aroundBursts, LongScan } from '../../core/timing/long-scan.ts';
import { fileStamp, loadInstrument } from './instruments.ts';
import { Latest } from './latest.ts';
import { keepMapping, knownMapping } from './mappings.ts';
import type { Source } from './source.ts';

interface OpenFile {
  /** Of a long file, only its first events. */
  observation: Observation;
  /** Null unless the file is too long for memory. */
  long: LongFile | null;
  /** How a table's columns were read. */
  columns: Mapping | null;
}

const files = new Latest<Promise<OpenFile>>();
const timings = new Latest<Timed>();
const scans = new Latest<LongScan>();
const hashes = new Latest<Promise<string>>();

/** Changes whenever anything that the source is read from does. */
export function stampOf(source: Source): unknown {
  const paths = [source.file, ...source.combinedWith, source.attitude ?? []].flat();
  return [source, paths.map(fileStamp), loadInstrument(source.instrument).fingerprint];
}

async function readOne(path: string, source: Source): Promise<OpenFile> {
  let used: { table: NumberTable; mapping: Mapping; note: string | null } | undefined;
  const found = await openObservation({
    path,
    range: source.range,
    instrument: () => loadInstrument(source.instrument),
    mappingFor: (table) =>
      (used = { table, ...(source.columns ? { mapping: source.columns, note: null } : knownMapping(table)) }).mapping,
  });
  const [observation, long] = found instanceof LongFile ? [found.excerpt(found.opening), found] : [found, null];
  // Only a mapping that has worked is kept.
  if (used && source.columns) keepMapping(used.table, source.columns);
  if (used?.note) observation.warnings.push(used.note);
  return { observation, long, columns: used && (source.columns || used.note) ? used.mapping : null };
}

async function readSource(source: Source): Promise<OpenFile> {
  const { observation: first, long, columns } = await readOne(source.file, source);
  const others = await Array.fromAsync(source.combinedWith, (path) => readOne(path, source).catch(blameFile(path)));
  const observation = others.length ? combineDetectors([first, ...others.map((other) => other.observation)]) : first;
  const pointing = source.attitude === null ? observation.pointing : parseFile(source.attitude, readAttitudeFile);
  return { observation: { ...observation, pointing }, long, columns };
}

export function loadFile(source: Source): Promise<OpenFile> {
  return files.get(stampOf(source), () => {
    timings.forget();
    scans.forget();
    return readSource(source).catch((error: unknown) => {
      files.forget();
      throw error;
    });
  });
}

export function channelsOf(observation: Observation): EventList {
  const obstacle = needsChannels(observation);
  if (obstacle) throw new InputError(obstacle);
  return observation.events as EventList;
}

export async function loadChannels(source: Source): Promise<Observation & { events: EventList }> {
  const { observation, long } = await loadFile(source);
  if (long) checkEventCount(Infinity, 'all of it would have to be in memory');
  return { ...observation, events: channelsOf(observation) };
}

function calibrator(source: Source, calibration: Calibration): (events: EventList) => EventList {
  return (events) => calibrated(events, loadInstrument(source.instrument), calibration);
}

/** Null for a file that is all in memory. */
export async function loadScan(source: Source, calibration: Calibration): Promise<LongScan | null> {
  const { long } = await loadFile(source);
  return long && scans.get([stampOf(source), calibration], () => new LongScan(long, calibrator(source, calibration)));
}

/**
 * The file with a calibration applied, ready for timing. Its bursts are searched for once, when first asked. A long file
 * is scanned at once, and only the times round its bursts are held.
 */
export async function loadTimed(source: Source, calibration: Calibration): Promise<Timed> {
  const [{ observation: opened }, scan] = await Promise.all([loadFile(source), loadScan(source, calibration)]);
  return timings.get([stampOf(source), calibration], () => {
    const held = scan && aroundBursts(scan, source.needed ? [source.needed] : []);
    const raw = held ? { ...held.observation, pointing: opened.pointing } : opened;
    const events = raw.events && calibrator(source, calibration)(raw.events);
    const observation = events && events !== raw.events ? { ...raw, events, stream: streamOf(events, raw.gti) } : raw;
    const timing = timingStreams(observation.stream);
    let bursts: Burst[] | undefined = held?.bursts;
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
