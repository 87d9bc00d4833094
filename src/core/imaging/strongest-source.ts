import { argMax, sum } from '../math/arrays.ts';
import { dot, RAD_PER_DEG, weightedMean, type Direction } from '../sky/directions.ts';
import { brightPixels, fieldDirection, pixelDeg, type FieldImage } from './field.ts';
import { latticeOf } from './lattice.ts';

/** MLEM breaks a faint source into spots a few degrees apart, which a window of this σ takes together. */
const WINDOW_DEG = 3;

const SHIFTS = 8;

/** The centroid under a Gaussian window, which starts where it holds the most and follows the centroid. Null for an empty image. */
export function strongestSource(image: FieldImage): Direction<'instrument'> | null {
  const { points, weights } = brightPixels(image, 1e-4);
  if (points.length === 0) return null;
  // A linear kernel that reaches w has a σ of w / √6; its nodes are w apart, so the best few are all tried.
  const lattice = latticeOf(image, 180, (Math.sqrt(6) * WINDOW_DEG) / pixelDeg(image), 'linear');
  const totals = lattice.gather(image.values);
  const modes = Array.from({ length: 4 }, () => {
    const node = argMax(totals);
    totals[node] = 0;
    return climb(
      fieldDirection(lattice.nodes, node % lattice.nodes.size, Math.floor(node / lattice.nodes.size)),
      points,
      weights,
    );
  });
  return modes[argMax(modes.map(({ held }) => held))].centre;
}

function climb(centre: Direction<'instrument'>, points: Direction<'instrument'>[], weights: number[]) {
  let held = 0;
  for (let shift = 0; shift < SHIFTS; shift++) {
    const windowed = points.map(
      (point, i) => weights[i] * Math.exp((dot(point, centre) - 1) / (WINDOW_DEG * RAD_PER_DEG) ** 2),
    );
    held = sum(windowed);
    if (held > 0) centre = weightedMean(points, windowed);
  }
  return { centre, held };
}
