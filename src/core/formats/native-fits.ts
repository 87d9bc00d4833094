import { InputError } from '../errors.ts';
import { CHANNEL_NAMES, emptyEvents, type EventList } from '../events/event-list.ts';
import type { Circumstances, Observation } from '../events/observation.ts';
import { fixedPointing } from '../sky/attitude.ts';
import { attitudeIn, attitudeTable } from './attitude-table.ts';
import { binaryTable, readColumns, type Column } from './fits/binary-table.ts';
import { findHdu, type Hdu } from './fits/hdus.ts';
import type { Cards } from './fits/header.ts';
import { encodeFits, type OutputColumn } from './fits/write.ts';
import { channelQuantity, checkEventCount, nativeObservation } from './native.ts';
import { gtiTable, measuredColumn, readClock, readGti, timeCards } from './ogip.ts';
import { pointingCards, readAxes, readEarth } from './pointing-cards.ts';

export function readNativeFits(hdus: Hdu[]): Observation {
  const hdu = findHdu(hdus, 'EVENTS');
  if (!hdu) throw new InputError('this FITS file has no EVENTS extension');
  const cards = { ...hdus[0].cards, ...hdu.cards };
  const table = binaryTable({ ...hdu, cards: { TIMEUNIT: cards.TIMEUNIT, ...hdu.cards } });
  checkEventCount(table.rowCount);
  const time = measuredColumn(table, 'TIME', 'time');
  const channels = CHANNEL_NAMES.map((name, c) => measuredColumn(table, name, channelQuantity(c)));
  const events = emptyEvents(table.rowCount);
  readColumns(table, [
    [time, events.time],
    ...channels.map((column, c): [Column, Float32Array] => [column, events.channels[c]]),
  ]);
  const axes = readAxes(cards);
  return nativeObservation('CC-Box FITS', events, {
    gti: readGti(hdus, cards),
    clock: readClock(cards),
    pointing: attitudeIn(hdus) ?? (axes && fixedPointing(axes)),
    earth: readEarth(cards),
    simulated: cards.SIMULATE === true,
  });
}

export function encodeNativeFits(
  events: EventList,
  circumstances: Circumstances,
  extra: Cards = {},
  more: OutputColumn[] = [],
): Uint8Array[] {
  const { gti, clock, pointing, earth, simulated } = circumstances;
  const moving = pointing !== null && pointing.time.length > 1;
  const columns: OutputColumn[] = [
    { name: 'TIME', type: 'D', unit: 's', values: events.time },
    ...events.channels.map((values, c): OutputColumn => {
      return { name: CHANNEL_NAMES[c], type: 'E', unit: channelQuantity(c) === 'energy' ? 'keV' : 'mm', values };
    }),
    ...more,
  ];
  const cards = {
    ...timeCards(clock, gti),
    HDUCLAS1: 'EVENTS',
    TELESCOP: 'INSPIRE',
    INSTRUME: 'CC-BOX',
    CREATOR: 'Burstlab',
    SIMULATE: simulated || undefined,
    ...pointingCards(moving ? undefined : pointing?.axes[0], earth),
    ...extra,
  };
  return encodeFits([
    { name: 'EVENTS', columns, cards },
    gtiTable(clock, gti),
    ...(moving ? [attitudeTable(pointing)] : []),
  ]);
}
