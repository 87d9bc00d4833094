import { InputError } from '../../errors.ts';
import { sum } from '../../math/arrays.ts';
import { separationDeg, toAngles, type Direction } from '../../sky/directions.ts';
import type { Reference, Target } from '../method.ts';
import { fromMapFrame, inMapFrame } from '../visible-sky.ts';

/** A burst on the rim of a field is still within it. */
const RIM_DEG = 2;

/** The chance of lying within a method's field below which it gives no position, and below which it warns. */
const OUTSIDE = 0.1;
const DOUBTFUL = 0.7;

/** A method that sees only near the boresight puts every burst there, so the whole-sky likelihood must vouch for it first. */
export function checkWithinField(target: Target, reference: Reference, label: string, fieldDeg: number): string[] {
  const { points, weights } = reference.regions.support();
  const inside = sum(
    weights.filter((_, i) => toAngles(fromMapFrame(target, points[i])).thetaDeg <= fieldDeg + RIM_DEG),
  );
  const field = `the ${fieldDeg.toFixed(0)}° field of ${label}`;
  if (inside < OUTSIDE) {
    const theta = toAngles(reference.toward).thetaDeg.toFixed(0);
    throw new InputError(`the burst lies about ${theta}° off axis, outside ${field}; use the likelihood method`);
  }
  return inside < DOUBTFUL
    ? [`There is a ${(100 - 100 * inside).toFixed(0)} % chance that the burst lies outside ${field}.`]
    : [];
}

/** An image's peak can look sharp however little it means, so a burst that may lie this far from it gets a warning. */
const VAGUE_DEG = 10;

export function checkAgreement(target: Target, reference: Reference, toward: Direction<'instrument'>): string[] {
  const [{ regions }, place] = [reference, inMapFrame(target, toward)];
  const apart = separationDeg(toward, reference.toward);
  if (regions.levelAt(place) > 0.99 && apart > 3)
    return [`This position is ${apart.toFixed(1)}° from the likelihood's, outside its 99 % region. Prefer that one.`];
  const radius = regions.radiusDeg(place, 0.9);
  return radius > VAGUE_DEG ? [`This position is good only to ${radius.toFixed(0)}°, at 90 % by the likelihood.`] : [];
}
