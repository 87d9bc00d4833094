import { join } from 'node:path';
import { Command, Option } from 'commander';
import { count, instrumentOption, path, several } from '../cli/options.ts';
import { warn } from '../cli/output.ts';
import { InputError } from '../core/errors.ts';
import { writeAtomically } from '../core/formats/write-file.ts';
import { directionOf } from '../core/sky/directions.ts';
import { loadInstrument, loadResponse } from '../main/analysis/instruments.ts';
import { ROOT } from '../main/paths.ts';
import { simulatedFolders, testBursts, type BurstFolders } from './bursts.ts';
import { kept } from './kept.ts';
import { planOf } from './plan.ts';
import { runProgram } from './programs.ts';
import { conditionName, conditionsOf, experimentsOf, readProtocol, type Condition, type Protocol } from './protocol.ts';
import { writeReport } from './report.ts';
import { contendersOf, scoreNetworks } from './score-networks.ts';
import { scoreOthers, variantsOf } from './score-others.ts';

interface Options {
  protocol: string;
  out: string;
  report?: string;
  trainingBursts?: BurstFolders;
  testBursts?: BurstFolders;
  simulator: string;
  instrument?: string;
  only?: 'train' | 'report';
  shard?: string;
  jobs?: number;
}

function train(protocol: Protocol, { out, trainingBursts, instrument, shard, jobs }: Options): void {
  const plan = join(out, 'plan.json');
  writeAtomically(plan, JSON.stringify(planOf(protocol, trainingBursts)), { overwrite: true });
  const options = { plan, out: join(out, 'models'), work: join(out, 'work'), instrument, shard, jobs };
  runProgram(process.env.BURSTLAB_PYTHON ?? 'python', [join(ROOT, 'training', 'train.py')], options);
}

async function report(protocol: Protocol, options: Options): Promise<void> {
  const { out, trainingBursts: training, simulator, instrument = null } = options;
  const test = options.testBursts ?? simulatedFolders(protocol, out, instrument);
  const burstsOf = (condition: Condition) => testBursts(protocol, condition, { test, training, instrument });
  const response = loadResponse(loadInstrument(instrument)).checksum;
  const others = await Array.fromAsync(conditionsOf(protocol), (condition) => {
    const [variants, bursts] = [variantsOf(protocol, condition), burstsOf(condition)];
    return kept(out, `others-${conditionName(condition)}`, [variants, bursts, response], () =>
      scoreOthers(variants, condition, bursts),
    );
  });
  const networks = await Array.fromAsync(conditionsOf(protocol), (condition) => {
    const contenders = experimentsOf(protocol, condition).map((each) =>
      contendersOf(protocol, each, join(out, 'models')),
    );
    const bursts = burstsOf(condition);
    return kept(out, `networks-${conditionName(condition)}`, [contenders, bursts], () =>
      scoreNetworks(contenders, bursts),
    );
  });

  const folder = options.report ?? join(out, 'report');
  const origin = (folders?: BurstFolders) => (folders ? simulator : "Burstlab's simulator");
  writeReport(folder, {
    protocol,
    outcomes: [...others, ...networks].flat(),
    pictured: protocol.durations.map((durationS) => directionOf(burstsOf({ durationS, background: true })[0].truth)),
    origins: [origin(training), origin(options.testBursts)],
  });
  console.log(`The tables and figures are in ${join(folder, 'README.md')}`);
}

async function study(options: Options): Promise<void> {
  const { only, shard, testBursts: test, trainingBursts: training, instrument = null } = options;
  const protocol = readProtocol(options.protocol);
  // What the report needs is checked before the hours of training.
  loadResponse(loadInstrument(instrument));
  if (test)
    for (const condition of conditionsOf(protocol)) testBursts(protocol, condition, { test, training, instrument });
  if (only !== 'report') train(protocol, options);
  if (only !== 'train' && !shard) await report(protocol, options);
}

await new Command('npm run study --')
  .description("rerun the paper's experiments; after an interruption, the same command goes on where it stopped")
  .requiredOption('--out <dir>', 'for the models, the scores and the report', path)
  .option('--protocol <name>', 'paper, full-size, reduced, or a JSON file of changes to the first', 'reduced')
  .option(
    '--training-bursts <dirs...>',
    'event files with a truth.csv: with the background, then without',
    several(path),
  )
  .option('--test-bursts <dirs...>', "the same (default for both: Burstlab's simulator)", several(path))
  .option('--simulator <name>', 'what made those files, for the report', 'event files')
  .option('--report <dir>', 'for the tables and figures (default: OUT/report)', path)
  .addOption(instrumentOption())
  .addOption(new Option('--only <stage>', 'do one stage').choices(['train', 'report']))
  .option('--shard <i/n>', 'only train this share of the models')
  .option('--jobs <n>', 'models to train at once', count)
  .action(study)
  .parseAsync()
  .catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    warn(`study: ${error.message}`);
    process.exitCode = 1;
  });
