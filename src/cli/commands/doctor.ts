import { availableParallelism } from 'node:os';
import { Command } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { messageOf } from '../../core/errors.ts';
import type { Model } from '../../core/localization/networks/bank.ts';
import { networkInputs } from '../../core/localization/networks/inputs.ts';
import { maximum } from '../../core/math/arrays.ts';
import { hasNvidiaDriver, runOn, wantsCuda } from '../../main/analysis/inference.ts';
import { loadInstrument, loadResponse } from '../../main/analysis/instruments.ts';
import { listModels } from '../../main/analysis/models.ts';
import { loadChannels } from '../../main/analysis/open-files.ts';
import { sourceSchema } from '../../main/analysis/source.ts';
import { batseCatalog } from '../../main/history/batse.ts';
import { SCHEMA_VERSION, Store } from '../../main/history/database.ts';
import { History } from '../../main/history/history.ts';
import { homePath, SAMPLE_FILE } from '../../main/paths.ts';
import { jsonOption } from '../options.ts';
import { print } from '../output.ts';

/** GPUs round differently, with 10-bit mantissas in their convolutions. */
const TOLERATED_DIFFERENCE = 0.01;

async function checkModel(model: Model): Promise<string> {
  const { events } = await loadChannels(sourceSchema.parse({ file: SAMPLE_FILE }));
  const inputs = networkInputs(events, loadInstrument(null), model.inputs);
  const onCpu = await runOn('cpu', model, inputs);
  if (!wantsCuda()) return 'runs on the CPU';
  const onGpu = await runOn('cuda', model, inputs);
  const difference = maximum(onGpu.map((value, i) => Math.abs(value - onCpu[i]))) / maximum(onCpu);
  if (!(difference <= TOLERATED_DIFFERENCE))
    throw new Error(`CUDA's map differs from the CPU's by ${difference.toPrecision(2)} of its peak`);
  return `runs on CUDA, within ${difference.toPrecision(2)} of the CPU's map`;
}

export const doctor = new Command('doctor')
  .description("report what is installed, and check that it works and that a GPU's answers equal the CPU's")
  .addOption(jsonOption())
  .action(async ({ json }: { json?: boolean }) => {
    const store = new Store();
    const checks: [string, () => string | Promise<string>][] = [
      [
        'Burstlab',
        () =>
          `${manifest.version} on Node ${process.versions.node}, ${process.platform} ${process.arch}, ${availableParallelism()} cores`,
      ],
      ['Home', () => homePath()],
      [
        'History',
        () =>
          `${new History(store).list().length} results and ${batseCatalog(store).length} BATSE bursts, schema ${SCHEMA_VERSION}`,
      ],
      ['Instrument', () => `${loadInstrument(null).spec.name} (${loadInstrument(null).fingerprint})`],
      ['Response', () => loadResponse(loadInstrument(null)).checksum],
      ['NVIDIA driver', () => (hasNvidiaDriver() ? 'found' : 'none')],
      ...listModels().map((model): (typeof checks)[number] => [model.name, () => checkModel(model)]),
    ];
    for (const [check, run] of checks) {
      const outcome = await Promise.try(run).then(
        (detail) => ({ ok: true, detail }),
        (error: unknown) => ({ ok: false, detail: messageOf(error).split('\n')[0] }),
      );
      if (!outcome.ok) process.exitCode = 1;
      print(
        json,
        { check, ...outcome },
        () => `${outcome.ok ? 'ok    ' : 'FAILED'}  ${check.padEnd(26)}${outcome.detail}`,
      );
    }
  });
