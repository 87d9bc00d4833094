import type { Cones } from '../events/cone-list.ts';
import { tabulate } from '../math/arrays.ts';
import { dot, RAD_PER_DEG } from '../sky/directions.ts';

import { blankImage, fieldDirection, pixelDirections, type Field, type FieldImage } from './field.ts';

/** Each cone is drawn as a ring with this Gaussian width. */
export const RING_SIGMA_DEG = 5;

const REACH_SIGMAS = 3;
const PROFILE_STEPS = 256;
const TILE = 8;

/** Rings are this smooth, so a finer image is interpolated from samples this far apart, to 1 %. */
const SAMPLING_DEG = RING_SIGMA_DEG / 4;

/** The ring's height at even steps of the cosine of the angle from the axis, between `low` and `high`. */
function ringProfile(angle: number, low: number, high: number, into: Float32Array): void {
  const sigma = RING_SIGMA_DEG * RAD_PER_DEG;
  // A ring's area grows with the sine of its angle; every cone adds the same total.
  const height = 1 / Math.max(Math.sin(angle), sigma);
  for (let i = 0; i < into.length; i++) {
    const offset = Math.acos(low + ((i + 0.5) * (high - low)) / PROFILE_STEPS) - angle;
    into[i] = height * Math.exp(-0.5 * (offset / sigma) ** 2);
  }
}

/** Tiles that a ring can't reach are skipped. */
function sumRings(cones: Cones, field: Field): FieldImage {
  const image = blankImage(field);
  const { size, values } = image;
  const toward = pixelDirections(field);
  const across = Math.ceil(size / TILE);
  const tileCentres = Array.from({ length: across ** 2 }, (_, t) =>
    fieldDirection(field, (t % across) * TILE + (TILE - 1) / 2, Math.floor(t / across) * TILE + (TILE - 1) / 2),
  );
  const tileRadius = (Math.SQRT2 * TILE * field.halfWidthDeg * RAD_PER_DEG) / size;
  const reach = REACH_SIGMAS * RING_SIGMA_DEG * RAD_PER_DEG;
  const angles = tabulate(cones.time.length, (n) => Math.acos(cones.cosine[n]));
  const profile = new Float32Array(PROFILE_STEPS);
  const cosineAt = (angle: number) => Math.cos(Math.max(0, Math.min(Math.PI, angle)));

  angles.forEach((angle, n) => {
    const axis = [cones.axisX[n], cones.axisY[n], cones.axisZ[n]] as const;
    const [ax, ay, az] = axis;
    const [low, high] = [cosineAt(angle + reach), cosineAt(angle - reach)];
    const [tileLow, tileHigh] = [cosineAt(angle + reach + tileRadius), cosineAt(angle - reach - tileRadius)];
    const scale = PROFILE_STEPS / (high - low);
    let drawn = false;
    for (let t = 0; t < tileCentres.length; t++) {
      const centre = dot(axis, tileCentres[t]);
      if (centre < tileLow || centre > tileHigh) continue;
      if (!drawn) ringProfile(angle, low, high, profile);
      drawn = true;
      const [left, top] = [(t % across) * TILE, Math.floor(t / across) * TILE];
      for (let row = top; row < Math.min(size, top + TILE); row++) {
        for (let i = row * size + left, end = row * size + Math.min(size, left + TILE); i < end; i++) {
          const step = (ax * toward[3 * i] + ay * toward[3 * i + 1] + az * toward[3 * i + 2] - low) * scale;
          if (step >= 0 && step < PROFILE_STEPS) values[i] += profile[step | 0];
        }
      }
    }
  });
  return image;
}

/** The sum of the cones' rings. */
export function backProjectCones(cones: Cones, field: Field): FieldImage {
  const { size, halfWidthDeg } = field;
  const stride = Math.floor((SAMPLING_DEG * size) / (2 * halfWidthDeg));
  if (stride < 2) return sumRings(cones, field);
  const across = Math.ceil(size / stride) + 2;
  const coarse = sumRings(cones, { size: across, halfWidthDeg: (halfWidthDeg * across * stride) / size }).values;
  const positions = tabulate(size, (i) => (i - (size - 1) / 2) / stride + (across - 1) / 2);
  const image = blankImage(field);
  for (let row = 0, pixel = 0; row < size; row++) {
    const v = positions[row] % 1;
    for (let column = 0; column < size; column++) {
      const at = (positions[row] | 0) * across + (positions[column] | 0);
      const u = positions[column] - (positions[column] | 0);
      const below = coarse[at] + u * (coarse[at + 1] - coarse[at]);
      const above = coarse[at + across] + u * (coarse[at + across + 1] - coarse[at + across]);
      image.values[pixel++] = below + v * (above - below);
    }
  }
  return image;
}
