import type { Cones } from '../../events/cone-list.ts';
import type { Circumstances } from '../../events/observation.ts';
import type { Cards } from '../fits/header.ts';
import { encodeFits, type OutputColumn } from '../fits/write.ts';
import { gtiTable, timeCards } from '../ogip.ts';

/** Compton events from a camera without the 16 channels. Their axes are in the instrument's frame. */
export function encodeCones(
  cones: Cones,
  { gti, clock }: Circumstances,
  extra: Cards,
  more: OutputColumn[],
): Uint8Array[] {
  const columns: OutputColumn[] = [
    { name: 'TIME', type: 'D', unit: 's', values: cones.time },
    { name: 'ENERGY', type: 'E', unit: 'keV', values: cones.energyKev },
    { name: 'COS_PHI', type: 'E', values: cones.cosine },
    { name: 'AXIS_X', type: 'E', values: cones.axisX },
    { name: 'AXIS_Y', type: 'E', values: cones.axisY },
    { name: 'AXIS_Z', type: 'E', values: cones.axisZ },
    { name: 'LEVER', type: 'E', unit: 'mm', values: cones.leverMm },
    ...more,
  ];
  const cards = { ...timeCards(clock, gti), HDUCLAS1: 'EVENTS', CREATOR: 'Burstlab', ...extra };
  return encodeFits([{ name: 'EVENTS', columns, cards }, gtiTable(clock, gti)]);
}
