import {
  geoAzimuthalEqualArea,
  geoCircle,
  geoGraticule,
  geoPath,
  type GeoPermissibleObjects,
  type GeoProjection,
} from 'd3-geo';
import { geoMollweide } from 'd3-geo-projection';
import { fromIcrs, toIcrs, type Axes } from '../../core/sky/attitude.ts';
import { fromLonLat, RAD_PER_DEG, toLonLat, type Direction } from '../../core/sky/directions.ts';

/** Everything is drawn from ICRS. For a file without pointing, the instrument's frame stands in for it. */
export type Place = Direction<'icrs'>;

export interface Framing {
  /** The axes of the coordinates to show. */
  axes: Axes;
  /** Null for the whole sky. */
  zoom: { centre: Place; radiusDeg: number } | null;
  width: number;
  height: number;
}

const GRID_STEPS_DEG = [0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30];

/** A view of the sky from inside, with longitude growing to the left. The library cuts lines at the seam and the poles. */
export class Camera {
  readonly framing: Framing;
  private readonly projection: GeoProjection;

  constructor(framing: Framing) {
    const { zoom, width, height } = (this.framing = framing);
    if (zoom) {
      const [longitude, latitude] = this.coordinates(zoom.centre);
      const scale = Math.min(width, height) / 4 / Math.sin((zoom.radiusDeg * RAD_PER_DEG) / 2);
      this.projection = geoAzimuthalEqualArea()
        .reflectX(true)
        .rotate([-longitude, -latitude])
        .scale(scale)
        .translate([width / 2, height / 2]);
    } else {
      this.projection = geoMollweide()
        .reflectX(true)
        .fitExtent(
          [
            [8, 8],
            [width - 8, height - 8],
          ],
          { type: 'Sphere' },
        );
    }
    this.projection.precision(0.2).clipExtent([
      [-5, -5],
      [width + 5, height + 5],
    ]);
  }

  coordinates(place: Place): [number, number] {
    return toLonLat(fromIcrs(this.framing.axes, place));
  }

  /** Null outside the view. */
  pointOf(place: Place): [number, number] | null {
    const point = this.projection(this.coordinates(place));
    return point && point[0] >= 0 && point[0] <= this.framing.width && point[1] >= 0 && point[1] <= this.framing.height
      ? point
      : null;
  }

  /** Null off the sky. */
  placeAt(x: number, y: number): Place | null {
    const [centre, scale] = [this.projection.translate(), this.projection.scale()];
    const [u, v] = [(x - centre[0]) / scale, (y - centre[1]) / scale];
    const onSky = this.framing.zoom ? u * u + v * v < 4 : (u * u) / 8 + (v * v) / 2 < 1;
    const angles = onSky ? this.projection.invert?.([x, y]) : null;
    return angles ? toIcrs(this.framing.axes, fromLonLat<'instrument'>(...angles)) : null;
  }

  path(shape: GeoPermissibleObjects): string {
    return geoPath(this.projection).digits(1)(shape) ?? '';
  }

  /** The outline of a circle, or with `filled` its inside. */
  circle(centre: Place, radiusDeg: number, filled = false): string {
    const disc = geoCircle()
      .center(this.coordinates(centre))
      .radius(radiusDeg)
      .precision(this.framing.zoom ? 0.5 : 3)();
    return this.path(filled ? disc : { type: 'MultiLineString', coordinates: disc.coordinates });
  }

  /** The grid, with each line's value placed where it crosses the middle of the view. */
  grid(): { path: string; labels: { point: [number, number]; longitude?: number; latitude?: number }[] } {
    const { zoom, axes } = this.framing;
    const [longitude, latitude] = zoom ? this.coordinates(zoom.centre) : [0, 0];
    const reach = zoom ? 2.5 * zoom.radiusDeg : 180;
    const [south, north] = [Math.max(-90, latitude - reach), Math.min(90, latitude + reach)];
    const across =
      south === -90 || north === 90 ? 180 : Math.min(180, reach / Math.cos(Math.max(-south, north) * RAD_PER_DEG));
    const stepFor = (size: number) => GRID_STEPS_DEG.find((step) => step >= size / 6) ?? 30;
    const [lonStep, latStep] = [stepFor(across), stepFor(reach)];
    const lines = geoGraticule()
      .extentMajor([
        [0, 0],
        [0, 0],
      ])
      .extentMinor([
        [longitude - across, south + 1e-6],
        [longitude + across, north - 1e-6],
      ]);
    const values = (centre: number, half: number, step: number) =>
      Array.from({ length: Math.floor((2 * half) / step) }, (_, i) => (Math.ceil((centre - half) / step) + i) * step);
    const label = (lon: number, lat: number, value: object) => {
      const point = Math.abs(lat) < 90 && this.pointOf(toIcrs(axes, fromLonLat<'instrument'>(lon, lat)));
      return point ? [{ point, ...value }] : [];
    };
    const [row, column] = zoom
      ? [latitude - Math.sign(latitude || 1) * 0.85 * zoom.radiusDeg, longitude + (0.85 * across) / 2.5]
      : [0, 179.9];
    return {
      path: this.path(lines.stepMinor([lonStep, latStep]).precision(latStep / 4)()),
      labels: [
        ...values(longitude, across, zoom ? lonStep : 60).flatMap((lon) =>
          label(lon, row, { longitude: (lon + 360) % 360 }),
        ),
        ...values(latitude, reach, latStep).flatMap((lat) =>
          zoom || lat ? label(column, lat, { latitude: lat }) : [],
        ),
      ],
    };
  }
}
