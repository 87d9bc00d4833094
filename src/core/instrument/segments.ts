/** The readout segments, in the order of the event file's columns. */
export const SEGMENTS = ['front', 'rear', 'side', 'bgo'] as const;
export type Segment = (typeof SEGMENTS)[number];

export const [FRONT, REAR, SIDE, BGO] = [0, 1, 2, 3];

/** Bits of the mask that says which segments an event hit. */
export const [FRONT_BIT, REAR_BIT, SIDE_BIT, BGO_BIT] = [1, 2, 4, 8];
