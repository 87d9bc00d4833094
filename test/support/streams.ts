import type { EventList } from '../../src/core/events/event-list.ts';
import type { Interval } from '../../src/core/events/intervals.ts';
import { streamOf } from '../../src/core/events/observation.ts';
import { linearSpace } from '../../src/core/math/arrays.ts';
import { Distribution } from '../../src/core/math/distribution.ts';
import { Random } from '../../src/core/math/random.ts';
import { exposeToBackground, exposeToSource, NADIR_EARTH } from '../../src/core/simulation/illumination.ts';
import { drawTimes } from '../../src/core/simulation/light-curves.ts';
import { fromAngles } from '../../src/core/sky/directions.ts';
import { channelStream, type ChannelStream } from '../../src/core/timing/light-curve.ts';
import { loadInstrument, loadTransport } from '../../src/main/analysis/instruments.ts';
import { resourcePath } from '../../src/main/paths.ts';

export const instrument = loadInstrument(resourcePath('instruments', 'ccbox.json'));
export const transport = loadTransport(instrument);

const POOL_S = 60;
const channelsOf = ({ events }: { events: EventList }) => channelStream(streamOf(events, [])).channel;
const background = channelsOf(exposeToBackground(transport, new Random('pool'), NADIR_EARTH, POOL_S));
const source = channelsOf(
  exposeToSource(
    transport,
    new Random('pool'),
    fromAngles({ thetaDeg: 20, phiDeg: 10 }),
    { kind: 'power-law', index: -1.9 },
    POOL_S,
  ),
);

/** Poisson counts with the CC-Box's spectra, drawn from a pool so that hours of them cost little. */
export function countStream(
  random: Random,
  live: Interval,
  drift: (time: number) => number,
  burst?: { profile: Distribution; fluence: number },
): ChannelStream {
  const quiet = new Float64Array(random.poisson((background.length / POOL_S) * (live[1] - live[0])));
  const bright = new Float64Array(random.poisson((source.length / POOL_S) * (burst?.fluence ?? 0)));
  drawTimes(random, Distribution.ofDensity(linearSpace(...live, 4001), drift), 0, quiet);
  if (burst) drawTimes(random, burst.profile, 0, bright);
  const time = new Float64Array(quiet.length + bright.length);
  const channel = new Uint8Array(time.length);
  for (let row = 0, i = 0, j = 0; row < time.length; row++) {
    const pool = j === bright.length || quiet[i] < bright[j] ? background : source;
    time[row] = pool === background ? quiet[i++] : bright[j++];
    channel[row] = pool[random.integer(pool.length)];
  }
  return { time, channel, gti: [live] };
}
