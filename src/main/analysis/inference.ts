import { messageOf } from '../../core/errors.ts';
import type { Inference } from '../../core/localization/method.ts';
import type { Model } from '../../core/localization/networks/bank.ts';
import type { NetworkInputs } from '../../core/localization/networks/inputs.ts';
import { maximum } from '../../core/math/arrays.ts';
import { gpuCandidates, PROVIDER_LABELS, type Candidate, type Provider } from './providers.ts';
import { loadNetwork, type Network } from './runtime.ts';

/** Of the map's peak. Providers round differently, and a rounding can move an 8-bit activation by a whole step. */
const TOLERATED_DIFFERENCE = 0.05;

/** Starting a GPU costs about this much, so one that isn't preferred is tried once a model has used as much of the CPU. */
const WORTH_A_GPU_MS = 1000;

/** Runs a GPU's network on inputs whose map the CPU has given, and throws unless the two agree. */
export async function compareWithCpu(gpu: Network, inputs: NetworkInputs, cpuMap: Float32Array) {
  // The first run compiles the kernels.
  await gpu.run(inputs);
  const { map, ms } = await gpu.run(inputs);
  const difference = maximum(map.map((value, i) => Math.abs(value - cpuMap[i]))) / maximum(cpuMap.map(Math.abs));
  if (difference > TOLERATED_DIFFERENCE)
    throw new Error(`its map differs from the CPU's by ${(100 * difference).toPrecision(2)} % of the peak`);
  return { map, ms, difference };
}

interface Loaded {
  cpu: Network;
  gpu: Network | null;
  cpuMs: number;
  tried: Set<Provider>;
}

/** Gives each model to a GPU only after checking it against the CPU. A provider that fails is not used again. */
export class Dispatcher {
  private readonly loaded = new Map<string, Loaded>();
  private readonly failures = new Map<Provider, string>();
  private readonly load: typeof loadNetwork;
  private readonly candidates: () => Candidate[];

  constructor(load = loadNetwork, candidates = gpuCandidates) {
    [this.load, this.candidates] = [load, candidates];
  }

  readonly infer = async (model: Model, inputs: NetworkInputs): Promise<Inference> => {
    const state = this.loaded.get(model.sha256) ?? {
      cpu: await this.load('cpu', model),
      gpu: null,
      cpuMs: 0,
      tried: new Set(),
    };
    this.loaded.set(model.sha256, state);
    const { gpu } = state;
    const fromGpu = gpu && (await this.attempt(gpu.provider, () => gpu.run(inputs)));
    if (fromGpu) return this.answer(fromGpu.map, gpu.provider);

    const { map, ms } = await state.cpu.run(inputs);
    state.cpuMs += ms;
    for (const { provider, preferred } of this.candidates()) {
      if (state.tried.has(provider) || (!preferred && state.cpuMs < WORTH_A_GPU_MS)) continue;
      state.tried.add(provider);
      const network = await this.attempt(provider, () => this.load(provider, model));
      const trial = network && (await this.attempt(provider, () => compareWithCpu(network, inputs, map)));
      if (trial && (preferred || trial.ms < ms)) {
        state.gpu = network;
        return this.answer(trial.map, provider);
      }
      await network?.[Symbol.asyncDispose]();
    }
    return this.answer(map, 'cpu');
  };

  private async attempt<T>(provider: Provider, work: () => Promise<T>): Promise<T | null> {
    if (this.failures.has(provider)) return null;
    try {
      return await work();
    } catch (error) {
      this.failures.set(provider, `${PROVIDER_LABELS[provider]} failed: ${messageOf(error).split('\n')[0]}`);
      return null;
    }
  }

  private answer(map: Float32Array, provider: Provider): Inference {
    return { map, provider, providerNote: [...this.failures.values()].join('; ') || null };
  }
}

export const { infer } = new Dispatcher();
