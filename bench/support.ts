import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { Score } from '../src/core/localization/scoring.ts';
import { mean, median } from '../src/core/math/statistics.ts';
import { ROOT } from '../src/main/paths.ts';

export interface Places {
  /** The `run` script of the Geant4 reference simulation. */
  geant4: string;
  /** Where the Geant4 files are kept between runs. */
  data: string;
}

/** The folder of a set of test bursts, which is made if it is missing. */
export function geant4Set({ geant4, data }: Places, name: string): string {
  execFileSync(join(ROOT, 'bench', 'geant4', 'make-set.sh'), [geant4, data, name], { stdio: 'inherit' });
  return join(data, name);
}

/** The mean offset and its standard error. */
export function meanText(scores: Score[]): string {
  const offsets = scores.map(({ offsetDeg }) => offsetDeg);
  const variance = mean(offsets.map((offset) => offset ** 2)) - mean(offsets) ** 2;
  return `${mean(offsets).toFixed(2)} ± ${Math.sqrt(variance / offsets.length).toFixed(2)}`;
}

export function python(script: string, args: string[], input = ''): string {
  const options = { input, encoding: 'utf8', stdio: ['pipe', 'pipe', 'inherit'] } satisfies Parameters<
    typeof execFileSync
  >[2];
  return execFileSync(process.env.BURSTLAB_PYTHON ?? 'python', [join(ROOT, 'bench', script), ...args], options);
}

export function plot(kind: string, data: unknown): void {
  python('plots.py', [kind, join(ROOT, 'docs', 'figures', `${kind}.png`)], JSON.stringify(data));
}

/** The median time of some runs after one to warm up, in ms. */
export async function timeMs(work: () => unknown, runs = 5): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run <= runs; run++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return median(times.slice(1));
}

export function printTable(header: string[], rows: (string | number | null)[][]): void {
  const cell = (value: string | number | null) =>
    typeof value === 'number' ? String(Number(value.toPrecision(3))) : (value ?? '–');
  console.log(
    ['', ...[header, header.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`)].join('\n'),
  );
}
