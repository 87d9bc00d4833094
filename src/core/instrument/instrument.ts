import { createHash } from 'node:crypto';
import type { Vec3 } from '../sky/directions.ts';
import { parseJson } from '../validation.ts';
import { instrumentSchema, type InstrumentSpec } from './schema.ts';
import { SEGMENTS } from './segments.ts';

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

function fingerprintOf({ segments, materials, pinholes, boxes }: InstrumentSpec): string {
  const solids = boxes.map((box) => [box.segment, materials[box.material], box.centre, box.size, box.pixels]);
  return createHash('sha256').update(JSON.stringify([segments, pinholes, solids])).digest('hex').slice(0, 16);
}

export function buildInstrument(spec: InstrumentSpec): Instrument {
  let pixelCount = 0;
  const boxes = spec.boxes.map(({ name, segment, material, centre, size, pixels }): Box => {
    const firstPixel = pixelCount;
    if (segment !== 'passive') pixelCount += pixels[0] * pixels[1] * pixels[2];
    return {
      name,
      segment: segment === 'passive' ? -1 : SEGMENTS.indexOf(segment),
      material,
      low: vec3((k) => centre[k] - size[k] / 2),
      high: vec3((k) => centre[k] + size[k] / 2),
      pixels,
      pitch: vec3((k) => size[k] / pixels[k]),
      firstPixel,
      pixelCount: pixelCount - firstPixel,
    };
  });
  return { spec, fingerprint: fingerprintOf(spec), boxes, pixelCount };
}

export function parseInstrument(text: string): Instrument {
  return buildInstrument(parseJson(instrumentSchema, text));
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
