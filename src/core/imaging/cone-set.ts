import { evenSample, type Cones } from '../events/cone-list.ts';
import { maximum } from '../math/arrays.ts';
import { RAD_PER_DEG } from '../sky/directions.ts';
import type { Field } from './field.ts';
import { rowProjector, type EventSet } from './mlem.ts';
import { sparseTracer, type RingTracer } from './rings.ts';
import { addRow, keptRows } from './sparse-rows.ts';

/** An unknown camera's sensitivity, like its background, is whatever is smooth on this scale. */
export const SMOOTH_DEG = 20;

/** The reference for them is an even sample of at most this many cones. */
export const MOST_REFERENCE_CONES = 1000;

/** No direction is taken to be less sensitive than this share of the best, or noise there would outshine the source. */
const LEAST_SENSITIVITY = 0.05;

/** An unknown camera's relative sensitivity: the mean over reference cones of a broad ring whose mean over the sphere is 1. */
export function measuredSensitivity(reference: Cones, field: Field): Float32Array {
  const cones = evenSample(reference, MOST_REFERENCE_CONES);
  const tracer = sparseTracer(field, field.halfWidthDeg, SMOOTH_DEG);
  const nodes = new Float64Array(tracer.lattice.nodeCount);
  for (let row = 0; row < cones.time.length; row++) {
    const ring = tracer.trace(cones, row, SMOOTH_DEG * RAD_PER_DEG);
    addRow(ring, 1 / (tracer.meanOverSky * cones.time.length), nodes);
  }
  const sensitivity = new Float32Array(field.size ** 2);
  tracer.lattice.spread(nodes, sensitivity);
  const least = LEAST_SENSITIVITY * Math.max(1, maximum(sensitivity));
  return sensitivity.map((each) => Math.max(least, each));
}

function unitRing(tracer: RingTracer, cones: Cones, row: number, sigmaDeg: number) {
  const ring = tracer.trace(cones, row, sigmaDeg * RAD_PER_DEG);
  const height = 1 / tracer.meanOverSky;
  for (let i = 0; i < ring.length; i++) ring.values[i] *= height;
  return ring;
}

/**
 * Cones from any camera, each a Gaussian ring of its own σ whose mean over the sphere is 1. That is its density over a
 * background cone's, so the background is flat. With none measured, half of the cones start as background.
 */
export function coneSet(
  cones: Cones,
  sigmaDeg: Float64Array,
  field: Field,
  sensitivity: Float32Array,
  backgroundCones: number | null,
): EventSet {
  const count = cones.time.length;
  const narrowest = sigmaDeg.reduce((a, b) => Math.min(a, b), SMOOTH_DEG);
  const tracer = sparseTracer(field, field.halfWidthDeg, narrowest);
  const total = backgroundCones ?? count / 2;
  return {
    sampling: tracer.lattice,
    project: rowProjector(
      count,
      keptRows((row) => unitRing(tracer, cones, row, sigmaDeg[row])),
    ),
    sensitivity,
    counts: new Float64Array(count).fill(1),
    background: { density: new Float64Array(count).fill(total), total, measured: backgroundCones !== null },
  };
}
