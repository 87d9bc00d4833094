import type { Vec3 } from '../sky/directions.ts';
import type { InstrumentSpec } from './schema.ts';

export interface Bounds {
  low: Vec3;
  high: Vec3;
}

export interface Box extends Bounds {
  name: string;
  /** Index into SEGMENTS, or -1 for passive material. */
  segment: number;
  material: string;
  pixels: Vec3;
  pitch: Vec3;
  /** Pixels are numbered through the whole instrument, with z running fastest within a box. */
  firstPixel: number;
  pixelCount: number;
}

/** Geometry in mm, in the instrument frame. */
export interface Instrument {
  spec: InstrumentSpec;
  /** Changes with anything that affects the physics, and not with the title or the file's layout. */
  fingerprint: string;
  boxes: Box[];
  pixelCount: number;
}

export function vec3(valueAt: (axis: number) => number): Vec3 {
  return [valueAt(0), valueAt(1), valueAt(2)];
}

export function boxesOf({ boxes }: Instrument, segment: number): Box[] {
  return boxes.filter((box) => box.segment === segment);
}

export function boundsOf(boxes: Bounds[]): Bounds {
  return {
    low: vec3((k) => Math.min(...boxes.map((box) => box.low[k]))),
    high: vec3((k) => Math.max(...boxes.map((box) => box.high[k]))),
  };
}

/** Standard deviation of a measured energy: the FWHM scales as 1 / sqrt(E) from its value at 662 keV. */
export function energySigmaKev(fwhmAt662: number, energyKev: number): number {
  return (fwhmAt662 / 2.3548) * Math.sqrt(662 * energyKev);
}
