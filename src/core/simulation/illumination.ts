import { EventBuilder } from '../events/event-builder.ts';
import type { EventList } from '../events/event-list.ts';
import { vec3 } from '../instrument/instrument.ts';
import { sum } from '../math/arrays.ts';
import type { Random } from '../math/random.ts';
import { direction, RAD_PER_DEG, type Direction, type Vec3 } from '../sky/directions.ts';
import { energyDistribution, FLUX_BAND_KEV, photonsIn, type Continuum, type Spectrum } from './spectra.ts';
import type { Transport } from './transport.ts';

/** Called after each photon that gave a hit; the transport's readout holds the rest. */
export type OnEvent = (mask: number, photonKev: number) => void;

export interface EarthView {
  centre: Direction<'instrument'>;
  radiusDeg: number;
}

/** The paper's zenith pointing, with the horizon 113° from the boresight. */
export const NADIR_EARTH: EarthView = { centre: direction([0, 0, -1]), radiusDeg: 67 };

/** The paper's indices, with intensities at 100 keV in photons/cm²/s/sr/keV from Gruber et al. (1999) and Ajello et al. (2008). */
const CXB = { spectrum: { kind: 'power-law', index: -2.88 }, at100Kev: 2.43e-3 } as const;
const ALBEDO = { spectrum: { kind: 'power-law', index: -1.35 }, at100Kev: 2.27e-3 } as const;

/** Areas of the bounding box's faces across x, y and z, in cm². */
function faceAreas({ bounds: { low, high } }: Transport): Vec3 {
  const size = vec3((k) => high[k] - low[k]);
  return vec3((k) => (size[(k + 1) % 3] * size[(k + 2) % 3]) / 100);
}

/** The area that the instrument's bounding box shows to a source, in cm². */
export function projectedAreaCm2(transport: Transport, toward: Vec3): number {
  return faceAreas(transport).reduce((total, area, k) => total + area * Math.abs(toward[k]), 0);
}

/** Puts the primary at a random point of the face through which its heading enters along `axis`. */
function enterThrough({ primary, bounds: { low, high } }: Transport, random: Random, axis: number): void {
  primary.x = axis === 0 ? (primary.dx < 0 ? high[0] : low[0]) : random.between(low[0], high[0]);
  primary.y = axis === 1 ? (primary.dy < 0 ? high[1] : low[1]) : random.between(low[1], high[1]);
  primary.z = axis === 2 ? (primary.dz < 0 ? high[2] : low[2]) : random.between(low[2], high[2]);
}

/** Tracks exactly `photons` photons of a plane wave, spread over the projected area. */
export function shineBeam(
  transport: Transport,
  random: Random,
  toward: Vec3,
  spectrum: Spectrum,
  photons: number,
  onEvent: OnEvent,
): void {
  const energies = energyDistribution(spectrum);
  const [onX, onY, onZ] = faceAreas(transport).map((area, k) => area * Math.abs(toward[k]));
  const { primary } = transport;
  for (let n = 0; n < photons; n++) {
    primary.dx = -toward[0];
    primary.dy = -toward[1];
    primary.dz = -toward[2];
    const face = random.uniform() * (onX + onY + onZ);
    enterThrough(transport, random, face < onX ? 0 : face < onX + onY ? 1 : 2);
    const energyKev = energies.quantile(random.uniform());
    const mask = transport.track(random, energyKev);
    if (mask) onEvent(mask, energyKev);
  }
}

/** An isotropic intensity I sends π I photons a second through each unit of surface. */
function wholeSkyRate(transport: Transport, { spectrum, at100Kev }: { spectrum: Continuum; at100Kev: number }): number {
  return Math.PI * at100Kev * photonsIn(spectrum, FLUX_BAND_KEV) * 2 * sum(faceAreas(transport));
}

/** The most photons that a second of background can need. */
export function backgroundPhotonRate(transport: Transport): number {
  return Math.max(wholeSkyRate(transport, CXB), wholeSkyRate(transport, ALBEDO));
}

/** Heads the primary inwards through a random face, by the cosine law. Returns the axis across which that face lies. */
function aimIsotropically({ primary }: Transport, random: Random, faces: Vec3): number {
  let u: number, v: number;
  do {
    u = 2 * random.uniform() - 1;
    v = 2 * random.uniform() - 1;
  } while (u * u + v * v >= 1);
  const signed = (2 * random.uniform() - 1) * (faces[0] + faces[1] + faces[2]);
  const inward = (signed < 0 ? -1 : 1) * Math.sqrt(1 - u * u - v * v);
  const axis = Math.abs(signed) < faces[0] ? 0 : Math.abs(signed) < faces[0] + faces[1] ? 1 : 2;
  primary.dx = axis === 0 ? inward : u;
  primary.dy = axis === 1 ? inward : axis === 0 ? u : v;
  primary.dz = axis === 2 ? inward : v;
  return axis;
}

/**
 * Tracks `seconds` of the cosmic X-ray background and the Earth's albedo, mixed at random so that any stretch of the
 * events is a fair sample. Returns the number of photons.
 */
export function shineBackground(
  transport: Transport,
  random: Random,
  earth: EarthView,
  seconds: number,
  onEvent: OnEvent,
): number {
  const faces = faceAreas(transport);
  const [ex, ey, ez] = earth.centre;
  const limb = Math.cos(earth.radiusDeg * RAD_PER_DEG);
  const { primary } = transport;
  const [cxb, albedo] = [CXB, ALBEDO].map(({ spectrum, at100Kev }) => ({
    energies: energyDistribution(spectrum),
    rate: wholeSkyRate(transport, { spectrum, at100Kev }),
  }));
  const brighter = backgroundPhotonRate(transport);
  let photons = 0;
  for (let tries = random.poisson(brighter * seconds); tries > 0; tries--) {
    const axis = aimIsotropically(transport, random, faces);
    const { energies, rate } = -(primary.dx * ex + primary.dy * ey + primary.dz * ez) > limb ? albedo : cxb;
    if (rate < brighter && random.uniform() * brighter > rate) continue;
    enterThrough(transport, random, axis);
    photons++;
    const energyKev = energies.quantile(random.uniform());
    const mask = transport.track(random, energyKev);
    if (mask) onEvent(mask, energyKev);
  }
  return photons;
}

/** Events with no times yet, in no meaningful order. */
export interface Exposure {
  events: EventList;
  photons: number;
}

/** A point source of `fluence` photons/cm². */
export function exposeToSource(
  transport: Transport,
  random: Random,
  toward: Direction<'instrument'>,
  spectrum: Spectrum,
  fluence: number,
): Exposure {
  const photons = random.poisson(fluence * projectedAreaCm2(transport, toward));
  const builder = new EventBuilder(0.7 * photons);
  shineBeam(transport, random, toward, spectrum, photons, (mask) => {
    transport.readout.record(mask, 0, builder);
  });
  return { events: builder.finish(), photons };
}

export function exposeToBackground(transport: Transport, random: Random, earth: EarthView, seconds: number): Exposure {
  const builder = new EventBuilder(0.4 * backgroundPhotonRate(transport) * seconds);
  const photons = shineBackground(transport, random, earth, seconds, (mask) => {
    transport.readout.record(mask, 0, builder);
  });
  return { events: builder.finish(), photons };
}
