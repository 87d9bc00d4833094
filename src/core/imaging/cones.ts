import { emptyCones, setCone, takeCones, type Cones } from '../events/cone-list.ts';
import { rowsWhere, type EventList } from '../events/event-list.ts';
import { comptonCosine } from '../instrument/kinematics.ts';
import { BGO, FRONT, REAR, SIDE } from '../instrument/segments.ts';
import { RAD_PER_DEG, type Vec3 } from '../sky/directions.ts';

/** Below this, most two-segment events are fluorescence and not scattering. */
export const COMPTON_MIN_KEV = 150;

export interface SegmentCones extends Cones {
  /** The event's row in its list. */
  row: Float64Array;
  /** 2 × (0 for front and rear, 1 for front and side, 2 for side and rear), plus 1 where the lower hit is taken as the first. */
  sequence: Uint16Array;
}

/**
 * Events in exactly two GAGG segments, above COMPTON_MIN_KEV, with no BGO hit. The hit nearer the sky is taken as the
 * first unless the kinematics forbid it. Events that neither order explains are dropped.
 */
export function selectCones({ time, channels }: EventList): SegmentCones {
  const [front, rear, side, bgo] = [FRONT, REAR, SIDE, BGO].map((segment) => channels[4 * segment]);
  const rows = rowsWhere(
    time.length,
    (i) =>
      Number(front[i] > 0) + Number(rear[i] > 0) + Number(side[i] > 0) === 2 &&
      bgo[i] === 0 &&
      front[i] + rear[i] + side[i] >= COMPTON_MIN_KEV,
  );
  const cones = { ...emptyCones(rows.length), row: Float64Array.from(rows), sequence: new Uint16Array(rows.length) };
  rows.forEach((i, n) => {
    const [upper, lower] = [4 * (front[i] > 0 ? FRONT : SIDE), 4 * (rear[i] > 0 ? REAR : SIDE)];
    const reversed = comptonCosine(channels[upper][i], channels[lower][i]) < -1;
    const [first, second] = reversed ? [lower, upper] : [upper, lower];
    const along = (k: number) => channels[first + k][i] - channels[second + k][i];
    setCone(cones, n, time[i], channels[first][i], channels[second][i], [along(1), along(2), along(3)]);
    cones.sequence[n] = 2 * (side[i] === 0 ? 0 : rear[i] === 0 ? 1 : 2) + Number(reversed);
  });
  return takeCones(
    cones,
    rowsWhere(rows.length, (n) => cones.cosine[n] >= -1 && cones.leverMm[n] > 0),
  );
}

/** The angular resolution measure: the angle from the axis to the source, less the Compton angle. */
export function armDeg({ axisX, axisY, axisZ, cosine }: Cones, row: number, [x, y, z]: Vec3): number {
  const geometric = Math.max(-1, Math.min(1, axisX[row] * x + axisY[row] * y + axisZ[row] * z));
  return (Math.acos(geometric) - Math.acos(cosine[row])) / RAD_PER_DEG;
}
