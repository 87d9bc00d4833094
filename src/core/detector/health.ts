import type { Part } from '../instrument/calibration.ts';
import type { Box, Instrument } from '../instrument/instrument.ts';
import { indicesOf, pixelOf, pixelTable } from '../instrument/pixels.ts';
import { FRONT, SEGMENTS } from '../instrument/segments.ts';
import { reflect, symmetriesOf } from '../instrument/symmetry.ts';
import { range, sum } from '../math/arrays.ts';
import { mean, median, onOffSigma } from '../math/statistics.ts';
import { addSpectra, type Census } from './census.ts';
import { gainShift } from './gain-fit.ts';

/** With 16,000 pixels, chance gives such an excess or such a silence in about one file of a thousand. */
const HOT_SIGMA = 5.5;
const DEAD_IF_DUE = 17;

/** How much brighter than its peers the sky alone can make a pixel or a module, and how much fainter a module. */
const HOT_RATIO = { pixel: 2.5, box: 1.8 };
const DEAD_SHARE = 0.05;

const GAIN = { least: 0.025, sigma: 6 };

export interface Finding extends Part {
  kind: 'hot' | 'dead' | 'gain';
  /** Hits a second, and what the peers or the reference run suggest. */
  rate: number;
  expectedRate: number | null;
  gain?: number;
}

/** The other pixels or boxes that the instrument's symmetry makes equal to one. */
function mirrorImages(instrument: Instrument): (pixel: number) => number[] {
  const [table, symmetries] = [pixelTable(instrument), symmetriesOf(instrument)];
  return (pixel) => {
    const images = symmetries.map((symmetry) =>
      table.at(table.box(pixel).segment, ...reflect(symmetry, table.centre(pixel))),
    );
    return [...new Set(images)].filter((image) => image !== pixel);
  };
}

function neighbours(box: Box, pixel: number): number[] {
  const [i, j, k] = indicesOf(box, pixel);
  const near = (at: number, count: number) =>
    range(5)
      .map((step) => at + step - 2)
      .filter((each) => each >= 0 && each < count);
  return near(i, box.pixels[0])
    .flatMap((a) => near(j, box.pixels[1]).map((b) => pixelOf(box, [a, b, k])))
    .filter((each) => each !== pixel);
}

/** The mean, without the few that are far above the rest. */
function typical(counts: number[]): { level: number; weight: number } | null {
  const middle = median(counts);
  const usual = counts.filter((count) => count <= 3 * middle + 6);
  return usual.length ? { level: mean(usual), weight: usual.length } : null;
}

function isCutAway({ spec }: Instrument, box: Box, [x, y]: readonly number[]): boolean {
  const reaches = (at: number, k: number, { centre, width }: (typeof spec.pinholes)[number]) =>
    Math.abs(at - centre[k]) < (width + box.pitch[k]) / 2 - 1e-6;
  return box.segment === FRONT && spec.pinholes.some((hole) => reaches(x, 0, hole) && reaches(y, 1, hole));
}

function pixelFindings(
  instrument: Instrument,
  census: Census,
  reference: Census | null,
  box: Box,
  silent: Set<Box>,
): Finding[] {
  const [table, imagesOf] = [pixelTable(instrument), mirrorImages(instrument)];
  const scale = (of: Census) =>
    sum(
      of.byPixel.subarray(box.firstPixel, box.firstPixel + box.pixelCount).toSorted(),
      0,
      Math.ceil(0.95 * box.pixelCount),
    );
  const toThisRun = reference ? scale(census) / scale(reference) : NaN;
  return range(box.pixelCount).flatMap((within): Finding[] => {
    const pixel = box.firstPixel + within;
    const count = census.byPixel[pixel];
    const peers = [neighbours(box, pixel), imagesOf(pixel).filter((image) => !silent.has(table.box(image)))];
    const estimates = peers.flatMap((pixels) => typical(pixels.map((each) => census.byPixel[each])) ?? []);
    const before =
      reference && toThisRun > 0 && toThisRun < Infinity
        ? { level: reference.byPixel[pixel] * toThisRun, weight: 1 / toThisRun }
        : null;
    const finding = (kind: Finding['kind'], due: number): Finding[] => [
      {
        kind,
        box: box.name,
        pixel: [...indicesOf(box, pixel)],
        rate: count / census.liveS,
        expectedRate: due / census.liveS,
      },
    ];
    const isAbove = ({ level, weight }: (typeof estimates)[number]) =>
      count > HOT_RATIO.pixel * level && onOffSigma(count, level * weight, 1 / weight) > HOT_SIGMA;
    const levels = estimates.map(({ level }) => level);
    // Edges differ from their neighbours, and a source from their mirror images, so a pixel must stand out from both.
    if (estimates.length && estimates.every(isAbove)) return finding('hot', Math.max(...levels));
    if (before && estimates.length && isAbove(before) && isAbove(estimates[0])) return finding('hot', before.level);
    const due = Math.max(
      estimates.length ? Math.min(...levels) : 0,
      before ? before.level - 2 * Math.sqrt(before.level * toThisRun) : 0,
    );
    return count <= DEAD_SHARE * (due - DEAD_IF_DUE) && !isCutAway(instrument, box, table.centre(pixel))
      ? finding('dead', due)
      : [];
  });
}

