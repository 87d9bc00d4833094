import { valueToward } from '../imaging/field.ts';
import type { Direction } from '../sky/directions.ts';
import { densityOf } from '../sky/map-algebra.ts';
import type { Maps } from './localization.ts';
import { inMapFrame } from './visible-sky.ts';

/** A result's posterior density, or else its image, by direction in the instrument's frame. Null where it has neither. */
export function mapValues(maps: Maps): ((toward: Direction<'instrument'>) => number) | null {
  const { posterior, image } = maps;
  if (!posterior) return image && ((toward) => valueToward(image, toward));
  const densityAt = densityOf(posterior);
  return (toward) => densityAt(inMapFrame(maps, toward));
}
