import { dirname, join } from 'node:path';
import { parseTextFile } from '../../src/core/formats/byte-source.ts';
import { parseTruth } from '../../src/core/formats/truth-table.ts';
import { fromAngles, fromLonLat, separationDeg } from '../../src/core/sky/directions.ts';

export const truthOf = (file: string) => parseTextFile(join(dirname(file), 'truth.csv'), parseTruth)[0];

export const offset = (a: { theta: number; phi: number }, b: { theta: number; phi: number }) =>
  separationDeg(fromAngles({ thetaDeg: a.theta, phiDeg: a.phi }), fromAngles({ thetaDeg: b.theta, phiDeg: b.phi }));

export const skyOffset = (a: { ra: number | null; dec: number | null }, b: { ra: number | null; dec: number | null }) =>
  separationDeg(fromLonLat(a.ra ?? NaN, a.dec ?? NaN), fromLonLat(b.ra ?? NaN, b.dec ?? NaN));
