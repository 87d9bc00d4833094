import { tabulate } from '../math/arrays.ts';

/** Photons are followed between these energies; a softer one is absorbed where it is made. */
export const [LOWEST_KEV, HIGHEST_KEV] = [10, 10_000];

const bits = new Int32Array(1);
const single = new Float32Array(bits.buffer);

/** A float's exponent and first eight bits of mantissa make a logarithmic grid of 256 steps an octave, with no logarithm. */
const DROPPED_BITS = 15;

function leadingBits(energyKev: number): number {
  single[0] = energyKev;
  return bits[0] >> DROPPED_BITS;
}

const FIRST = leadingBits(LOWEST_KEV);
export const ENERGY_STEPS = leadingBits(HIGHEST_KEV) - FIRST + 1;

export function energyStep(energyKev: number): number {
  return leadingBits(energyKev) - FIRST;
}

/** The energy at the middle of each step. */
export const STEP_KEV = tabulate(ENERGY_STEPS, (step) => {
  bits[0] = ((FIRST + step) << DROPPED_BITS) | (1 << (DROPPED_BITS - 1));
  return single[0];
});
