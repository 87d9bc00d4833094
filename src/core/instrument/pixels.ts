import { boxesOf, vec3, type Box, type Instrument } from './instrument.ts';
import type { Vec3 } from '../sky/directions.ts';
import { SEGMENTS } from './segments.ts';

const ROUNDING_MM = 1e-3;

function cell(at: number, low: number, pitch: number, count: number): number {
  const index = ((at - low) / pitch) | 0;
  return index < 0 ? 0 : index < count ? index : count - 1;
}

/** The pixel of `box` that is nearest to a point. */
export function pixelIn({ low, pitch, pixels, firstPixel }: Box, x: number, y: number, z: number): number {
  const i = cell(x, low[0], pitch[0], pixels[0]);
  const j = cell(y, low[1], pitch[1], pixels[1]);
  return firstPixel + (i * pixels[1] + j) * pixels[2] + cell(z, low[2], pitch[2], pixels[2]);
}

export function contains({ low, high }: Box, x: number, y: number, z: number): boolean {
  return (
    x >= low[0] - ROUNDING_MM &&
    x <= high[0] + ROUNDING_MM &&
    y >= low[1] - ROUNDING_MM &&
    y <= high[1] + ROUNDING_MM &&
    z >= low[2] - ROUNDING_MM &&
    z <= high[2] + ROUNDING_MM
  );
}

/** The pixel's [i, j, k], counted from the box's low corner. */
export function indicesOf({ pixels, firstPixel }: Box, pixel: number): Vec3 {
  const within = pixel - firstPixel;
  return [Math.floor(within / (pixels[1] * pixels[2])), Math.floor(within / pixels[2]) % pixels[1], within % pixels[2]];
}

export function pixelOf({ pixels, firstPixel }: Box, [i, j, k]: Vec3): number {
  return firstPixel + (i * pixels[1] + j) * pixels[2] + k;
}

/** Converts between positions and the instrument's pixel numbers. */
export class PixelTable {
  /** x, y and z of each pixel's centre, in turn. */
  readonly centres: Float64Array;
  private readonly boxOfPixel: Uint8Array;
  private readonly boxes: Box[];
  private readonly bySegment: Box[][];

  constructor(instrument: Instrument) {
    this.boxes = instrument.boxes;
    this.bySegment = SEGMENTS.map((_, segment) => boxesOf(instrument, segment));
    this.centres = new Float64Array(3 * instrument.pixelCount);
    this.boxOfPixel = new Uint8Array(instrument.pixelCount);
    instrument.boxes.forEach((box, index) => {
      for (let pixel = box.firstPixel; pixel < box.firstPixel + box.pixelCount; pixel++) {
        const indices = indicesOf(box, pixel);
        for (let k = 0; k < 3; k++) this.centres[3 * pixel + k] = box.low[k] + (indices[k] + 0.5) * box.pitch[k];
        this.boxOfPixel[pixel] = index;
      }
    });
  }

  /** The pixel of `segment` that holds a point, or -1. */
  at(segment: number, x: number, y: number, z: number): number {
    const boxes = this.bySegment[segment];
    for (let i = 0; i < boxes.length; i++) if (contains(boxes[i], x, y, z)) return pixelIn(boxes[i], x, y, z);
    return -1;
  }

  box(pixel: number): Box {
    return this.boxes[this.boxOfPixel[pixel]];
  }

  centre(pixel: number): Vec3 {
    return vec3((k) => this.centres[3 * pixel + k]);
  }
}

const tables = new WeakMap<Instrument, PixelTable>();

export function pixelTable(instrument: Instrument): PixelTable {
  const table = tables.get(instrument) ?? new PixelTable(instrument);
  tables.set(instrument, table);
  return table;
}
