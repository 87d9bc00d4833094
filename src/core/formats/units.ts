import { InputError } from '../errors.ts';

/** How many of Burstlab's units (s, keV, mm) each unit is. */
const FACTORS = {
  time: { s: 1, sec: 1, second: 1, seconds: 1, ms: 1e-3, us: 1e-6, µs: 1e-6, ns: 1e-9, d: 86400 },
  energy: { eV: 1e-3, keV: 1, MeV: 1e3, GeV: 1e6 },
  length: { um: 1e-3, µm: 1e-3, mm: 1, cm: 10, m: 1e3 },
};

export type Quantity = keyof typeof FACTORS;

export function unitFactor(quantity: Quantity, unit: string, column: string): number {
  const known = Object.entries(FACTORS[quantity]);
  const match = known.find(([name]) => name.toLowerCase() === unit.trim().toLowerCase());
  if (!match) {
    throw new InputError(
      `${column} is in "${unit}"; the known units of ${quantity} are ${known.map(([name]) => name).join(', ')}`,
    );
  }
  return match[1];
}

/** The units to offer the user. */
export const UNITS: Record<Quantity, string[]> = {
  length: ['um', 'mm', 'cm', 'm'],
  energy: ['eV', 'keV', 'MeV'],
  time: ['ns', 'us', 'ms', 's'],
};
