import { CHANNEL_NAMES, rowsWhere, segmentColumns, type EventList } from '../../events/event-list.ts';
import { backProjectCones } from '../../imaging/compton-projection.ts';
import { selectCones } from '../../imaging/cones.ts';
import { imageOf, type Field, type FieldImage } from '../../imaging/field.ts';
import { backProjectPinhole } from '../../imaging/pinhole-projection.ts';
import { boundsOf, boxesOf, type Instrument } from '../../instrument/instrument.ts';
import { REAR, SEGMENTS, SIDE } from '../../instrument/segments.ts';
import { clamp, maximum } from '../../math/arrays.ts';
import { dot, RAD_PER_DEG, type Direction } from '../../sky/directions.ts';

/** Energies are scaled to [0, 1] by their logarithm, between these. */
const [SOFTEST_KEV, HARDEST_KEV] = [10, 10_000];

export const TARGET_SIGMA_DEG = 3;

export interface InputSettings extends Field {
  maxEvents: number;
}

export interface NetworkInputs {
  /** The Compton image, then the pinhole image, each scaled to a maximum of 1. */
  images: Float32Array;
  /** A row of 16 channels in [0, 1] for each event. There is always one row at least. */
  events: Float32Array;
}

function evenly(rows: Uint32Array, count: number): number[] {
  const kept = Math.min(count, rows.length);
  return Array.from({ length: kept }, (_, i) => rows[Math.floor((i * rows.length) / kept)]);
}

/** Up to `maxEvents` rows. Those with a rear or side hit, which carry the geometry, may fill seven eighths of them. */
function thinnedRows(events: EventList, maxEvents: number): number[] {
  const [rear, side] = [REAR, SIDE].map((segment) => segmentColumns(events, segment).energy);
  const outer = rowsWhere(rear.length, (i) => rear[i] + side[i] === 0);
  const inner = evenly(
    rowsWhere(rear.length, (i) => rear[i] + side[i] > 0),
    maxEvents - Math.min(outer.length, maxEvents >> 3),
  );
  return [...inner, ...evenly(outer, maxEvents - inner.length)];
}

function eventRows(events: EventList, instrument: Instrument, maxEvents: number): Float32Array {
  const rows = thinnedRows(events, maxEvents);
  const features = new Float32Array(Math.max(1, rows.length) * CHANNEL_NAMES.length);
  const { low, high } = boundsOf(SEGMENTS.flatMap((_, segment) => boxesOf(instrument, segment)));
  const logRange = Math.log(HARDEST_KEV / SOFTEST_KEV);
  for (let first = 0; first < CHANNEL_NAMES.length; first += 4) {
    rows.forEach((row, n) => {
      const energy = events.channels[first][row];
      if (energy === 0) return;
      const at = n * CHANNEL_NAMES.length + first;
      features[at] = clamp(Math.log(energy / SOFTEST_KEV) / logRange, 0.01, 1);
      for (let k = 0; k < 3; k++)
        features[at + 1 + k] = (events.channels[first + 1 + k][row] - low[k]) / (high[k] - low[k]);
    });
  }
  return features;
}

/** What a network is given for a burst's events, in training and in analysis alike. */
export function networkInputs(events: EventList, instrument: Instrument, settings: InputSettings): NetworkInputs {
  const images = new Float32Array(2 * settings.size ** 2);
  [backProjectCones(selectCones(events), settings), backProjectPinhole(events, instrument, settings)].forEach(
    ({ values }, n) => {
      const peak = maximum(values) || 1;
      images.set(
        values.map((value) => value / peak),
        n * values.length,
      );
    },
  );
  return { images, events: eventRows(events, instrument, settings.maxEvents) };
}

/** The map that a network is trained to give: a Gaussian of height 1 at the source. */
export function targetImage(field: Field, source: Direction<'instrument'>, sigmaDeg: number): FieldImage {
  return imageOf(field, (toward) => Math.exp((dot(toward, source) - 1) / (sigmaDeg * RAD_PER_DEG) ** 2));
}

/** The inputs for a window with no events. */
export function blankInputs({ size }: Field): NetworkInputs {
  return { images: new Float32Array(2 * size ** 2), events: new Float32Array(CHANNEL_NAMES.length) };
}
