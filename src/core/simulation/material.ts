import { ELECTRON_REST_KEV } from '../instrument/kinematics.ts';
import { interpolate, linearSpace, logSpace, sum, tabulate } from '../math/arrays.ts';
import { Distribution } from '../math/distribution.ts';
import type { Random } from '../math/random.ts';
import { electronTables, type ElectronTables } from './electron-tables.ts';
import { attenuation, constituentsOf, type Constituent, type ElementTable, type Process } from './elements.ts';
import { ENERGY_STEPS, LOWEST_KEV, STEP_KEV } from './energy-grid.ts';

const HC_KEV_ANGSTROM = 12.3984;
const FINE_STRUCTURE = 1 / 137.036;
const BINDING_STEPS_PER_TRANSFER = 50;
const BINDING_STEPS = 1000;

/** How photons interact in one material. Tables run over the steps of the energy grid. */
export class Material {
  readonly attenuationPerMm: Float64Array;
  /** Cumulative shares of the interactions, in the order photoelectric, Compton, Rayleigh; the rest make pairs. */
  readonly upToPhotoelectric: Float64Array;
  readonly upToCompton: Float64Array;
  readonly upToRayleigh: Float64Array;
  readonly electrons: ElectronTables;
  /** K lines, with the chance at each step that an absorption emits them. */
  private readonly lines: { energyKev: number; chance: Float64Array }[];
  /** The incoherent scattering function over its limit, at even steps of momentum transfer. */
  private readonly unbound: Float64Array;
  private readonly squaredTransfer: Distribution;
  private readonly reachable: Float64Array;
  private readonly electronMomentum: Distribution;

  constructor(table: ElementTable, formula: string, density: number) {
    const parts = constituentsOf(table, formula, density);
    const overParts = (value: (part: Constituent) => number) => sum(parts.map(value));
    const [photoelectric, compton, rayleigh, pair] = (
      ['photoelectric', 'compton', 'rayleigh', 'pair'] as Process[]
    ).map((process) => STEP_KEV.map((energy) => overParts((part) => attenuation(part, process, energy))));
    const all = tabulate(ENERGY_STEPS, (i) => photoelectric[i] + compton[i] + rayleigh[i] + pair[i]);
    this.attenuationPerMm = all;
    this.upToPhotoelectric = all.map((total, i) => photoelectric[i] / total);
    this.upToCompton = all.map((total, i) => (photoelectric[i] + compton[i]) / total);
    this.upToRayleigh = all.map((total, i) => 1 - pair[i] / total);
    this.electrons = electronTables(parts);

    this.lines = parts.flatMap((part) => {
      const shell = part.element.kShell;
      if (!shell || shell.lineKev[0] < LOWEST_KEV) return [];
      const emitted = STEP_KEV.map((energy, i) =>
        energy > shell.edgeKev
          ? (shell.photonsPerAbsorption * attenuation(part, 'photoelectric', energy)) / photoelectric[i]
          : 0,
      );
      return shell.lineKev.map((energyKev, k) => ({
        energyKev,
        chance: emitted.map((each) => each * shell.lineShare[k]),
      }));
    });

    const atTransfer = (values: number[], transfer: number) => interpolate(table.momentumTransfer, values, transfer);
    const electronCount = overParts(({ atoms, element }) => atoms * element.z);
    this.unbound = tabulate(BINDING_STEPS, (i) => {
      const transfer = (i + 0.5) / BINDING_STEPS_PER_TRANSFER;
      return (
        overParts(({ atoms, element }) => atoms * atTransfer(element.scatteringFunction, transfer)) / electronCount
      );
    });
    this.squaredTransfer = Distribution.ofDensity(logSpace(1e-5, 1e4, 1000), (squared) =>
      overParts(({ atoms, element }) => atoms * atTransfer(element.formFactor, Math.sqrt(squared)) ** 2),
    );
    this.reachable = STEP_KEV.map((energy) => this.squaredTransfer.fractionBelow((energy / HC_KEV_ANGSTROM) ** 2));
    this.electronMomentum = Distribution.ofDensity(linearSpace(-100, 100, 2001), (momentum) =>
      overParts(
        ({ atoms, element }) => atoms * interpolate(table.electronMomentum, element.comptonProfile, Math.abs(momentum)),
      ),
    );
  }

  /** The energy of the K photon that follows an absorption, or 0. */
  fluorescenceKev(random: Random, step: number): number {
    let left = random.uniform();
    for (let i = 0; i < this.lines.length; i++) {
      left -= this.lines[i].chance[step];
      if (left < 0) return this.lines[i].energyKev;
    }
    return 0;
  }

  /** Thomson's distribution times the squared form factor. */
  rayleighCosine(random: Random, energyKev: number, step: number): number {
    for (;;) {
      const squared = this.squaredTransfer.quantile(random.uniform() * this.reachable[step]);
      const cosine = 1 - 2 * squared * (HC_KEV_ANGSTROM / energyKev) ** 2;
      if (cosine >= -1 && 2 * random.uniform() < 1 + cosine * cosine) return cosine;
    }
  }

  /** Klein-Nishina by Kahn's method, times the incoherent scattering function. */
  comptonCosine(random: Random, energyKev: number): number {
    const k = energyKev / ELECTRON_REST_KEV;
    for (;;) {
      const firstBranch = random.uniform() * (9 + 2 * k) < 1 + 2 * k;
      const drawn = 1 + 2 * k * random.uniform();
      const ratio = firstBranch ? drawn : (1 + 2 * k) / drawn;
      const cosine = 1 - (ratio - 1) / k;
      const accepted = firstBranch ? (4 * (ratio - 1)) / (ratio * ratio) : (cosine * cosine + 1 / ratio) / 2;
      const step = ((Math.sqrt((1 - cosine) / 2) * energyKev * BINDING_STEPS_PER_TRANSFER) / HC_KEV_ANGSTROM) | 0;
      if (random.uniform() < accepted * (step < BINDING_STEPS ? this.unbound[step] : 1)) return cosine;
    }
  }

  /** The scattered photon's energy, Doppler-shifted by the electron's momentum in the impulse approximation. */
  scatteredKev(random: Random, energyKev: number, cosine: number): number {
    const ratio = 1 + (energyKev / ELECTRON_REST_KEV) * (1 - cosine);
    const momentum = FINE_STRUCTURE * this.electronMomentum.quantile(random.uniform());
    const squared = momentum * momentum;
    const a = ratio * ratio - squared;
    const b = ratio - squared * cosine;
    const shifted = (energyKev * (b + Math.sign(momentum) * Math.sqrt(b * b - a * (1 - squared)))) / a;
    return shifted < energyKev ? shifted : energyKev / ratio;
  }
}
