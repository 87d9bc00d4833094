import { CHANNEL_NAMES, eventsIn, mergeEvents, type EventList } from '../../events/event-list.ts';
import type { Instrument } from '../../instrument/instrument.ts';
import { Random } from '../../math/random.ts';
import { drawBurst, observeBurst } from '../../simulation/bursts.ts';
import { exposeToBackground, NADIR_EARTH } from '../../simulation/illumination.ts';
import { drawTimes, driftProfile } from '../../simulation/light-curves.ts';
import type { Scenario } from '../../simulation/scenario.ts';
import type { Transport } from '../../simulation/transport.ts';
import type { Direction } from '../../sky/directions.ts';
import { networkInputs, targetImage, type InputSettings } from './inputs.ts';

export interface ExampleSettings extends InputSettings {
  targetSigmaDeg: number;
}

/**
 * One training example as 16-bit floats: the two images, the target map, and `maxEvents` rows of events. Fewer events
 * are repeated to fill the rows, which a max-pool can't notice.
 */
export function encodeExample(
  events: EventList,
  source: Direction<'instrument'>,
  instrument: Instrument,
  settings: ExampleSettings,
): Uint8Array {
  const inputs = networkInputs(events, instrument, settings);
  const area = settings.size ** 2;
  const record = new Float16Array(3 * area + settings.maxEvents * CHANNEL_NAMES.length);
  record.set(inputs.images);
  record.set(targetImage(settings, source, settings.targetSigmaDeg).values, 2 * area);
  for (let at = 3 * area; at < record.length; at += inputs.events.length)
    record.set(inputs.events.subarray(0, record.length - at), at);
  return new Uint8Array(record.buffer);
}

export interface ExampleBatch {
  scenario: Scenario;
  durationS: number;
  /** Batches with different numbers share no photon. */
  number: number;
  count: number;
  /** Fluxes are drawn up to this factor either side of the scenario's. */
  fluxSpread: number;
  /** How many bursts each stretch of background serves. Sharing it saves most of the tracking. */
  backgroundReuse: number;
}

export function simulateExamples(
  transport: Transport,
  instrument: Instrument,
  settings: ExampleSettings,
  batch: ExampleBatch,
): Uint8Array[] {
  const { scenario, durationS, number, count, fluxSpread, backgroundReuse } = batch;
  const random = new Random('examples', scenario.seed, durationS, scenario.flux, number);
  const stepS = durationS / backgroundReuse;
  const poolS = durationS + (count - 1) * stepS;
  const pool = exposeToBackground(transport, random, NADIR_EARTH, poolS * scenario.background).events;
  drawTimes(random, driftProfile([0, poolS], 0), 0, pool.time);
  return Array.from({ length: count }, (_, each) => {
    const burst = drawBurst(
      random,
      { ...scenario, shape: 'box', flux: scenario.flux * fluxSpread ** random.between(-1, 1) },
      durationS,
    );
    const start = each * stepS;
    // The inputs ignore time, and events that don't interleave are merged faster.
    const events = mergeEvents(
      eventsIn(pool, [start, start + durationS]),
      observeBurst(transport, random, burst, start + durationS).events,
    );
    return encodeExample(events, burst.toward, instrument, settings);
  });
}
