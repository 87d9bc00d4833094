import type { Part } from '../instrument/calibration.ts';
import { threeFigures } from '../wording.ts';
import type { Finding } from './health.ts';

export function partText({ box, pixel }: Part): string {
  return pixel ? `${box}:${pixel.join(',')}` : box;
}

export function findingText({ kind, gain, rate, expectedRate }: Finding): string {
  if (kind === 'gain') return `energies read ${threeFigures(gain ?? null)} times those of its peers or its reference`;
  return `${threeFigures(rate)} hits/s${expectedRate === null ? '' : `, where ${threeFigures(expectedRate)} are due`}`;
}
