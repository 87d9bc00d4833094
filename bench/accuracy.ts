import type { Score, summariseScores } from '../src/core/localization/scoring.ts';
import { commandLine } from '../test/support/cli.ts';
import { geant4Set, meanText, plot, printTable, type Places } from './support.ts';

type Row = ReturnType<typeof summariseScores> & { duration: number; failed: number; bursts: Score[] };

const BRIGHT_SETS = {
  10: ['test-10x', 'test-10x-3s', 'test-10x-100s'],
  100: ['test-100x', 'test-100x-10s', 'test-100x-30s', 'test-100x-100s'],
};

/** The likelihood method on Geant4 bursts: offsets in the paper's setting, and coverage with every default. */
export async function likelihood(places: Places): Promise<void> {
  const evaluate = async (set: string, options: string) =>
    (await commandLine().run('evaluate', geant4Set(places, set), ...options.split(' '), '--each', '--json'))
      .json as Row[];
  const standard = await evaluate('test', '--max-theta 30');
  printTable(
    ['duration', 'bursts', 'mean', 'median'],
    standard.map((row) => [row.duration, row.count, meanText(row.bursts), row.medianOffset]),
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
