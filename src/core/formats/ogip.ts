import { InputError } from '../errors.ts';
import { span, type Interval } from '../events/intervals.ts';
import { TIME_SCALES, type Clock } from '../sky/clock.ts';
import { binaryTable, readColumn, scalarColumn, type BinaryTable, type Column } from './fits/binary-table.ts';
import { findHdu, type Hdu } from './fits/hdus.ts';
import { numberCard, textCard, type Cards } from './fits/header.ts';
import type { OutputTable } from './fits/write.ts';
import { unitFactor, type Quantity } from './units.ts';

/** The column, scaled so that it reads in Burstlab's units. */
export function measuredColumn(table: BinaryTable, name: string, quantity: Quantity): Column {
  const column = scalarColumn(table, name);
  const unit = column.unit || (quantity === 'time' ? textCard(table.hdu.cards, 'TIMEUNIT') : '');
  const factor = unit ? unitFactor(quantity, unit, name) : 1;
  return { ...column, scale: column.scale * factor, zero: column.zero * factor };
}

function timeZero(cards: Cards): number {
  return numberCard(cards, 'TIMEZERO') ?? (numberCard(cards, 'TIMEZERI') ?? 0) + (numberCard(cards, 'TIMEZERF') ?? 0);
}

/** Null where the header has no epoch, or a time scale that can't be converted. */
export function readClock(cards: Cards): Clock | null {
  const epoch = numberCard(cards, 'MJDREFI') ?? numberCard(cards, 'MJDREF');
  const scale = TIME_SCALES.find((name) => name === (textCard(cards, 'TIMESYS').toUpperCase() || 'UTC'));
  if (epoch === undefined || !scale) return null;
  const toMiddle = (0.5 - (numberCard(cards, 'TIMEPIXR') ?? 0.5)) * (numberCard(cards, 'TIMEDEL') ?? 0);
  return {
    scale,
    mjdRefDay: Math.floor(epoch),
    mjdRefFraction: (epoch % 1) + (cards.MJDREFI === undefined ? 0 : (numberCard(cards, 'MJDREFF') ?? 0)),
    offsetS: (timeZero(cards) + toMiddle) * unitFactor('time', textCard(cards, 'TIMEUNIT') || 's', 'TIMEUNIT'),
  };
}

/** The GTI extension on the events' own time axis, or null where there is none or it has no rows. */
export function readGti(hdus: Hdu[], eventCards: Cards): Interval[] | null {
  const hdu = findHdu(hdus, 'GTI', 'STDGTI');
  if (!hdu) return null;
  const table = binaryTable(hdu);
  const [start, stop] = ['START', 'STOP'].map((name) => readColumn(table, measuredColumn(table, name, 'time')));
  const shift = hdu.cards.TIMEZERO === undefined ? 0 : timeZero(hdu.cards) - timeZero(eventCards);
  const gti = Array.from(start, (from, row): Interval => {
    if (!(from <= stop[row])) throw new InputError(`GTI row ${row + 1} does not run forwards`);
    return [from + shift, stop[row] + shift];
  });
  return gti.length ? gti : null;
}

export function timeCards(clock: Clock | null, gti: Interval[]): Cards {
  const [TSTART, TSTOP] = span(gti);
  const epoch = clock && {
    TIMESYS: clock.scale,
    MJDREFI: clock.mjdRefDay,
    MJDREFF: clock.mjdRefFraction,
    TIMEZERO: clock.offsetS,
  };
  return { HDUCLASS: 'OGIP', TIMEUNIT: 's', ...epoch, TSTART, TSTOP };
}

export function gtiTable(clock: Clock | null, gti: Interval[]): OutputTable {
  return {
    name: 'GTI',
    columns: ['START', 'STOP'].map((name, end) => ({
      name,
      type: 'D',
      unit: 's',
      values: gti.map((each) => each[end]),
    })),
    cards: { ...timeCards(clock, gti), HDUCLAS1: 'GTI' },
  };
}
