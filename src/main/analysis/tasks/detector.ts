import { addSpectra, takeCensus, type Census } from '../../../core/detector/census.ts';
import { checkHealth } from '../../../core/detector/health.ts';
import { fitLine } from '../../../core/detector/line-fit.ts';
import { blameFile } from '../../../core/errors.ts';
import { rowsWhere, segmentColumns, takeColumn } from '../../../core/events/event-list.ts';
import { segmentPixels } from '../../../core/events/hit-pixels.ts';
import { liveTime, span, without, type Interval } from '../../../core/events/intervals.ts';
import { pixelRanges, type Part } from '../../../core/instrument/calibration.ts';
import { pixelTable } from '../../../core/instrument/pixels.ts';
import { SEGMENTS } from '../../../core/instrument/segments.ts';
import { ratePlot } from '../../../core/timing/plots.ts';
import { loadInstrument } from '../instruments.ts';
import { channelsOf, loadFile, loadTimed } from '../open-files.ts';
import { sourceSchema, type CalibratedSource } from '../source.ts';
import type { TaskContext } from './context.ts';

const RATE_BINS = 150;

/** The census of the whole file's live time, less the times `leftOut`. */
async function censusWithout({ source, calibration }: CalibratedSource, leftOut: Interval[]): Promise<Census> {
  const { observation, scan } = await loadFile(source, calibration);
  const slices = scan?.slices() ?? [{ events: channelsOf(observation), gti: observation.gti }].values();
  return takeCensus(
    slices.flatMap(({ events, gti }) => without(gti, leftOut).map((interval) => ({ events, interval }))),
    loadInstrument(source.instrument),
  );
}

/** A burst lights some pixels far more than their neighbours, so it is left out unless that leaves too little. */
async function quietCensus(request: CalibratedSource): Promise<Census> {
  const { observation, scan } = await loadFile(request.source, request.calibration);
  const { gti } = scan?.file ?? observation;
  const windows = (scan ?? (await loadTimed(request.source, request.calibration))).bursts().map(({ window }) => window);
  return censusWithout(request, liveTime(without(gti, windows)) > 0.05 * liveTime(gti) ? windows : []);
}

/** What a calibration masks is known, so it is not reported again. */
export async function health(
  { source, calibration, reference }: CalibratedSource & { reference: string | null },
  { checkpoint }: TaskContext,
) {
  const instrument = loadInstrument(source.instrument);
  await checkpoint('Counting hits');
  const before =
    reference === null
      ? null
      : await quietCensus({
          source: sourceSchema.parse({ file: reference, instrument: source.instrument }),
          calibration: { ...calibration, gains: [] },
        }).catch(blameFile(`the reference ${reference}`));
  const census = await quietCensus({ source, calibration });
  await checkpoint('Comparing pixels and modules');
  const masked = calibration.masks.flatMap((part) => pixelRanges(instrument, part));
  const isMasked = (part: Part) =>
    pixelRanges(instrument, part).every(([from, to]) => masked.some((mask) => mask[0] <= from && mask[1] >= to));
  return {
    liveS: census.liveS,
    findings: checkHealth(instrument, census, before).filter((finding) => !isMasked(finding)),
  };
}

/** The whole file's counts, with the geometry to draw them on. */
export async function census(request: CalibratedSource, { checkpoint }: TaskContext) {
  await checkpoint('Counting hits');
  return { ...(await censusWithout(request, [])), boxes: loadInstrument(request.source.instrument).boxes };
}

/** A calibration line's gain and resolution in each module; null where it isn't seen. */
export async function lineFits({ lineKev, ...request }: CalibratedSource & { lineKev: number }, context: TaskContext) {
  const { boxes, spectra } = await census(request, context);
  const { segments } = loadInstrument(request.source.instrument).spec;
  return boxes.flatMap(({ name, segment }, index) => {
    if (segment < 0) return [];
    const expectedFwhm = segments[SEGMENTS[segment]].fwhmAt662 * Math.sqrt(662 / lineKev);
    return { box: name, expectedFwhm, fit: fitLine(addSpectra(spectra[index]), lineKev, expectedFwhm) };
  });
}

/** The rate of hits in a segment, a box or a pixel, or in one depth layer of it, and of its coincidences with each other segment. */
export async function partRate({ part, layer, ...request }: CalibratedSource & { part: Part; layer: number | null }) {
  const { observation } = await loadTimed(request.source, request.calibration);
  const [events, gti] = [channelsOf(observation), observation.gti];
  const instrument = loadInstrument(request.source.instrument);
  const ranges = pixelRanges(instrument, part);
  const { segment, pixels: shape } = pixelTable(instrument).box(ranges[0][0]);
  const chosen = new Uint8Array(instrument.pixelCount);
  for (const [from, to] of ranges)
    for (let pixel = from; pixel < to; pixel++)
      chosen[pixel] = Number(layer === null || (pixel - from) % shape[2] === layer);
  const pixels = segmentPixels(events, instrument, segment);
  const rows = rowsWhere(pixels.length, (row) => pixels[row] >= 0 && chosen[pixels[row]] === 1);
  const hits = {
    time: takeColumn(events.time, rows),
    energyKev: takeColumn(segmentColumns(events, segment).energy, rows),
    sensors: new Uint16Array(rows.length).fill(1),
  };
  const coincidences = SEGMENTS.map((_, other) => {
    const { energy } = segmentColumns(events, other);
    return other === segment ? null : rows.filter((row) => energy[row] > 0).length / liveTime(gti);
  });
  return {
    ...ratePlot({ ...hits, sensorNames: [part.box], shieldMask: 0, gti }, span(gti), RATE_BINS, {}, null),
    coincidences,
  };
}
