import { fromIcrs, GALACTIC_AXES, ICRS_AXES, toIcrs, type Axes } from '../../core/sky/attitude.ts';
import { fromLonLat, toLonLat } from '../../core/sky/directions.ts';
import { degrees } from '../../core/wording.ts';
import type { Place } from './camera.ts';

/** Coordinates as the user reads and types them. The instrument's are θ and φ, where the others are a longitude and a latitude. */
export class SkyFrame {
  readonly label: string;
  readonly axes: Axes;
  readonly names: [string, string];
  private readonly polar: boolean;

  constructor(name: string, instrument: Axes) {
    this.polar = name === 'instrument';
    [this.label, this.axes, this.names] = this.polar
      ? ['Instrument', instrument, ['θ', 'φ']]
      : name === 'galactic'
        ? ['Galactic', GALACTIC_AXES, ['l', 'b']]
        : ['Equatorial', ICRS_AXES, ['RA', 'Dec']];
  }

  describe(place: Place): string {
    const [longitude, latitude] = toLonLat(fromIcrs(this.axes, place));
    return (this.polar ? [90 - latitude, longitude] : [longitude, latitude])
      .map((angle, i) => `${this.names[i]} ${degrees(angle)}`)
      .join('  ');
  }

  /** Two angles in degrees. Null for anything else. */
  parse(text: string): Place | null {
    const angles = text
      .replaceAll('−', '-')
      .split(/[\s,;°]+/)
      .filter(Boolean)
      .map(Number);
    const [longitude, latitude] = this.polar ? [angles[1], 90 - angles[0]] : angles;
    return angles.length === 2 && Math.abs(longitude) <= 360 && Math.abs(latitude) <= 90
      ? toIcrs(this.axes, fromLonLat<'instrument'>(longitude, latitude))
      : null;
  }

  gridText({ longitude, latitude = 0 }: { longitude?: number; latitude?: number }): string {
    const value = longitude ?? (this.polar ? 90 - latitude : latitude);
    const sign = longitude === undefined ? (this.polar ? 'θ ' : value > 0 ? '+' : '') : '';
    return `${sign}${String(Number(value.toFixed(2))).replace('-', '−')}°`;
  }
}

export const FRAME_NAMES = ['icrs', 'galactic', 'instrument'];
