import { ring2nest } from '@hscmap/healpix';
import { InputError } from '../errors.ts';
import { fromFlat, galacticToIcrs, tilingWith } from '../sky/map-algebra.ts';
import { MAX_ORDER, normalised, orderOf, pixelAreaSr, type SkyMap } from '../sky/sky-map.ts';
import type { ByteSource } from './byte-source.ts';
import { binaryTable, findColumn, readColumn, readColumns, type BinaryTable } from './fits/binary-table.ts';
import { readHdus } from './fits/hdus.ts';
import { numberCard, textCard } from './fits/header.ts';

export const MAX_NSIDE = 4096;

/** healpy marks an empty pixel with -1.6375e30. */
const UNSEEN = -1e30;

function checked(value: number): number {
  if (Number.isNaN(value) || value < UNSEEN) return 0;
  if (value < -1e-12 || value === Infinity)
    throw new InputError(`it has the value ${value}, so it is not a probability map`);
  return Math.max(0, value);
}

/** Tiles finer than MAX_ORDER are merged, and any sky that is left out gets no probability. */
function readMultiOrder(table: BinaryTable): SkyMap {
  const density = readColumn(table, 'PROBDENSITY');
  const probability = new Map<number, number>();
  readColumn(table, 'UNIQ').forEach((given, row) => {
    if (!(given >= 4 && given < 2 ** 62 && Number.isInteger(given)))
      throw new InputError(`UNIQ ${given} is not a HEALPix tile`);
    const order = Math.floor(Math.log2(given) / 2) - 1;
    const tile = Math.floor(given / 4 ** Math.max(0, order - MAX_ORDER));
    probability.set(tile, (probability.get(tile) ?? 0) + checked(density[row]) * pixelAreaSr(order));
  });
  const uniq = tilingWith(probability.keys());
  if (uniq.filter((tile) => probability.has(tile)).length < probability.size) throw new InputError('its tiles overlap');
  return normalised({
    uniq,
    densityPerSr: uniq.map((tile) => (probability.get(tile) ?? 0) / pixelAreaSr(orderOf(tile))),
  });
}

function readFlat(table: BinaryTable, ordering: string): SkyMap {
  if (ordering !== 'RING' && !ordering.startsWith('NEST'))
    throw new InputError(`its ORDERING is "${ordering}", not RING, NESTED or NUNIQ`);
  const pixelColumn = findColumn(table, 'PIXEL');
  const column =
    findColumn(table, 'PROB') ?? findColumn(table, 'PROBABILITY') ?? table.columns.find((each) => each !== pixelColumn);
  if (!column) throw new InputError('it has no column of probabilities');
  const count = table.rowCount * column.repeat;
  const nside = numberCard(table.hdu.cards, 'NSIDE') ?? Math.sqrt(count / 12);
  if (nside > MAX_NSIDE)
    throw new InputError(`its NSIDE is ${nside}, above the limit of ${MAX_NSIDE}; use a multi-order map`);
  if (!(nside >= 1 && Number.isInteger(Math.log2(nside))) || (!pixelColumn && count !== 12 * nside ** 2)) {
    throw new InputError(`its ${count} pixels are not a HEALPix map of NSIDE ${nside}`);
  }
  const values = new Float32Array(count);
  readColumns(table, [[column, values]]);
  const pixels = pixelColumn && readColumn(table, pixelColumn);
  const nested = new Float32Array(12 * nside ** 2);
  for (let i = 0; i < count; i++) {
    if (values[i] === 0) continue;
    const pixel = pixels ? pixels[i] : i;
    if (!(pixel >= 0 && pixel < nested.length && Number.isInteger(pixel)))
      throw new InputError(`PIXEL ${pixel} is not within NSIDE ${nside}`);
    nested[ordering === 'RING' ? ring2nest(nside, pixel) : pixel] = checked(values[i]);
  }
  return fromFlat(nested, Math.log2(nside));
}

/** A flat or multi-order probability map, in ICRS whatever its own frame. */
export function readSkyMap(source: ByteSource): SkyMap {
  const hdu = readHdus(source).find(
    ({ cards }) => cards.XTENSION === 'BINTABLE' && (cards.PIXTYPE ?? cards.ORDERING) !== undefined,
  );
  if (!hdu) throw new InputError('this FITS file has no HEALPix table');
  const [ordering, frame] = ['ORDERING', 'COORDSYS'].map((keyword) => textCard(hdu.cards, keyword).toUpperCase());
  if (!/^(C|Q|EQ|ICRS|FK5|G|$)/.test(frame))
    throw new InputError(`its COORDSYS is "${frame}"; only equatorial and Galactic maps are read`);
  const table = binaryTable(hdu);
  const map = ordering === 'NUNIQ' ? readMultiOrder(table) : readFlat(table, ordering);
  if (!map.densityPerSr.every(Number.isFinite)) throw new InputError('it holds no probability');
  return frame.startsWith('G') ? galacticToIcrs(map) : map;
}
