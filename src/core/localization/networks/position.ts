import { brightPixels, type FieldImage } from '../../imaging/field.ts';
import { geometricMedian, type Direction } from '../../sky/directions.ts';

/** The share of a map's peak below which it is ignored; that floor would pull the position to the centre. */
const FLOOR = 0.1;

/** The geometric median of a network's map above the floor; null for a map with nothing above zero. */
export function networkPosition(map: FieldImage): Direction<'instrument'> | null {
  const { points, weights } = brightPixels(map, FLOOR);
  return points.length ? geometricMedian(points, weights) : null;
}
