import { maximum, range } from '../math/arrays.ts';
import { normalisedExp } from '../math/statistics.ts';
import type { Direction, Frame } from './directions.ts';
import { orderOf, pixelAreaSr, tileCentre, uniqOf, type SkyMap } from './sky-map.ts';

const FIRST_ORDER = 3;
const FINEST_ORDER = 12;

/** The sharp term's features span a few degrees, so no mode can hide between tiles of this order, 1.8° wide. */
const SURVEY_ORDER = 5;

/** Sky whose broad term is this far below the best can't be rescued by the sharp term. */
const HOPELESS = 14;

const SPLIT_EACH_ROUND = 128;

/** Refinement ends when no tile holds more probability than this. */
const HEAVIEST_TILE = 0.004;

/** A log posterior in three parts, so that the cheap ones can rule out sky before the dear one is asked. */
export interface SkyDensity<F extends Frame> {
  /** The share of a tile of this width that the source may lie in. */
  allowed(toward: Direction<F>, widthRad: number): number;
  broad(toward: Direction<F>): number;
  sharp(toward: Direction<F>): number;
  /** Whether the sharp term can differ from 0 near this direction. */
  hasDetail(toward: Direction<F>): boolean;
}

interface Tile<F extends Frame> {
  uniq: number;
  centre: Direction<F>;
  /** -Infinity where neither the tile nor its rim is allowed. */
  broad: number;
  logMass: number;
}

/** Evaluates a posterior on tiles that are split wherever it is high, which keeps every mode. Null if no sky is allowed. */
export function adaptiveMap<F extends Frame>(density: SkyDensity<F>): SkyMap | null {
  const surveyed = (uniq: number): Tile<F> => {
    const centre = tileCentre<F>(uniq);
    const reachable = density.allowed(centre, 2 * Math.sqrt(pixelAreaSr(orderOf(uniq)))) > 0;
    return { uniq, centre, broad: reachable ? density.broad(centre) : -Infinity, logMass: NaN };
  };
  const split = (tiles: Tile<F>[], chosen: Set<Tile<F>>) =>
    tiles.flatMap((tile) => (chosen.has(tile) ? range(4).map((child) => surveyed(4 * tile.uniq + child)) : tile));

  let tiles = range(12 * 4 ** FIRST_ORDER).map((pixel) => surveyed(uniqOf(FIRST_ORDER, pixel)));
  for (let order = FIRST_ORDER; order < SURVEY_ORDER; order++) {
    const ranked = tiles.filter(({ broad }) => broad > -Infinity).sort((a, b) => b.broad - a.broad);
    const hopeful = (tile: Tile<F>) =>
      tile.broad > ranked[0].broad - HOPELESS && (order === FIRST_ORDER || density.hasDetail(tile.centre));
    tiles = split(tiles, new Set(ranked.filter((tile, rank) => rank < SPLIT_EACH_ROUND / 2 || hopeful(tile))));
  }

  // A very narrow broad term is missed by every tile's centre, so the best few count however far below it they are.
  const broads = Float64Array.from(tiles, ({ broad }) => broad)
    .sort()
    .reverse();
  const floor = Math.min(broads[0] - 2 * HOPELESS, broads[SPLIT_EACH_ROUND]);
  for (let round = 0; ; round++) {
    for (const tile of tiles.filter(({ logMass }) => Number.isNaN(logMass))) {
      const areaSr = pixelAreaSr(orderOf(tile.uniq));
      const share = tile.broad > -Infinity ? density.allowed(tile.centre, Math.sqrt(areaSr)) : 0;
      const detailed = share > 0 && (round > 0 || tile.broad > floor);
      tile.logMass = Math.log(share * areaSr) + tile.broad + (detailed ? density.sharp(tile.centre) : 0);
    }
    const ranked = tiles.filter(({ logMass }) => logMass > -Infinity).sort((a, b) => b.logMass - a.logMass);
    if (ranked.length === 0) return null;
    const probabilities = normalisedExp(tiles.map(({ logMass }) => logMass));
    if (round >= 2 && (maximum(probabilities) < HEAVIEST_TILE || orderOf(ranked[0].uniq) === FINEST_ORDER)) {
      const uniq = Float64Array.from(tiles, (tile) => tile.uniq);
      return { uniq, densityPerSr: probabilities.map((probability, i) => probability / pixelAreaSr(orderOf(uniq[i]))) };
    }
    tiles = split(tiles, new Set(ranked.slice(0, SPLIT_EACH_ROUND).filter(({ uniq }) => orderOf(uniq) < FINEST_ORDER)));
  }
}
