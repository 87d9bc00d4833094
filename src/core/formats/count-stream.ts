import { takeColumn } from '../events/event-list.ts';
import { goodTimes } from '../events/good-times.ts';
import type { Interval } from '../events/intervals.ts';
import type { CountStream } from '../events/observation.ts';

type Rows = Pick<CountStream, 'time' | 'energyKev' | 'sensors'>;

/** Puts counts that a reader found in time order and within the GTIs. */
export function orderedStream(
  found: Rows,
  sensorNames: string[],
  statedGti: Interval[] | null,
): { stream: CountStream; warnings: string[] } {
  const { gti, rows, warnings } = goodTimes(found.time, statedGti);
  const kept = rows
    ? {
        time: takeColumn(found.time, rows),
        energyKev: takeColumn(found.energyKev, rows),
        sensors: takeColumn(found.sensors, rows),
      }
    : found;
  return { stream: { ...kept, sensorNames, shieldMask: 0, gti }, warnings };
}
