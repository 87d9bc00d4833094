import { CHANNEL_NAMES } from '../../core/events/event-list.ts';
import type { Model } from '../../core/localization/networks/bank.ts';
import type { NetworkInputs } from '../../core/localization/networks/inputs.ts';
import { readWeights } from './models.ts';
import type { Provider } from './providers.ts';

/** A model, loaded on one provider. */
export interface Network extends AsyncDisposable {
  provider: Provider;
  run(inputs: NetworkInputs): Promise<{ map: Float32Array; ms: number }>;
}

export async function loadNetwork(provider: Provider, model: Model): Promise<Network> {
  // Left alone, the runtime makes a device ID and reports each model and run to its maker.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const { InferenceSession, Tensor } = await import('onnxruntime-node');
  const session = await InferenceSession.create(readWeights(model), {
    logSeverityLevel: 4,
    intraOpNumThreads: Number(process.env.BURSTLAB_THREADS ?? 0),
    executionProviders: [provider],
  });
  const { size } = model.inputs;
  return {
    provider,
    async run({ images, events }) {
      const started = performance.now();
      const { map } = await session.run({
        images: new Tensor(images, [1, 2, size, size]),
        events: new Tensor(events, [1, events.length / CHANNEL_NAMES.length, CHANNEL_NAMES.length]),
      });
      const ms = performance.now() - started;
      if (!(map.data instanceof Float32Array) || map.data.length !== size * size || !map.data.every(Number.isFinite))
        throw new Error(`${model.name} did not give a finite map of ${size} × ${size}`);
      return { map: map.data, ms };
    },
    [Symbol.asyncDispose]: () => session.release(),
  };
}
