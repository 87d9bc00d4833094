import type { NetworkName } from '../core/localization/settings.ts';
import { conditionsOf, experimentsOf, MAX_THETA_DEG, modelNames, type Protocol } from './protocol.ts';
import { folderFor, type BurstFolders } from './bursts.ts';

const BATCH_SIZES: Record<NetworkName, number> = { comptonunet: 4, unet: 16, comptonnet: 4 };

/** No model of the bank and no test burst is simulated with this seed. */
const TRAINING_SEED = 640;

/** The study's models as a plan for training/train.py. All the seeds of a condition share one split of its runs. */
export function planOf(protocol: Protocol, from: BurstFolders | undefined): object[] {
  const { size, flux, trainingRuns, validationRuns, warmUpEpochs, patience, mostEpochs } = protocol;
  return conditionsOf(protocol).flatMap((condition) => {
    const examples = {
      duration: condition.durationS,
      flux,
      bursts: trainingRuns + validationRuns,
      size,
      maxEvents: Math.min(protocol.mostEvents, Math.ceil(protocol.eventsPerSecond * condition.durationS)),
      maxTheta: MAX_THETA_DEG,
      ...(from
        ? { from: folderFor(from, condition) }
        : { seed: TRAINING_SEED, background: Number(condition.background), fluxSpread: 1, backgroundReuse: 1 }),
    };
    return experimentsOf(protocol, condition).flatMap((experiment) =>
      modelNames(protocol, experiment).map((name, seed) => ({
        name,
        method: experiment.method,
        without: experiment.without,
        examples,
        schedule: {
          epochs: mostEpochs,
          batchSize: BATCH_SIZES[experiment.method],
          validationBursts: validationRuns,
          warmUpEpochs,
          patience,
          seed,
        },
      })),
    );
  });
}
