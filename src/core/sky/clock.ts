export const TIME_SCALES = ['TT', 'TAI', 'GPS', 'UTC', 'TDB'] as const;

/** What a file's TIME means: MJD = mjdRefDay + mjdRefFraction + (TIME + offsetS) / 86400, in `scale`. */
export interface Clock {
  scale: (typeof TIME_SCALES)[number];
  mjdRefDay: number;
  mjdRefFraction: number;
  offsetS: number;
}

const DAY_S = 86400;
const UNIX_EPOCH_MJD = 40587;

/** TDB is taken as TT: they differ by under 2 ms. */
const AHEAD_OF_TAI_S = { TT: 32.184, TDB: 32.184, TAI: 0, GPS: -19 };

/** The MJDs from which TAI - UTC was 11 s, 12 s, and so on to 37 s (IERS Bulletin C). */
const LEAP_MJDS = [
  41499, 41683, 42048, 42413, 42778, 43144, 43509, 43874, 44239, 44786, 45151, 45516, 46247, 47161, 47892, 48257, 48804,
  49169, 49534, 50083, 50630, 51179, 53736, 54832, 56109, 57204, 57754,
];

/** The UTC of a time on the file's axis, in ISO 8601 to the millisecond. A leap second reads 23:59:60. */
export function toUtc({ scale, mjdRefDay, mjdRefFraction, offsetS }: Clock, time: number): string {
  const aheadS = scale === 'UTC' ? -10 - LEAP_MJDS.filter((mjd) => mjd <= mjdRefDay).length : AHEAD_OF_TAI_S[scale];
  const taiMs =
    (mjdRefDay - UNIX_EPOCH_MJD) * DAY_S * 1000 + Math.round((mjdRefFraction * DAY_S + time + offsetS - aheadS) * 1000);
  const leapStartsMs = LEAP_MJDS.map((mjd, i) => ((mjd - UNIX_EPOCH_MJD) * DAY_S + 10 + i) * 1000);
  const begun = leapStartsMs.filter((start) => start <= taiMs).length;
  const text = new Date(taiMs - (10 + begun) * 1000).toISOString();
  return taiMs < leapStartsMs[begun - 1] + 1000 ? text.replace(':59.', ':60.') : text;
}
