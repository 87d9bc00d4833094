import { formatCsv } from '../../core/formats/csv-writer.ts';
import type { Entry } from './records.ts';

const PLAIN = [
  ...['id', 'savedAt', 'file', 'method', 'utc', 'ra', 'dec', 'theta', 'phi', 'area50', 'area90', 'radius90'],
  ...['t90', 't90Error', 'significance', 'flux', 'fluxError', 'index', 'indexError', 'peakKev', 'simulated', 'note'],
] as const satisfies (keyof Entry)[];

export function historyCsv(entries: Entry[]): string {
  return formatCsv(
    [...PLAIN, 'tags', 'windowStart', 'windowStop', 'model', 'warnings'],
    entries.map((entry) => [
      ...PLAIN.map((field) => entry[field]),
      entry.tags.join(', '),
      ...entry.window,
      entry.model?.name,
      entry.warnings.join(' '),
    ]),
  );
}
