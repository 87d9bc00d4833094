import { contours } from 'd3-contour';
import { geoPath, geoIdentity } from 'd3-geo';
import { valueToward, type FieldImage } from '../../core/imaging/field.ts';
import { maximum } from '../../core/math/arrays.ts';
import { fromIcrs, type Axes } from '../../core/sky/attitude.ts';
import { CredibleRegions, tileFinder, type SkyMap } from '../../core/sky/sky-map.ts';
import { COLOUR_MAPS, paint } from '../components/palette.ts';
import type { Camera, Place } from './camera.ts';

/** A map that can be asked about any place. */
export interface Surface {
  /** From 0 to 1. */
  shareAt: (place: Place) => number;
  levelAt?: (place: Place) => number;
}

export function probabilitySurface(map: SkyMap): Required<Surface> {
  const [tileAt, { levels }, peak] = [tileFinder(map), new CredibleRegions(map), maximum(map.densityPerSr)];
  // The square root lets a faint second mode show.
  return {
    shareAt: (place) => Math.sqrt(map.densityPerSr[tileAt(place)] / peak),
    levelAt: (place) => levels[tileAt(place)],
  };
}

export function imageSurface(image: FieldImage, axes: Axes): Surface {
  const peak = maximum(image.values) || 1;
  return { shareAt: (place) => valueToward(image, fromIcrs(axes, place)) / peak };
}

/** The places under a grid of screen points. Maps are sampled and contoured here, so the sky's seam and poles don't matter. */
export class Raster {
  readonly columns: number;
  readonly rows: number;
  readonly step: number;
  private readonly places: (Place | null)[];

  constructor(camera: Camera, step: number) {
    this.step = step;
    this.columns = Math.ceil(camera.framing.width / step);
    this.rows = Math.ceil(camera.framing.height / step);
    this.places = Array.from({ length: this.columns * this.rows }, (_, i) =>
      camera.placeAt(((i % this.columns) + 0.5) * step, (Math.floor(i / this.columns) + 0.5) * step),
    );
  }

  picture({ shareAt }: Surface): string {
    return paint(this.columns, this.rows, COLOUR_MAPS.sky, (pixel) => {
      const place = this.places[pixel];
      return place ? shareAt(place) : NaN;
    });
  }

  /** The outlines of the 50 % and 90 % regions. */
  contours(levelAt: (place: Place) => number): string[] {
    const inside = this.places.map((place) => (place ? 1 - levelAt(place) : 0));
    const draw = geoPath(geoIdentity().scale(this.step)).digits(1);
    return [0.5, 0.1].map(
      (threshold) => draw(contours().size([this.columns, this.rows]).contour(inside, threshold)) ?? '',
    );
  }
}
