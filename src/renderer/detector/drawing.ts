import { boundsOf, type Box } from '../../core/instrument/instrument.ts';
import { SEGMENTS } from '../../core/instrument/segments.ts';
import { range } from '../../core/math/arrays.ts';
import type { Vec3 } from '../../core/sky/directions.ts';

/** One layer of a box, laid flat. Its rectangle is in mm with y up, and its pixels run from the top left. */
export interface Face {
  box: Box;
  x: number;
  y: number;
  width: number;
  height: number;
  columns: number;
  rows: number;
  indicesAt: (column: number, row: number) => Vec3;
}

export interface Sheet {
  title: string;
  layer: number | null;
  faces: Face[];
}

function thinAxis({ low, high }: Box): number {
  const sizes = [0, 1, 2].map((k) => high[k] - low[k]);
  return sizes.lastIndexOf(Math.min(...sizes));
}

/** A box is seen from above; a wall is folded outwards about its top edge, as the sides of a carton are. */
function faceOf(box: Box, layer: number): Face {
  const { low, high, pixels } = box;
  const flat = {
    box,
    x: low[0],
    y: low[1],
    width: high[0] - low[0],
    height: high[1] - low[1],
    columns: pixels[0],
    rows: pixels[1],
  };
  const [axis, depth] = [thinAxis(box), high[2] - low[2]];
  const outwards = low[axis] + high[axis] > 0;
  const fromTop = (step: number, descending: boolean) => (descending ? pixels[2] - 1 - step : step);
  if (axis === 0) {
    return {
      ...flat,
      x: outwards ? high[0] : low[0] - depth,
      width: depth,
      columns: pixels[2],
      indicesAt: (column, row) => [0, pixels[1] - 1 - row, fromTop(column, outwards)],
    };
  }
  if (axis === 1) {
    return {
      ...flat,
      y: outwards ? high[1] : low[1] - depth,
      height: depth,
      rows: pixels[2],
      indicesAt: (column, row) => [column, 0, fromTop(row, !outwards)],
    };
  }
  return { ...flat, indicesAt: (column, row) => [column, pixels[1] - 1 - row, layer] };
}

/** A sheet for each segment, or for each of its depth layers from the top down. */
export function sheetsOf(boxes: Box[]): Sheet[] {
  return SEGMENTS.flatMap((name, segment) => {
    const own = boxes.filter((box) => box.segment === segment);
    const layers = own.length ? Math.max(1, ...own.map((box) => (thinAxis(box) === 2 ? box.pixels[2] : 1))) : 0;
    return range(layers).map((down) => {
      const layer = layers - 1 - down;
      const faces = own.filter((box) => layer < box.pixels[2]).map((box) => faceOf(box, layer));
      return { title: layers > 1 ? `${name}, layer ${down + 1}` : name, layer: layers > 1 ? layer : null, faces };
    });
  });
}

/** Half the width of a square about the axis that holds the sheet. */
export function reachOf({ faces }: Sheet): number {
  const { low, high } = boundsOf(
    faces.map(({ x, y, width, height }) => ({ low: [x, y, 0], high: [x + width, y + height, 0] })),
  );
  return Math.max(-low[0], -low[1], high[0], high[1]);
}
