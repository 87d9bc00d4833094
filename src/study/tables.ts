import { PAPER_RANGES } from '../core/catalog/comparison.ts';
import { METHODS } from '../core/localization/methods/index.ts';
import { METHOD_NAMES, NETWORK_NAMES } from '../core/localization/settings.ts';
import { mean, quantile } from '../core/math/statistics.ts';
import { findOutcome, METRICS, summarise, valuesOf, type Metric, type Outcome } from './outcomes.ts';
import { ABLATIONS, type Protocol } from './protocol.ts';

type Row = [label: string, ...cells: (string | null)[]];

/** What the paper's text gives for a flux of 1, by duration. Its plots give no numbers. */
const PAPER_OFFSETS: Record<string, Partial<Record<number, string>>> = {
  ComptonUNet: { 30: '7.5', 100: '2.2' },
  'back-projection': { 1: '20.7', 3: '19.7', 10: '16.3', 30: '14.8', 100: '13.9' },
};
const PAPER_QUARTILES: Partial<Record<number, string>> = { 30: '3.08–9.03', 100: '1.02–2.32' };

/** Rows with nothing in them are left out. */
function table(title: string, durations: number[], rows: Row[]): string {
  const header = [title, ...durations.map((duration) => `${duration} s`)];
  const filled = rows.filter(([, ...cells]) => cells.some(Boolean));
  return [header, header.map(() => '---'), ...filled]
    .map((row) => `| ${row.map((cell) => cell ?? '').join(' | ')} |`)
    .join('\n');
}

function cell(outcome: Outcome | undefined, metric: Metric): string | null {
  const summary = summarise(outcome, metric);
  if (!outcome || !summary) return outcome && metric === 'offsetDeg' ? 'no position' : null;
  const text = (value: number) => (value * METRICS[metric].scale).toFixed(METRICS[metric].decimals);
  const answered = Math.min(...outcome.trials.map(({ scores }) => valuesOf(scores, metric).length));
  const spread = summary.spread === null ? '' : ` ± ${text(summary.spread)}`;
  return `${text(summary.mean)}${spread}${answered < outcome.trials[0].scores.length ? ` (${answered})` : ''}`;
}

function eachMetric(make: (metric: Metric) => string): string {
  return (Object.keys(METRICS) as Metric[]).map(make).join('\n\n');
}

export function durationTables({ durations }: Protocol, outcomes: Outcome[], background: boolean): string {
  return eachMetric((metric) =>
    table(METRICS[metric].title, durations, [
      ...METHOD_NAMES.map((method): Row => [
        METHODS[method].label,
        ...durations.map((durationS) => cell(findOutcome(outcomes, method, { durationS, background }), metric)),
      ]),
      ...Object.entries(background && metric === 'centroidDeg' ? PAPER_OFFSETS : {}).map(([label, offsets]): Row => [
        `_the paper's ${label}_`,
        ...durations.map((each) => offsets[each] ?? null),
      ]),
    ]),
  );
}

export function ablationTables({ ablationDurations: durations }: Protocol, outcomes: Outcome[]): string {
  return eachMetric((metric) =>
    table(
      METRICS[metric].title,
      durations,
      (['comptonunet', 'likelihood'] as const).flatMap((method) =>
        [null, ...ABLATIONS].map((without): Row => [
          `${METHODS[method].label}, ${without ? `no ${without}` : 'all inputs'}`,
          ...durations.map((durationS) =>
            cell(findOutcome(outcomes, method, { durationS, background: true }, without), metric),
          ),
        ]),
      ),
    ),
  );
}

export function quartileTable(outcomes: Outcome[]): string {
  const text = (low: number, high: number) => `${low.toFixed(2)}–${high.toFixed(2)}`;
  const ours = (label: string, method: 'comptonunet' | 'likelihood', metric: Metric): Row => [
    label,
    ...PAPER_RANGES.map(({ t90 }) => {
      const best = findOutcome(outcomes, method, { durationS: t90, background: true })?.trials[0];
      const values = valuesOf(best?.scores ?? [], metric);
      return values.length ? text(quantile(values, 0.25), quantile(values, 0.75)) : null;
    }),
  ];
  return table(
    'Inter-quartile range (°)',
    PAPER_RANGES.map(({ t90 }) => t90),
    [
      ['BATSE 4B, error radius', ...PAPER_RANGES.map(({ q25, q75 }) => text(q25, q75))],
      ["_the paper's ComptonUNet_", ...PAPER_RANGES.map(({ t90 }) => PAPER_QUARTILES[t90] ?? null)],
      ours('ComptonUNet, plain centroid', 'comptonunet', 'centroidDeg'),
      ours("ComptonUNet, Burstlab's position", 'comptonunet', 'offsetDeg'),
      ours('Likelihood', 'likelihood', 'offsetDeg'),
    ],
  );
}

export function trainingTable({ durations }: Protocol, outcomes: Outcome[]): string {
  const rows = NETWORK_NAMES.map((method): Row => {
    const all = durations.map(
      (durationS) => findOutcome(outcomes, method, { durationS, background: true })?.trials ?? [],
    );
    return [
      `${METHODS[method].label}, ${String(all[0][0].parameters?.toLocaleString('en'))} parameters`,
      ...all.map((trials) => mean(trials.map(({ epochs }) => Number(epochs))).toFixed(0)),
    ];
  });
  return table('Epochs until stopping', durations, rows);
}
