import { Body, GeoVector } from 'astronomy-engine';
import { direction, fromLonLat } from '../../core/sky/directions.ts';
import type { Place } from './camera.ts';

export interface Marker {
  place: Place;
  name: string;
}

/** Persistent or recurrent sources that are bright above 30 keV, with their J2000 positions. */
export const BRIGHT_SOURCES: Marker[] = (
  [
    ['Crab', 83.63, 22.01],
    ['Vela X-1', 135.53, -40.55],
    ['NGC 4151', 182.64, 39.41],
    ['3C 273', 187.28, 2.05],
    ['Cen A', 201.37, -43.02],
    ['Sco X-1', 244.98, -15.64],
    ['Her X-1', 254.46, 35.34],
    ['GX 339−4', 255.71, -48.79],
    ['1E 1740.7−2942', 265.98, -29.75],
    ['GRS 1915+105', 288.8, 10.95],
    ['Cyg X-1', 299.59, 35.2],
    ['Cyg X-3', 308.11, 40.96],
  ] as const
).map(([name, ra, dec]) => ({ name, place: fromLonLat(ra, dec) }));

/** As seen from the Earth's centre; from a low orbit the Moon can be a degree away. */
export function sunAndMoon(utc: string): Marker[] {
  return [Body.Sun, Body.Moon].map((body) => {
    const { x, y, z } = GeoVector(body, new Date(utc.replace(':60.', ':59.')), false);
    return { name: body, place: direction([x, y, z]) };
  });
}
