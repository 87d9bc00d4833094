import { z } from 'zod';
import { parseTextFile } from '../core/formats/byte-source.ts';
import { SEGMENTS } from '../core/instrument/segments.ts';
import { NETWORK_NAMES, type NetworkName } from '../core/localization/settings.ts';
import { range } from '../core/math/arrays.ts';
import { parseJson } from '../core/validation.ts';

const count = z.int().positive();

/** Each default is the paper's, or what docs/study.md says was chosen where the paper is silent. */
const protocolSchema = z
  .strictObject({
    size: count.multipleOf(32).default(256),
    durations: z.array(z.number().positive()).min(1).default([1, 3, 10, 30, 100]),
    ablationDurations: z.array(z.number().positive()).default([30, 100]),
    /** Whether to repeat the comparison with no background. */
    withoutBackground: z.boolean().default(true),
    flux: z.number().positive().default(1),
    trainingRuns: count.min(16).default(640),
    validationRuns: count.default(160),
    testRuns: count.default(200),
    seeds: count.default(10),
    bestSeeds: count.default(5),
    warmUpEpochs: z.int().min(0).default(50),
    patience: count.default(30),
    mostEpochs: count.default(1000),
    /** A network sees at most this many events for each second of a burst, and at most `mostEvents` in all. */
    eventsPerSecond: count.default(1600),
    mostEvents: count.default(1_000_000),
  })
  .refine(({ seeds, bestSeeds }) => bestSeeds <= seeds, { path: ['bestSeeds'], error: 'it is more than seeds' })
  .refine(({ durations, ablationDurations }) => ablationDurations.every((each) => durations.includes(each)), {
    path: ['ablationDurations'],
    error: 'each must be among the durations',
  });

export type Protocol = z.infer<typeof protocolSchema>;

const PROTOCOLS: Partial<Record<string, Partial<Protocol>>> = {
  paper: {},
  reduced: { size: 32, seeds: 3, bestSeeds: 2, warmUpEpochs: 3, patience: 3, mostEpochs: 10, mostEvents: 1024 },
  'full-size': { durations: [30, 100], ablationDurations: [], withoutBackground: false, seeds: 1, bestSeeds: 1 },
};

export function readProtocol(nameOrFile: string): Protocol {
  const named = PROTOCOLS[nameOrFile];
  return named ? protocolSchema.parse(named) : parseTextFile(nameOrFile, (text) => parseJson(protocolSchema, text));
}

/** The paper's bursts lie within this angle of the boresight. */
export const MAX_THETA_DEG = 30;

export const ABLATIONS = [...SEGMENTS, 'pinhole', 'compton'] as const;
export type Ablation = (typeof ABLATIONS)[number];

/** The bursts of one duration, with or without the background. */
export interface Condition {
  durationS: number;
  background: boolean;
}

export interface Experiment extends Condition {
  method: NetworkName;
  without: Ablation | null;
}

export function conditionsOf({ durations, withoutBackground }: Protocol): Condition[] {
  return (withoutBackground ? [true, false] : [true]).flatMap((background) =>
    durations.map((durationS) => ({ durationS, background })),
  );
}

export function ablationsOf(
  { ablationDurations }: Protocol,
  { durationS, background }: Condition,
): readonly Ablation[] {
  return background && ablationDurations.includes(durationS) ? ABLATIONS : [];
}

export function experimentsOf(protocol: Protocol, condition: Condition): Experiment[] {
  return [
    ...NETWORK_NAMES.map((method) => ({ ...condition, method, without: null })),
    ...ablationsOf(protocol, condition).map((without) => ({ ...condition, method: 'comptonunet' as const, without })),
  ];
}

export function conditionName({ durationS, background }: Condition): string {
  return `${durationS}s${background ? '' : '-clean'}`;
}

/** One model for each seed. */
export function modelNames({ seeds }: Protocol, experiment: Experiment): string[] {
  const { method, without } = experiment;
  return range(seeds).map(
    (seed) => `${method}-${conditionName(experiment)}${without ? `-no-${without}` : ''}-seed${seed}`,
  );
}
