import { imageOf, valueToward, type FieldImage } from '../core/imaging/field.ts';
import { maximum } from '../core/math/arrays.ts';
import type { Direction } from '../core/sky/directions.ts';

/** Every picture of the grid is drawn on this field. */
export const PICTURE_FIELD = { size: 128, halfWidthDeg: 36 };

/** Whole numbers from 0 to 255 at the peak. */
export function pictureOf(valueAt: (toward: Direction<'instrument'>) => number): number[] {
  const { values } = imageOf(PICTURE_FIELD, valueAt);
  const peak = maximum(values);
  return Array.from(values, (value) => (value > 0 ? Math.round((255 * value) / peak) : 0));
}

export function pictureOfImage(image: FieldImage): number[] {
  return pictureOf((toward) => valueToward(image, toward));
}