/** Finds hot and dead pixels and modules, and modules whose gain has shifted, against their peers and any reference run. */
export function checkHealth(instrument: Instrument, census: Census, reference: Census | null): Finding[] {
  const [table, imagesOf] = [pixelTable(instrument), mirrorImages(instrument)];
  const boxes = instrument.boxes.filter(({ segment }) => segment >= 0);
  const peersOf = (box: Box) =>
    [...new Set(imagesOf(box.firstPixel).map((image) => table.box(image)))].filter((peer) => peer !== box);
  const hits = (box: Box, of = census) => sum(of.byPixel, box.firstPixel, box.firstPixel + box.pixelCount);
  const spectrum = (box: Box, of = census) => addSpectra(of.spectra[instrument.boxes.indexOf(box)]);
  const sinceReference = reference
    ? median(boxes.filter((box) => hits(box, reference) > 0).map((box) => hits(box) / hits(box, reference)))
    : NaN;
  const due = (box: Box) => {
    const working = peersOf(box).filter((peer) => hits(peer) > 0);
    const before = reference ? hits(box, reference) * sinceReference : 0;
    return before > 0 ? before : working.length ? median(working.map((peer) => hits(peer))) : null;
  };
  const finding = (kind: Finding['kind'], box: Box): Finding => {
    const expected = due(box);
    return {
      kind,
      box: box.name,
      rate: hits(box) / census.liveS,
      expectedRate: expected === null ? null : expected / census.liveS,
    };
  };

  // A box with no working peer is dead if it has nothing while the rest have a great deal.
  const dead = new Set(
    boxes.filter(
      (box) => hits(box) <= DEAD_SHARE * ((due(box) ?? (hits(box) ? 0 : sum(census.byPixel) / 500)) - DEAD_IF_DUE),
    ),
  );
  const pixels = boxes
    .filter((box) => !dead.has(box) && box.pixelCount > 1)
    .flatMap((box) => pixelFindings(instrument, census, reference, box, dead));
  const noise = (box: Box) =>
    census.liveS * sum(pixels.filter((each) => each.kind === 'hot' && each.box === box.name).map(({ rate }) => rate));
  const isNoisy = (box: Box) => noise(box) > Math.sqrt(hits(box));
  const modules = boxes.flatMap((box): Finding[] => {
    if (dead.has(box)) return [finding('dead', box)];
    const [own, expected] = [hits(box) - noise(box), due(box)];
    if (expected !== null && own > HOT_RATIO.box * expected && onOffSigma(own, expected, 1) > HOT_SIGMA)
      return [finding('hot', box)];
    // A hot pixel's noise hides the soft end of its module's spectrum, so only the rest is compared.
    const { threshold } = instrument.spec.segments[SEGMENTS[box.segment]];
    const against = (other: Float64Array, noisy: boolean) =>
      gainShift(spectrum(box), other, noisy || isNoisy(box) ? 8 * threshold : threshold);
    const peers = peersOf(box).filter((peer) => !dead.has(peer));
    const shifts = reference
      ? [against(spectrum(box, reference), false)]
      : peers.map((peer) => against(spectrum(peer), isNoisy(peer)));
    const clear = shifts.filter(({ gain, sigma }) => Math.abs(Math.log(gain)) > GAIN.least && sigma > GAIN.sigma);
    return clear.length > shifts.length / 2
      ? [{ ...finding('gain', box), gain: median(clear.map(({ gain }) => gain)) }]
      : [];
  });
  return [...modules, ...pixels];
}
