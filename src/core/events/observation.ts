import { BGO_BIT, SEGMENTS } from '../instrument/segments.ts';
import type { Pointing } from '../sky/attitude.ts';
import type { Clock } from '../sky/clock.ts';
import type { Direction } from '../sky/directions.ts';
import { segmentMasks, totalEnergies, type EventList } from './event-list.ts';
import type { MeasuredCones } from './cone-list.ts';
import type { Interval } from './intervals.ts';

/** What timing needs of any file: counts in time order, all within the GTIs. */
export interface CountStream {
  time: Float64Array;
  energyKev: Float32Array;
  /** For each row, a mask over `sensorNames`. */
  sensors: Uint16Array;
  sensorNames: readonly string[];
  /** The sensors that are anticoincidence shields. */
  shieldMask: number;
  gti: Interval[];
  /** For binned data: the counts in each row, whose time is the middle of a bin of `binS`. */
  binned?: { counts: Float32Array; binS: number };
  /** The band in which this instrument's catalog measures T90 from plain counts. Without it, counts are weighted. */
  catalogBandKev?: Interval;
}

/** The part of the sky that the Earth hides. */
export interface Earth {
  centre: Direction<'icrs'>;
  radiusDeg: number;
}

/** What a file says about its events. */
export interface Circumstances {
  gti: Interval[];
  clock: Clock | null;
  pointing: Pointing | null;
  earth: Earth | null;
  simulated: boolean;
}

export interface Observation extends Circumstances {
  format: string;
  stream: CountStream;
  /** Only for files with the CC-Box's 16 channels. */
  events: EventList | null;
  /** Only for files of reconstructed Compton events, from any camera. */
  cones: MeasuredCones | null;
  /** The file has no usable times, so its events are spread over a nominal second. */
  timeless: boolean;
  /** Why a file with neither channels nor cones can't be imaged. */
  whyNoImaging: string;
  warnings: string[];
}

export function streamOf(events: EventList, gti: Interval[]): CountStream {
  return {
    time: events.time,
    energyKev: totalEnergies(events),
    sensors: segmentMasks(events),
    sensorNames: SEGMENTS,
    shieldMask: BGO_BIT,
    gti,
  };
}

/** The observation after `calibrate` has had its events, which it may overwrite. */
export function withCalibration(observation: Observation, calibrate: (events: EventList) => EventList): Observation {
  const events = observation.events && calibrate(observation.events);
  if (!events || events === observation.events) return observation;
  return { ...observation, events, stream: streamOf(events, observation.gti) };
}

/** An observation with only what is given. */
export function observationOf(format: string, stream: CountStream, known: Partial<Observation> = {}): Observation {
  const circumstances = { clock: null, pointing: null, earth: null, simulated: false };
  const whyNoImaging = `a ${format} file has counts but no positions`;
  return {
    ...circumstances,
    events: null,
    cones: null,
    timeless: false,
    whyNoImaging,
    warnings: [],
    ...known,
    format,
    stream,
    gti: stream.gti,
  };
}
