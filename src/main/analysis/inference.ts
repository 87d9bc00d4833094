import { existsSync } from 'node:fs';
import type { InferenceSession } from 'onnxruntime-node';
import { InputError, messageOf } from '../../core/errors.ts';
import { CHANNEL_NAMES } from '../../core/events/event-list.ts';
import type { Inference } from '../../core/localization/method.ts';
import type { Model } from '../../core/localization/networks/bank.ts';
import type { NetworkInputs } from '../../core/localization/networks/inputs.ts';
import { readWeights } from './models.ts';

export type Provider = 'cuda' | 'cpu';

export function hasNvidiaDriver(): boolean {
  return existsSync('/proc/driver/nvidia/version') || existsSync('/usr/lib/wsl/lib/libcuda.so.1');
}

/** The runtime lists CUDA even where it can't load, so it is tried only where there is a driver, or on request. */
export function wantsCuda(): boolean {
  const asked = process.env.BURSTLAB_PROVIDER;
  return asked ? asked === 'cuda' : hasNvidiaDriver();
}

const sessions = new Map<string, InferenceSession>();
let cudaFailure: string | null = null;

export async function runOn(
  provider: Provider,
  model: Model,
  { images, events }: NetworkInputs,
): Promise<Float32Array> {
  // Left alone, the runtime makes a device ID and reports each model and run to its maker.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const { InferenceSession, Tensor } = await import('onnxruntime-node');
  const key = `${provider} ${model.sha256}`;
  const options = { logSeverityLevel: 4, intraOpNumThreads: Number(process.env.BURSTLAB_THREADS ?? 0) } as const;
  const session =
    sessions.get(key) ??
    (await InferenceSession.create(readWeights(model), { ...options, executionProviders: [provider] }));
  sessions.set(key, session);
  const { size } = model.inputs;
  const { map } = await session.run({
    images: new Tensor(images, [1, 2, size, size]),
    events: new Tensor(events, [1, events.length / CHANNEL_NAMES.length, CHANNEL_NAMES.length]),
  });
  if (!(map.data instanceof Float32Array) || map.data.length !== size * size || !map.data.every(Number.isFinite)) {
    throw new Error(`${model.name} did not give a finite map of ${size} × ${size}`);
  }
  return map.data;
}

/** Runs on CUDA where that works. After one failure, at load or in a run, this process stays on the CPU. */
export async function infer(model: Model, inputs: NetworkInputs): Promise<Inference> {
  if (wantsCuda() && cudaFailure === null) {
    try {
      return { map: await runOn('cuda', model, inputs), provider: 'cuda', providerNote: null };
    } catch (error) {
      if (error instanceof InputError) throw error;
      cudaFailure = `CUDA failed: ${messageOf(error).split('\n')[0]}`;
    }
  }
  return { map: await runOn('cpu', model, inputs), provider: 'cpu', providerNote: cudaFailure };
}
