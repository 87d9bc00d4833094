import type { Cones } from '../events/cone-list.ts';
import { range } from '../math/arrays.ts';
import { RAD_PER_DEG } from '../sky/directions.ts';
import { blankImage, pixelDeg, type Field, type FieldImage } from './field.ts';
import { REACH_SIGMAS, ringTracer, sparseTracer, type RingTracer } from './rings.ts';
import { addRow } from './sparse-rows.ts';

/** Each cone is drawn as a ring with this Gaussian width. */
export const RING_SIGMA_DEG = 5;
const SIGMA = RING_SIGMA_DEG * RAD_PER_DEG;

/** Rings are sampled this finely where each one shows: among few others, or where it closes to a point on its axis. */
const FINE_SAMPLING_DEG = RING_SIGMA_DEG / 4;
const MANY_CONES = 200;
const POINTED_COSINE = Math.cos(REACH_SIGMAS * SIGMA);

function addRings(cones: Cones, rows: number[], tracer: RingTracer, { values }: FieldImage): void {
  const nodes = new Float64Array(tracer.lattice.nodeCount);
  for (const row of rows) {
    // A ring's area grows with the sine of its angle; every cone adds the same total.
    const height = 1 / Math.max(Math.sqrt(1 - cones.cosine[row] ** 2), SIGMA);
    addRow(tracer.trace(cones, row, SIGMA), height, nodes);
  }
  tracer.lattice.spread(nodes, values);
}

/** The sum of the cones' rings. Corners of the field that lie beyond the antipode mean nothing. */
export function backProjectCones(cones: Cones, field: Field): FieldImage {
  const image = blankImage(field);
  const count = cones.time.length;
  const { fine, sparse } = Object.groupBy(range(count), (row) =>
    count < MANY_CONES || Math.abs(cones.cosine[row]) > POINTED_COSINE ? 'fine' : 'sparse',
  );
  if (sparse) {
    addRings(cones, sparse, sparseTracer(field, 180, RING_SIGMA_DEG), image);
    // Sinc interpolation dips just below zero beside a ring.
    for (let i = 0; i < image.values.length; i++) if (image.values[i] < 0) image.values[i] = 0;
  }
  const stride = Math.floor(FINE_SAMPLING_DEG / pixelDeg(field));
  if (fine) addRings(cones, fine, ringTracer(field, 180, stride, 'linear'), image);
  return image;
}
