import { boxesOf } from '../../instrument/instrument.ts';
import { SIDE_BIT } from '../../instrument/segments.ts';
import { interpolate, tabulate } from '../../math/arrays.ts';
import type { Vec3 } from '../../sky/directions.ts';
import { BAND_COUNT, BAND_EDGES, PATTERN_BANDS, PATTERN_SEGMENTS } from '../response/cells.ts';
import type { Response } from '../response/response.ts';
import { LIT_AREA_CM2, NODE_KEV } from '../response/tables.ts';
import type { BackgroundModel } from './background-model.ts';
import type { Counts } from './counts.ts';
import type { SourceFit } from './source-fit.ts';

/** At least this share of a cell's burst counts is taken to be spread smoothly, by scattering and fluorescence. */
const LEAST_SMOOTH_SHARE = 0.1;

/**
 * At these fluences, in photons/cm², the traced patterns' own error equals the statistical one where there is no
 * background to hide it. Set on Geant4 bursts.
 */
const TRUSTED_FLUENCE = { rear: 95, side: 55 };

/** The typical photon energy in each pattern band. */
const BAND_KEV = tabulate(PATTERN_BANDS, (band) =>
  Math.sqrt(Math.max(BAND_EDGES[band], NODE_KEV[0]) * BAND_EDGES[band + 1]),
);

/** The light from one node, over the smooth expectation, in those slots that have counts. */
interface NodeLight {
  slots: number[];
  contrast: Float32Array;
}

/**
 * The log likelihood of which pixels were hit, given each cell's total: the sum over pixels of n ln(1 + lit / smooth),
 * less the same over cells. It is normalised by construction, so an error in the overall response can't bias it.
 * Pixels and cells are both slots here; the cells have negative counts.
 */
export class PatternTerm {
  private readonly response: Response;
  private readonly live: Uint8Array;
  private readonly fluenceByBand: Float64Array;
  private readonly slotOfPixel: Int32Array;
  private readonly slotCounts: number[] = [];
  private readonly slotSmooth: number[] = [];
  /** Pixels that are hit or masked. */
  private readonly notable: Uint8Array;
  private readonly hitCells: number[];
  private readonly scratch: Float64Array;
  private readonly byRow = new Map<number, Float64Array>();
  private readonly byNode = new Map<number, NodeLight>();

  constructor(response: Response, on: Counts, background: BackgroundModel, fit: SourceFit, live: Uint8Array) {
    this.response = response;
    this.live = live;
    const { weights, meanFluence } = fit.spectrum;
    this.fluenceByBand = BAND_KEV.map(
      (energy) =>
        meanFluence *
        Math.exp(
          interpolate(
            NODE_KEV.map(Math.log),
            weights.map((each) => Math.log(each + 1e-30)),
            Math.log(energy),
          ),
        ),
    );
    const tempering = response.layout.cells.map(({ segments }, cell) => {
      const burstShare = fit.signal[cell] / (fit.signal[cell] + fit.background[cell] + 1e-30);
      return 1 / (1 + (meanFluence * burstShare ** 1.5) / TRUSTED_FLUENCE[segments === SIDE_BIT ? 'side' : 'rear']);
    });

    this.slotOfPixel = new Int32Array(on.byPixel.length).fill(-1);
    this.notable = live.map((each) => 1 - each);
    this.scratch = new Float64Array(fit.signal.length);
    this.hitCells = response.layout.cells.flatMap(({ band }, cell) =>
      band >= 0 && band < PATTERN_BANDS && on.byCell[cell] > 0 ? cell : [],
    );
    const { grid } = response.patterns;
    const lit = new Float64Array(fit.signal.length);
    grid.locate(fit.toward);
    grid.corners.forEach((node, corner) => {
      this.shine(node);
      lit.forEach((_, cell) => (lit[cell] += grid.shares[corner] * this.scratch[cell]));
      this.scratch.fill(0);
    });
    const smoothSignal = fit.signal.map((signal, cell) => Math.max(signal - lit[cell], LEAST_SMOOTH_SHARE * signal));
    smoothSignal.forEach((signal, cell) =>
      this.addSlot(-on.byCell[cell] * tempering[cell], signal + fit.background[cell]),
    );

    const { singleCell } = response.layout;
    const { pixelBackgroundRate } = response.tables;
    const eachPixel = (visit: (at: number, cell: number) => void) => {
      for (const { firstPixel, pixelCount } of PATTERN_SEGMENTS.flatMap((segment) =>
        boxesOf(response.instrument, segment),
      )) {
        for (let pixel = firstPixel; pixel < firstPixel + pixelCount; pixel++) {
          for (let band = 0; band < PATTERN_BANDS && live[pixel]; band++)
            visit(pixel * PATTERN_BANDS + band, singleCell[pixel * BAND_COUNT + band]);
        }
      }
    };
    const [backgroundTotal, simulatedTotal] = [new Float64Array(lit.length), new Float64Array(lit.length)];
    eachPixel((at, cell) => {
      backgroundTotal[cell] += background.pixelShape(at, cell);
      simulatedTotal[cell] += pixelBackgroundRate[at];
    });
    eachPixel((at, cell) => {
      if (on.byPixel[at] === 0) return;
      this.notable[Math.floor(at / PATTERN_BANDS)] = 1;
      const quiet = (fit.background[cell] * background.pixelShape(at, cell)) / backgroundTotal[cell];
      this.slotOfPixel[at] = this.addSlot(
        on.byPixel[at] * tempering[cell],
        quiet + (smoothSignal[cell] * pixelBackgroundRate[at]) / simulatedTotal[cell],
      );
    });
    this.scratch = new Float64Array(this.slotCounts.length);
  }

