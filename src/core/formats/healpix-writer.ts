import { range } from '../math/arrays.ts';
import { orderOf, pixelAreaSr, type SkyMap } from '../sky/sky-map.ts';
import type { Cards } from './fits/header.ts';
import { encodeFits } from './fits/write.ts';

const COMMON = { PIXTYPE: 'HEALPIX', COORDSYS: 'C', CREATOR: 'Burstlab' };

/** The multi-order layout of the LVK sky maps, for a map in ICRS. */
export function encodeMultiOrderMap({ uniq, densityPerSr }: SkyMap, cards: Cards): Uint8Array[] {
  const tiles = range(uniq.length).sort((a, b) => uniq[a] - uniq[b]);
  return encodeFits([
    {
      name: 'SKYMAP',
      columns: [
        { name: 'UNIQ', type: 'K', values: tiles.map((tile) => uniq[tile]) },
        { name: 'PROBDENSITY', type: 'D', unit: 'sr-1', values: tiles.map((tile) => densityPerSr[tile]) },
      ],
      cards: {
        ...COMMON,
        ORDERING: 'NUNIQ',
        INDXSCHM: 'EXPLICIT',
        MOCORDER: orderOf(uniq[tiles[tiles.length - 1]]),
        ...cards,
      },
    },
  ]);
}

/** One probability for each nested pixel of an order, as healpy reads it. */
export function encodeFlatMap({ uniq, densityPerSr }: SkyMap, order: number, cards: Cards): Uint8Array[] {
  const probability = new Float64Array(12 * 4 ** order);
  uniq.forEach((tile, i) => {
    const covered = 4 ** (order - orderOf(tile));
    const first = Math.floor((tile - 4 * 4 ** orderOf(tile)) * covered);
    for (let pixel = first; pixel < first + Math.max(1, covered); pixel++) {
      probability[pixel] += densityPerSr[i] * pixelAreaSr(Math.max(order, orderOf(tile)));
    }
  });
  return encodeFits([
    {
      name: 'SKYMAP',
      columns: [{ name: 'PROB', type: 'D', unit: 'pix-1', values: probability }],
      cards: {
        ...COMMON,
        ORDERING: 'NESTED',
        NSIDE: 2 ** order,
        INDXSCHM: 'IMPLICIT',
        FIRSTPIX: 0,
        LASTPIX: probability.length - 1,
        ...cards,
      },
    },
  ]);
}
