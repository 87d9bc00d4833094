import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Score, summariseScores } from '../src/core/localization/scoring.ts';
import { mean } from '../src/core/math/statistics.ts';
import { listModels } from '../src/main/analysis/models.ts';
import { ROOT } from '../src/main/paths.ts';
import { commandLine } from '../test/support/cli.ts';
import { plot, printTable, type Places } from './support.ts';

type Row = ReturnType<typeof summariseScores> & { duration: number; failed: number; bursts: Score[] };

const BRIGHT_SETS = {
  10: ['test-10x', 'test-10x-3s', 'test-10x-100s'],
  100: ['test-100x', 'test-100x-10s', 'test-100x-30s', 'test-100x-100s'],
};

function evaluator({ geant4, data }: Places) {
  execFileSync(join(ROOT, 'bench', 'geant4', 'make-sets.sh'), [geant4, data], { stdio: 'inherit' });
  return async (set: string, options: string) =>
    (await commandLine().run('evaluate', join(data, set), ...options.split(' '), '--each', '--json')).json as Row[];
}

function meanText({ bursts, meanOffset, count }: Row): string {
  const variance = mean(bursts.map(({ offsetDeg }) => (offsetDeg - Number(meanOffset)) ** 2));
  return `${Number(meanOffset).toFixed(2)} ± ${Math.sqrt(variance / count).toFixed(2)}`;
}

/** The likelihood method on Geant4 bursts: offsets in the paper's setting, and coverage with every default. */
export async function likelihood(places: Places): Promise<void> {
  const evaluate = evaluator(places);
  const standard = await evaluate('test', '--max-theta 30');
  printTable(
    ['duration', 'bursts', 'mean', 'median'],
    standard.map((row) => [row.duration, row.count, meanText(row), row.medianOffset]),
  );

  const cases: [string, string][] = [
    ['flux 1', 'test'],
    ...Object.entries(BRIGHT_SETS).flatMap(([flux, sets]) =>
      sets.map((set): [string, string] => [`flux ${flux}`, set]),
    ),
    ['30° to 90°', 'test-off'],
    ['other nature', 'test-mismatch'],
  ];
  const rows: [string, Row][] = [];
  for (const [name, set] of cases)
    rows.push(...(await evaluate(set, '--find-window')).map((row): [string, Row] => [name, row]));
  printTable(
    ['bursts', 'duration', 'found', 'failed', 'median offset', 'median 90 % area', 'in 50 %', 'in 90 %'],
    rows.map(([name, row]) => [
      name,
      row.duration,
      row.count,
      row.failed,
      row.medianOffset,
      row.medianArea90,
      row.coverage50,
      row.coverage90,
    ]),
  );
  plot(
    'coverage',
    rows.map(([name, { duration, bursts }]) => ({ name, duration, levels: bursts.map(({ level }) => level) })),
  );
}

/** ComptonUNet and the back-projections. It also writes each shipped model's accuracy on its card. */
export async function networks(places: Places): Promise<void> {
  const evaluate = evaluator(places);
  const rows: [string, Row][] = [];
  for (const [options, durations] of [
    ['--method comptonunet --max-theta 30', '1 3 10 30 100'],
    ['--method comptonunet --find-window', '100'],
    ['--method bp-pinhole --max-theta 30', '30 100'],
    ['--method bp-compton --max-theta 30', '30 100'],
  ]) {
    rows.push(
      ...(await evaluate('test', `${options} --durations ${durations}`)).map((row): [string, Row] => [options, row]),
    );
  }
  rows.push(
    ...(await evaluate('test-off', '--method comptonunet --find-window')).map((row): [string, Row] => [
      'comptonunet, 30° to 90°',
      row,
    ]),
  );
  for (const { name, flux, durationS, path } of listModels().filter(({ shipped }) => shipped)) {
    const [row] = await evaluate(
      flux === 1 ? 'test' : `test-${flux}x`,
      `--method comptonunet --model ${name} --max-theta 30 --durations ${durationS}`,
    );
    const [meanOffsetDeg, medianOffsetDeg] = [row.meanOffset, row.medianOffset].map((offset) =>
      Number(offset?.toPrecision(3)),
    );
    const card = path.replace(/onnx$/, 'json');
    const measured = { meanOffsetDeg, medianOffsetDeg, on: `${row.count} simulated (Geant4) bursts` };
    writeFileSync(
      card,
      `${JSON.stringify({ ...(JSON.parse(readFileSync(card, 'utf8')) as object), measured }, null, 2)}\n`,
    );
    rows.push([name, row]);
  }
  printTable(
    ['', 'duration', 'bursts', 'refused', 'mean', 'median'],
    rows.map(([name, row]) => [name, row.duration, row.count, row.failed, meanText(row), row.medianOffset]),
  );
}
