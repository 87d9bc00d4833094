import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../core/errors.ts';
import { parseTextFile } from '../core/formats/byte-source.ts';
import { parseTruth, type TruthRow } from '../core/formats/truth-table.ts';
import { burstsLike } from '../core/localization/scoring.ts';
import { loadInstrument } from '../main/analysis/instruments.ts';
import { sourceSchema, type Source } from '../main/analysis/source.ts';
import { ROOT } from '../main/paths.ts';
import { digest } from './kept.ts';
import { MAX_THETA_DEG, type Condition, type Protocol } from './protocol.ts';
import { runProgram } from './programs.ts';

/** Folders of event files with a truth.csv: the first with the background, and the second without. */
export type BurstFolders = string[];

export interface TestBurst {
  source: Source;
  truth: TruthRow;
}

const TEST_SEED = 200;

export function folderFor(folders: BurstFolders, { background }: Condition): string {
  const folder = folders.at(background ? 0 : 1);
  if (!folder)
    throw new InputError(`the protocol needs a second folder after ${folders[0]}: bursts with no background`);
  return folder;
}

/** Test bursts from the built-in simulator, made once. */
export function simulatedFolders(protocol: Protocol, out: string, instrument: string | null): BurstFolders {
  return (protocol.withoutBackground ? [1, 0] : [1]).map((background) => {
    const options = { runs: protocol.testRuns, flux: protocol.flux, seed: TEST_SEED, background, instrument };
    const folder = join(out, `test-${digest([options, protocol.durations, loadInstrument(instrument).fingerprint])}`);
    if (!existsSync(join(folder, 'truth.csv'))) {
      const command = [join(ROOT, 'bin', 'burstlab.mjs'), 'simulate', '--overwrite'];
      runProgram(process.execPath, [...command, '--durations', ...protocol.durations.map(String)], {
        ...options,
        out: folder,
      });
    }
    return folder;
  });
}

/** The last runs of a folder. Training takes the first, so the two can share a folder that holds enough. */
export function testBursts(
  protocol: Protocol,
  condition: Condition,
  { test, training, instrument }: { test: BurstFolders; training?: BurstFolders; instrument: string | null },
): TestBurst[] {
  const { flux, testRuns, trainingRuns, validationRuns } = protocol;
  const folder = folderFor(test, condition);
  const rows = burstsLike(
    parseTextFile(join(folder, 'truth.csv'), parseTruth),
    condition.durationS,
    flux,
    MAX_THETA_DEG,
  );
  const needed = testRuns + (training && folderFor(training, condition) === folder ? trainingRuns + validationRuns : 0);
  if (rows.length < needed) {
    throw new InputError(
      `${folder} has ${rows.length} bursts of ${condition.durationS} s and flux ${flux} within ${MAX_THETA_DEG}°, and the protocol needs ${needed}`,
    );
  }
  return rows
    .slice(-testRuns)
    .map((truth) => ({ truth, source: sourceSchema.parse({ file: join(folder, truth.file), instrument }) }));
}
