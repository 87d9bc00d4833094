import { range } from '../math/arrays.ts';
import type { Rates } from './plots.ts';
import { formatCsv } from '../formats/csv-writer.ts';

/** Rates are in counts a second of live time, and empty in gaps. */
export function lightCurveCsv(
  { edges, exposure, total, bySensor, background }: Rates,
  sensorNames: readonly string[],
): string {
  const rates = [total, background, ...bySensor];
  const rounded = (value = NaN) => (Number.isNaN(value) ? null : Number(value.toPrecision(7)));
  return formatCsv(
    [
      'start (s)',
      'stop (s)',
      'live (s)',
      ...['total', 'background', ...sensorNames].map((name) => `${name} (counts/s)`),
    ],
    range(total.length).map((bin) => [
      edges[bin],
      edges[bin + 1],
      rounded(exposure[bin]),
      ...rates.map((rate) => rounded(rate?.[bin])),
    ]),
  );
}
