import { maximum } from '../math/arrays.ts';
import { direction, RAD_PER_DEG, weightedMean, type Direction } from '../sky/directions.ts';

/**
 * A square of pixels about the boresight, in the azimuthal equidistant projection: a direction lies at
 * theta (cos phi, sin phi). Columns run along +x, and rows along +y.
 */
export interface Field {
  size: number;
  halfWidthDeg: number;
}

export interface FieldImage extends Field {
  values: Float32Array;
}

export function blankImage({ size, halfWidthDeg }: Field): FieldImage {
  return { size, halfWidthDeg, values: new Float32Array(size * size) };
}

export function pixelDeg({ size, halfWidthDeg }: Field): number {
  return (2 * halfWidthDeg) / size;
}

/** The column and row of a direction, with pixel centres at whole numbers. */
export function fieldPosition({ size, halfWidthDeg }: Field, [x, y, z]: Direction<'instrument'>): [number, number] {
  const sine = Math.sqrt(x * x + y * y);
  const scale = ((Math.atan2(sine, z) / RAD_PER_DEG / halfWidthDeg) * size) / 2 / (sine || 1);
  return [x * scale + (size - 1) / 2, y * scale + (size - 1) / 2];
}

export function fieldDirection({ size, halfWidthDeg }: Field, column: number, row: number): Direction<'instrument'> {
  const step = (2 * halfWidthDeg * RAD_PER_DEG) / size;
  const [u, v] = [(column - (size - 1) / 2) * step, (row - (size - 1) / 2) * step];
  const theta = Math.min(Math.PI, Math.sqrt(u * u + v * v));
  const scale = theta ? Math.sin(theta) / theta : 1;
  return direction([u * scale, v * scale, Math.cos(theta)]);
}

let latest: { field: Field; directions: Float64Array } | undefined;

/** x, y and z of each pixel's centre, in turn. */
export function pixelDirections(field: Field): Float64Array {
  if (latest?.field.size !== field.size || latest.field.halfWidthDeg !== field.halfWidthDeg) {
    const directions = new Float64Array(3 * field.size ** 2);
    for (let i = 0; i < field.size ** 2; i++)
      directions.set(fieldDirection(field, i % field.size, Math.floor(i / field.size)), 3 * i);
    latest = { field: { size: field.size, halfWidthDeg: field.halfWidthDeg }, directions };
  }
  return latest.directions;
}

export function imageOf(field: Field, valueAt: (toward: Direction<'instrument'>, pixel: number) => number): FieldImage {
  const all = pixelDirections(field);
  const image = blankImage(field);
  for (let i = 0; i < image.values.length; i++)
    image.values[i] = valueAt(direction([all[3 * i], all[3 * i + 1], all[3 * i + 2]]), i);
  return image;
}

/** The solid angle of each pixel within the field's rim, in sr, and 0 for the corners. */
export function solidAngles(field: Field): FieldImage {
  const image = blankImage(field);
  const step = pixelDeg(field) * RAD_PER_DEG;
  const middle = (field.size - 1) / 2;
  for (let row = 0, pixel = 0; row < field.size; row++) {
    for (let column = 0; column < field.size; column++, pixel++) {
      const theta = step * Math.sqrt((column - middle) ** 2 + (row - middle) ** 2);
      if (theta < (step * field.size) / 2) image.values[pixel] = step * step * (theta ? Math.sin(theta) / theta : 1);
    }
  }
  return image;
}

/** The pixels above `floor` times the maximum, each weighted by its excess over that level. */
export function brightPixels(
  image: FieldImage,
  floor: number,
): { points: Direction<'instrument'>[]; weights: number[] } {
  const level = floor * Math.max(0, maximum(image.values));
  const bright = { points: [] as Direction<'instrument'>[], weights: [] as number[] };
  image.values.forEach((value, i) => {
    if (value <= level) return;
    bright.points.push(fieldDirection(image, i % image.size, Math.floor(i / image.size)));
    bright.weights.push(value - level);
  });
  return bright;
}

/** Null for an image with nothing above zero. A floor of 0 gives the paper's plain centroid. */
export function centroid(image: FieldImage, floor: number): Direction<'instrument'> | null {
  const { points, weights } = brightPixels(image, floor);
  return points.length ? weightedMean(points, weights) : null;
}

/** The value of the pixel nearest to a direction, or 0 outside the image. */
export function valueToward(image: FieldImage, toward: Direction<'instrument'>): number {
  const [column, row] = fieldPosition(image, toward).map(Math.round);
  return Math.min(column, row) >= 0 && Math.max(column, row) < image.size ? image.values[row * image.size + column] : 0;
}
