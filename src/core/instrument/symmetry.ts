import type { Vec3 } from '../sky/directions.ts';
import type { Instrument } from './instrument.ts';

/** One of the eight symmetries of a square about the z axis: x and y are swapped first, then negated. */
export interface Symmetry {
  swap: boolean;
  signX: number;
  signY: number;
}

export function reflect({ swap, signX, signY }: Symmetry, [x, y, z]: Vec3): Vec3 {
  return [signX * (swap ? y : x) + 0, signY * (swap ? x : y) + 0, z];
}

/** Those that leave the instrument unchanged. The identity is first. */
export function symmetriesOf({ spec }: Instrument): Symmetry[] {
  const layout = (symmetry: Symmetry) => {
    const extent = (size: Vec3) => reflect(symmetry, size).map(Math.abs);
    const boxes = spec.boxes.map((box) => [
      box.segment,
      box.material,
      reflect(symmetry, box.centre),
      extent(box.size),
      extent(box.pixels),
    ]);
    const holes = spec.pinholes.map(({ centre, width }) => [reflect(symmetry, [...centre, 0]), width]);
    return [...boxes, ...holes].map(String).sort().join(';');
  };
  const all = [false, true].flatMap((swap) =>
    [1, -1].flatMap((signX) => [1, -1].map((signY) => ({ swap, signX, signY }))),
  );
  return all.filter((symmetry) => layout(symmetry) === layout(all[0]));
}