  private addSlot(counts: number, smooth: number): number {
    this.slotSmooth.push(smooth + 1e-12);
    return this.slotCounts.push(counts) - 1;
  }

  /** The counts that a stored node throws into each cell, before any mask. Its mirror images share them. */
  private cellLight(row: number): Float64Array {
    const { tables, layout } = this.response;
    const { litCode, litPixel, litEnd } = tables;
    const counts = new Float64Array(layout.cells.length);
    for (let lit = row ? litEnd[row - 1] : 0; lit < litEnd[row]; lit++) {
      for (let band = 0, cells = litPixel[lit] * BAND_COUNT; band < PATTERN_BANDS; band++) {
        counts[layout.singleCell[cells + band]] +=
          LIT_AREA_CM2[litCode[lit * PATTERN_BANDS + band]] * this.fluenceByBand[band];
      }
    }
    this.byRow.set(row, counts);
    return counts;
  }

  /** Sets `scratch` to the counts that a node throws into each cell and each hit pixel. Returns the slots of those pixels. */
  private shine(node: number): number[] {
    const { patterns, tables, pixelSources, layout } = this.response;
    const { scratch, slotOfPixel, notable, live } = this;
    const slots: number[] = [];
    const found = patterns.find(node);
    if (!found) return slots;
    const { row, symmetry } = found;
    const [counts, image, sources] = [
      this.byRow.get(row) ?? this.cellLight(row),
      layout.cellImages[symmetry],
      pixelSources[symmetry],
    ];
    for (let cell = 0; cell < counts.length; cell++) scratch[cell] = counts[image[cell]];
    const { litCode, litPixel, litEnd } = tables;
    for (let lit = row ? litEnd[row - 1] : 0, end = litEnd[row]; lit < end; lit++) {
      const pixel = sources[litPixel[lit]];
      if (!notable[pixel]) continue;
      for (let band = 0; band < PATTERN_BANDS; band++) {
        const due = LIT_AREA_CM2[litCode[lit * PATTERN_BANDS + band]] * this.fluenceByBand[band];
        const slot = slotOfPixel[pixel * PATTERN_BANDS + band];
        if (!live[pixel]) scratch[layout.singleCell[pixel * BAND_COUNT + band]] -= due;
        else if (slot >= 0 && due > 0) {
          slots.push(slot);
          scratch[slot] = due;
        }
      }
    }
    return slots;
  }

  private lightFrom(node: number): NodeLight {
    const { scratch, slotSmooth } = this;
    const slots = this.shine(node);
    for (const cell of this.hitCells) if (scratch[cell] > 1e-9) slots.push(cell);
    const contrast = new Float32Array(slots.length);
    for (let i = 0; i < slots.length; i++) {
      contrast[i] = scratch[slots[i]] / slotSmooth[slots[i]];
      scratch[slots[i]] = 0;
    }
    scratch.fill(0, 0, this.response.layout.cells.length);
    const light = { slots, contrast };
    this.byNode.set(node, light);
    return light;
  }

  at(toward: Vec3): number {
    const { grid } = this.response.patterns;
    const { scratch, slotCounts } = this;
    grid.locate(toward);
    const lights = [0, 1, 2].map(
      (corner) => this.byNode.get(grid.corners[corner]) ?? this.lightFrom(grid.corners[corner]),
    );
    lights.forEach(({ slots, contrast }, corner) => {
      const share = grid.shares[corner];
      for (let i = 0; i < slots.length; i++) scratch[slots[i]] += share * contrast[i];
    });
    let total = 0;
    for (const { slots } of lights) {
      for (let i = 0; i < slots.length; i++) {
        const slot = slots[i];
        if (scratch[slot] === 0) continue;
        total += slotCounts[slot] * Math.log(1 + scratch[slot]);
        scratch[slot] = 0;
      }
    }
    return total;
  }
}
