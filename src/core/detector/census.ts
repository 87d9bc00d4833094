import { eventsIn, segmentColumns, segmentMasks, type EventList } from '../events/event-list.ts';
import { segmentPixels } from '../events/hit-pixels.ts';
import { width, type Interval } from '../events/intervals.ts';
import type { Instrument } from '../instrument/instrument.ts';
import { pixelTable } from '../instrument/pixels.ts';
import { SEGMENTS } from '../instrument/segments.ts';
import { logSpace } from '../math/arrays.ts';

/** 1 % steps, so that a gain shift is a shift by whole bins. */
export const CENSUS_STEP = 0.01;
export const CENSUS_EDGES_KEV = logSpace(10, 10 * Math.exp(700 * CENSUS_STEP), 701);

/** What each part of the detector counted. A segment's hit counts for the pixel that had most of its energy. */
export interface Census {
  liveS: number;
  byPixel: Float64Array;
  /** For each box, and each of its depth layers from the bottom up. Passive boxes have none. */
  spectra: Float64Array[][];
  /** Events by the mask of the segments that they hit. */
  byMask: Float64Array;
}

export function takeCensus(parts: Iterable<{ events: EventList; interval: Interval }>, instrument: Instrument): Census {
  const table = pixelTable(instrument);
  const byPixel = new Float64Array(instrument.pixelCount);
  const byMask = new Float64Array(1 << SEGMENTS.length);
  const spectra = instrument.boxes.map((box) =>
    Array.from({ length: box.segment < 0 ? 0 : box.pixels[2] }, () => new Float64Array(CENSUS_EDGES_KEV.length - 1)),
  );
  const spectrumOf = Array.from(byPixel, (_, pixel) => {
    const box = table.box(pixel);
    return spectra[instrument.boxes.indexOf(box)][(pixel - box.firstPixel) % box.pixels[2]];
  });
  let liveS = 0;
  for (const { events: all, interval } of parts) {
    liveS += width(interval);
    const events = eventsIn(all, interval);
    const masks = segmentMasks(events);
    for (let row = 0; row < masks.length; row++) byMask[masks[row]]++;
    SEGMENTS.forEach((_, segment) => {
      const pixels = segmentPixels(events, instrument, segment);
      const { energy } = segmentColumns(events, segment);
      for (let row = 0; row < pixels.length; row++) {
        if (pixels[row] < 0) continue;
        byPixel[pixels[row]]++;
        const bin = Math.floor(Math.log(energy[row] / CENSUS_EDGES_KEV[0]) / CENSUS_STEP);
        if (bin >= 0 && bin < CENSUS_EDGES_KEV.length - 1) spectrumOf[pixels[row]][bin]++;
      }
    });
  }
  return { liveS, byPixel, spectra, byMask };
}

export function addSpectra(spectra: Float64Array[]): Float64Array {
  return new Float64Array(CENSUS_EDGES_KEV.length - 1).map((_, bin) =>
    spectra.reduce((total, spectrum) => total + spectrum[bin], 0),
  );
}
