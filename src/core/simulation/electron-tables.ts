import { ELECTRON_REST_KEV } from '../instrument/kinematics.ts';
import type { Constituent } from './elements.ts';
import { STEP_KEV } from './energy-grid.ts';

/** 2π rₑ² N_A, in cm²/mol. */
const RUTHERFORD = 0.30046;

/** How electrons slow down and turn in a material, at each step of the energy grid. */
export interface ElectronTables {
  stoppingKevPerMm: Float64Array;
  rangeMm: Float64Array;
  /** The path over which the mean cosine of the deflection falls by a factor e. */
  transportMm: Float64Array;
  /** The share of its energy that an electron radiates before it stops. */
  radiativeYield: Float64Array;
}

function total(parts: Constituent[], perMole: (z: number) => number): number {
  return parts.reduce(
    (sum, { element, gramsPerCm3 }) => sum + (gramsPerCm3 / element.atomicWeight) * perMole(element.z),
    0,
  );
}

function motion(energyKev: number): { tau: number; beta2: number } {
  const tau = energyKev / ELECTRON_REST_KEV;
  return { tau, beta2: 1 - (tau + 1) ** -2 };
}

/** The Bethe formula for electrons, with a mean excitation energy of 10 Z + 25 eV and no density effect. */
function collisionStopping(parts: Constituent[], energyKev: number): number {
  const { tau, beta2 } = motion(energyKev);
  const identical = 1 - beta2 + (tau ** 2 / 8 - (2 * tau + 1) * Math.LN2) / (tau + 1) ** 2;
  const logarithm = (z: number) =>
    Math.log((tau ** 2 * (tau + 2)) / (2 * ((0.01 * z + 0.025) / ELECTRON_REST_KEV) ** 2));
  return ((RUTHERFORD * ELECTRON_REST_KEV) / beta2 / 10) * total(parts, (z) => z * (logarithm(z) + identical));
}

/** Screened Rutherford scattering, with Molière's screening angle. */
function transportLength(parts: Constituent[], energyKev: number): number {
  const { tau, beta2 } = motion(energyKev);
  const perMole = (z: number) => {
    const screening = (1.7e-5 * z ** (2 / 3) * (1.13 + (3.76 * (z / 137) ** 2) / beta2)) / (tau * (tau + 2));
    return z * (z + 1) * (Math.log(1 + 1 / screening) - 1 / (1 + screening));
  };
  return 10 / (((RUTHERFORD * (1 - beta2)) / beta2 ** 2) * total(parts, perMole));
}

export function electronTables(parts: Constituent[]): ElectronTables {
  const stoppingKevPerMm = STEP_KEV.map((energy) => collisionStopping(parts, energy));
  const meanZ = total(parts, (z) => z * z) / total(parts, (z) => z);
  let range = 0;
  return {
    stoppingKevPerMm,
    rangeMm: STEP_KEV.map(
      (energy, step) => (range += (energy - (step ? STEP_KEV[step - 1] : energy / 2)) / stoppingKevPerMm[step]),
    ),
    transportMm: STEP_KEV.map((energy) => transportLength(parts, energy)),
    // An empirical form that gives 1.2 %, 7 % and 32 % in lead at 0.1, 1 and 10 MeV.
    radiativeYield: STEP_KEV.map((energy) => 1 - 1 / (1 + 8.9e-4 * meanZ * (energy / 1000) ** 0.8)),
  };
}
