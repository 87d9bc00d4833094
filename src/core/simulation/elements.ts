import { gunzipSync } from 'node:zlib';
import { atomsOf } from '../instrument/formula.ts';
import { clamp, lowerBound } from '../math/arrays.ts';

export type Process = 'photoelectric' | 'compton' | 'rayleigh' | 'pair';

/** Cross-sections are in cm²/g at `energyKev`, where an absorption edge appears twice. */
export interface Element extends Record<Process, number[]> {
  z: number;
  atomicWeight: number;
  energyKev: number[];
  formFactor: number[];
  scatteringFunction: number[];
  comptonProfile: number[];
  kShell: { edgeKev: number; photonsPerAbsorption: number; lineKev: number[]; lineShare: number[] } | null;
}

export interface ElementTable {
  /** Where form factors and scattering functions are given: sin(angle / 2) / wavelength, in 1/Å. */
  momentumTransfer: number[];
  /** Where Compton profiles are given, in atomic units. */
  electronMomentum: number[];
  elements: Record<string, Element>;
}

export interface Constituent {
  element: Element;
  atoms: number;
  gramsPerCm3: number;
}

export function parseElementTable(gzipped: Uint8Array): ElementTable {
  return JSON.parse(gunzipSync(gzipped).toString()) as ElementTable;
}

export function constituentsOf(table: ElementTable, formula: string, density: number): Constituent[] {
  const parts = atomsOf(formula).map(([symbol, atoms]) => ({ element: table.elements[symbol], atoms }));
  const weight = parts.reduce((total, { element, atoms }) => total + atoms * element.atomicWeight, 0);
  return parts.map((part) => ({ ...part, gramsPerCm3: (density * part.atoms * part.element.atomicWeight) / weight }));
}

/** The constituent's attenuation coefficient for one process, in 1/mm, interpolated log-log. */
export function attenuation({ element, gramsPerCm3 }: Constituent, process: Process, energyKev: number): number {
  const { energyKev: grid, [process]: values } = element;
  const i = clamp(lowerBound(grid, energyKev), 1, grid.length - 1);
  const share = Math.log(energyKev / grid[i - 1]) / Math.log(grid[i] / grid[i - 1]);
  const perGram = values[i - 1] > 0 ? values[i - 1] * (values[i] / values[i - 1]) ** share : values[i] * share ** 3;
  return (perGram * gramsPerCm3) / 10;
}
