import { InputError } from '../errors.ts';
import { CHANNEL_NAMES, takeRows, type EventList } from '../events/event-list.ts';
import { goodTimes } from '../events/good-times.ts';
import type { Interval } from '../events/intervals.ts';
import { observationOf, streamOf, type Observation } from '../events/observation.ts';
import type { Quantity } from './units.ts';

/** At 72 bytes each, these take 2.9 GB. */
export const MAX_EVENTS = 40_000_000;

export function checkEventCount(count: number): void {
  if (count > MAX_EVENTS) {
    throw new InputError(
      `it has ${count} events, above the limit of ${MAX_EVENTS}; split it by time (an orbit is about 7 million) and give the parts together`,
    );
  }
}

export function channelQuantity(channel: number): Quantity {
  return channel % 4 === 0 ? 'energy' : 'length';
}

function checkChannel(values: Float32Array, channel: number): void {
  const lowest = channelQuantity(channel) === 'energy' ? 0 : -1e30;
  for (let row = 0; row < values.length; row++) {
    if (!(values[row] >= lowest && values[row] < 1e30)) {
      throw new InputError(
        `${CHANNEL_NAMES[channel]} is ${values[row]} in event ${row + 1}; a segment without a hit has zeros`,
      );
    }
  }
}

export type StatedCircumstances = Partial<Omit<Observation, 'gti'>> & { gti?: Interval[] | null };

/** Checks the 16 channels as a reader found them, and keeps those events that lie in the GTIs, in time order. */
export function nativeObservation(format: string, found: EventList, stated: StatedCircumstances): Observation {
  found.channels.forEach(checkChannel);
  const { gti, rows, warnings } = goodTimes(found.time, stated.gti ?? null);
  const events = rows ? takeRows(found, rows) : found;
  return observationOf(format, streamOf(events, gti), {
    ...stated,
    gti,
    events,
    warnings: [...warnings, ...(stated.warnings ?? [])],
  });
}
