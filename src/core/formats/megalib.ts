import { InputError } from '../errors.ts';
import type { Observation } from '../events/observation.ts';
import type { Instrument } from '../instrument/instrument.ts';
import { comptonCosine, ELECTRON_REST_KEV } from '../instrument/kinematics.ts';
import { axesFrom, GALACTIC_AXES, toIcrs, type Axes, type Pointing } from '../sky/attitude.ts';
import { fromLonLat } from '../sky/directions.ts';
import { ComptonEvents } from './compton-events.ts';
import { hitListObservation } from './hit-list.ts';
import { eachRecord, numbersAfter, parseNumbers, required, type MegalibRecord } from './megalib-records.ts';

const MM_PER_CM = 10;

function addReconstructed(events: ComptonEvents, record: MegalibRecord, type: string, time: number): void {
  if (type !== 'CO') {
    const [electron, positron] = ['PE', 'PP'].map((keyword) => numbersAfter(record, keyword, 1)?.[0] ?? 0);
    events.addOther(time, electron + positron);
    return;
  }
  // The scattered photon's energy comes first, and the electron's second.
  const [photonKev, photonError, electronKev, electronError] = required(record, 'CE', 4);
  const at = required(record, 'CD', 12).map((cm) => cm * MM_PER_CM);
  const lever = [at[0] - at[6], at[1] - at[7], at[2] - at[8]] as const;
  const [total, sine] = [
    photonKev + electronKev,
    Math.sqrt(Math.max(0.01, 1 - comptonCosine(electronKev, photonKev) ** 2)),
  ];
  const fromEnergy =
    (ELECTRON_REST_KEV / sine) * Math.hypot(electronError / total ** 2, photonError * (photonKev ** -2 - total ** -2));
  const fromPosition = Math.hypot(...at.slice(3, 6), ...at.slice(9, 12)) / Math.sqrt(3) / Math.hypot(...lever);
  events.addCompton(time, electronKev, photonKev, lever, Math.hypot(fromEnergy, fromPosition));
}

/** GX and GZ are in Galactic coordinates. */
function axesOf(record: MegalibRecord): Axes | null {
  const [x, z] = ['GX', 'GZ'].map((keyword) => numbersAfter(record, keyword, 2));
  const icrs = ([longitude, latitude]: number[]) => toIcrs(GALACTIC_AXES, fromLonLat<'galactic'>(longitude, latitude));
  return x && z && axesFrom(icrs(x), icrs(z));
}

/** Reads .tra files of reconstructed events, and .sim and .evta files of hits. */
export function readMegalib(path: string, text: string, instrument: () => Instrument): Observation {
  const events = new ComptonEvents();
  const hits = {
    x: [] as number[],
    y: [] as number[],
    z: [] as number[],
    energy: [] as number[],
    time: [] as number[],
    event: [] as number[],
  };
  const attitudes = new Map<number, Axes>();
  const warnings: string[] = [];
  let [records, simulated] = [0, false];

  const add = (record: MegalibRecord) => {
    const [time] = required(record, 'TI', 1);
    const axes = axesOf(record);
    const type = record.lines.find(([keyword]) => keyword === 'ET')?.[1].trim();
    const hitLines = record.lines.filter(([keyword]) => keyword === 'HT' || keyword === 'HTsim');
    const found = type ? [] : hitLines.map(([keyword, rest]) => parseNumbers(record, keyword, rest.split(';'), 5));
    if (type) addReconstructed(events, record, type, time);
    for (const [, x, y, z, energy] of found) {
      const row = { x: x * MM_PER_CM, y: y * MM_PER_CM, z: z * MM_PER_CM, energy, time, event: records };
      for (const name of Object.keys(row) as (keyof typeof row)[]) hits[name].push(row[name]);
    }
    simulated ||= hitLines.at(0)?.[0] === 'HTsim';
    if (axes) attitudes.set(time, axes);
    records++;
  };
  eachRecord(path, text, (record) => {
    try {
      add(record);
    } catch (error) {
      if (!record.last || !(error instanceof InputError)) throw error;
      warnings.push('The last event is cut off, and is left out.');
    }
  });

  const time = [...attitudes.keys()].sort((a, b) => a - b);
  const pointing: Pointing | null = time.length
    ? { time, axes: time.map((each) => attitudes.get(each) as Axes) }
    : null;
  if (hits.x.length === 0) return events.observation('MEGAlib .tra', { pointing, warnings });
  const observation = hitListObservation('MEGAlib hit list', hits, instrument(), { pointing, simulated });
  return { ...observation, warnings: [...warnings, ...observation.warnings] };
}
