import type { MethodName } from '../core/localization/settings.ts';
import { sum } from '../core/math/arrays.ts';
import { mean } from '../core/math/statistics.ts';
import type { Ablation, Condition } from './protocol.ts';

/** Each is null where the method gives no such thing, or gave no position for this burst. */
export interface BurstScore {
  mse: number | null;
  ssim: number | null;
  centroidDeg: number | null;
  /** Of the position that Burstlab reports. */
  offsetDeg: number | null;
}

export type Metric = keyof BurstScore;

export const METRICS: Record<Metric, { title: string; scale: number; decimals: number }> = {
  mse: { title: 'MSE × 1,000', scale: 1000, decimals: 2 },
  ssim: { title: 'SSIM', scale: 1, decimals: 3 },
  centroidDeg: { title: 'Offset of the plain centroid (°)', scale: 1, decimals: 2 },
  offsetDeg: { title: "Offset of Burstlab's position (°)", scale: 1, decimals: 2 },
};

/** One method on one condition's test bursts. */
export interface Outcome extends Condition {
  method: MethodName;
  without: Ablation | null;
  /** For a network, one for each of its best seeds, the best first. For the other methods, one. */
  trials: { scores: BurstScore[]; epochs?: number; parameters?: number }[];
  /** What the first trial made of the first burst. */
  picture: number[] | null;
}

export function findOutcome(
  outcomes: Outcome[],
  method: MethodName,
  { durationS, background }: Condition,
  without: Ablation | null = null,
): Outcome | undefined {
  return outcomes.find(
    (each) =>
      each.method === method &&
      each.durationS === durationS &&
      each.background === background &&
      each.without === without,
  );
}

export function valuesOf(scores: BurstScore[], metric: Metric): number[] {
  return scores.flatMap((score) => score[metric] ?? []);
}

/** The mean of the trials' means, and their standard deviation if there are several. Null where there are no values. */
export function summarise(
  outcome: Outcome | undefined,
  metric: Metric,
): { mean: number; spread: number | null } | null {
  const trials = (outcome?.trials ?? []).map(({ scores }) => valuesOf(scores, metric));
  const means = trials.filter((values) => values.length > 0).map(mean);
  if (means.length === 0) return null;
  const centre = mean(means);
  const squares = sum(means.map((each) => (each - centre) ** 2));
  return { mean: centre, spread: means.length > 1 ? Math.sqrt(squares / (means.length - 1)) : null };
}
