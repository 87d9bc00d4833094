import { EventBuilder } from '../events/event-builder.ts';
import type { EventList } from '../events/event-list.ts';
import { width, type Interval } from '../events/intervals.ts';
import type { Readout } from '../events/readout.ts';
import { pixelRanges } from '../instrument/calibration.ts';
import type { Instrument } from '../instrument/instrument.ts';
import { pixelTable } from '../instrument/pixels.ts';
import { SEGMENTS } from '../instrument/segments.ts';
import type { Random } from '../math/random.ts';
import type { Fault } from './scenario.ts';

/** Noise falls off exponentially above the threshold, with this mean as a share of it. */
const NOISE_OVER_THRESHOLD = 0.75;

export function setGains(readout: Readout, instrument: Instrument, faults: Fault[]): void {
  readout.gain.fill(1);
  for (const fault of faults) {
    for (const [from, to] of pixelRanges(instrument, fault)) {
      if (fault.kind !== 'hot') readout.gain.fill(fault.kind === 'dead' ? 0 : fault.value, from, to);
    }
  }
}

/** The events that a hot pixel or box makes by itself. */
export function noiseEvents(random: Random, instrument: Instrument, fault: Fault, during: Interval): EventList {
  const pixels = pixelTable(instrument);
  const ranges = pixelRanges(instrument, fault);
  const builder = new EventBuilder(fault.value * width(during));
  for (let time = during[0]; (time += random.exponential() / fault.value) < during[1];) {
    const [from, to] = ranges[random.integer(ranges.length)];
    const pixel = from + random.integer(to - from);
    const { segment } = pixels.box(pixel);
    const { threshold } = instrument.spec.segments[SEGMENTS[segment]];
    builder.begin(time);
    builder.hit(segment, threshold * (1 + NOISE_OVER_THRESHOLD * random.exponential()), pixels.centres, pixel);
  }
  return builder.finish();
}
