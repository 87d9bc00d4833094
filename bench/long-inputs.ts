import { createReadStream, createWriteStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { CHANNEL_NAMES } from '../src/core/events/event-list.ts';
import { span, width } from '../src/core/events/intervals.ts';
import type { Observation } from '../src/core/events/observation.ts';
import { parseFile } from '../src/core/formats/byte-source.ts';
import { readHdus } from '../src/core/formats/fits/hdus.ts';
import { padded } from '../src/core/formats/fits/header.ts';
import { encodeNativeFits, readNativeFits } from '../src/core/formats/native-fits.ts';
import { scratch } from '../test/support/folders.ts';

/** Simulation options for a 30 s burst amid 7 million events, and amid a tenth of that. */
export const ORBIT = '--flux 2 --margin 2850';
export const TENTH_OF_AN_ORBIT = '--flux 2 --margin 271.5';

const ORBITS_IN_A_DAY = 15;
const ROW_BYTES = 72;
const ROWS_AT_ONCE = 10_000;

/** A seed that nothing was tuned to. */
export function freshSeed(): number {
  const seed = 1 + Math.floor(1e9 * Math.random());
  console.log(`\nSeed ${seed}`);
  return seed;
}

export function readFits(file: string): Observation {
  return parseFile(file, (source) => readNativeFits(readHdus(source)));
}

function* csvPieces({ events }: Observation): Generator<string> {
  if (!events) return;
  yield `TIME,${CHANNEL_NAMES.join(',')}\n`;
  for (let first = 0; first < events.time.length; first += ROWS_AT_ONCE) {
    const rows = Array.from(events.time.subarray(first, first + ROWS_AT_ONCE), (time, i) =>
      events.channels.reduce((row, values) => `${row},${Math.round(1000 * values[first + i]) / 1000}`, time.toFixed(6)),
    );
    yield `${rows.join('\n')}\n`;
  }
}

/** One orbit after another, each with the same events. */
function* dayPieces(orbit: Observation): Generator<Uint8Array> {
  if (!orbit.events) return;
  const { time } = orbit.events;
  const [start, seconds] = [span(orbit.gti)[0], width(span(orbit.gti))];
  const [primary, header, rows, ...rest] = encodeNativeFits(
    orbit.events,
    { ...orbit, gti: [[start, start + ORBITS_IN_A_DAY * seconds]] },
    { NAXIS2: ORBITS_IN_A_DAY * time.length },
  );
  yield* [primary, header];
  const view = new DataView(rows.buffer);
  for (let turn = 0; turn < ORBITS_IN_A_DAY; turn++) {
    for (let row = 0; row < time.length; row++) view.setFloat64(row * ROW_BYTES, time[row] + turn * seconds);
    yield rows.subarray(0, time.length * ROW_BYTES);
  }
  const bytes = ORBITS_IN_A_DAY * time.length * ROW_BYTES;
  yield* [new Uint8Array(padded(bytes) - bytes), ...rest];
}

/** An orbit in its other forms, and a day of such orbits. They take 8 GB. */
export async function formsOf(orbit: string) {
  const folder = scratch();
  const [gzipped, csv, day] = ['orbit.fits.gz', 'orbit.csv', 'day.fits'].map((name) => join(folder, name));
  const observation = readFits(orbit);
  await Promise.all([
    pipeline(
      createReadStream(orbit, { highWaterMark: 2 ** 26 }),
      createGzip({ level: 1, chunkSize: 2 ** 24 }),
      createWriteStream(gzipped),
    ),
    writeFile(csv, csvPieces(observation)),
    writeFile(day, dayPieces(observation), { flush: true }),
  ]);
  return { gzipped, csv, day };
}
