import { expect, it } from 'vitest';
import type { Model } from '../../src/core/localization/networks/bank.ts';
import { blankInputs } from '../../src/core/localization/networks/inputs.ts';
import { Dispatcher } from '../../src/main/analysis/inference.ts';
import type { Candidate, Provider } from '../../src/main/analysis/providers.ts';

interface Behaviour {
  ms?: number;
  peak?: number;
  /** The run from which it fails; 0 for the load. */
  failsFrom?: number;
}

/** What six bursts run on, with a CPU that takes 300 ms for each. */
async function sixBursts(candidates: Candidate[], behaviours: Partial<Record<Provider, Behaviour>>) {
  const load = async (provider: Provider) => {
    const { ms = 300, peak = 1, failsFrom = Infinity } = behaviours[provider] ?? {};
    if (failsFrom === 0) throw new Error('no library\nat some place');
    let runs = 0;
    const run = async () => {
      if (++runs >= failsFrom) throw new Error('device lost');
      return { map: Float32Array.of(0, peak), ms };
    };
    return { provider, run, [Symbol.asyncDispose]: async () => {} };
  };
  const { infer } = new Dispatcher(load, () => candidates);
  const inputs = blankInputs({ size: 1, halfWidthDeg: 1 });
  const answers = await Array.fromAsync(Array(6), () => infer({ sha256: 'a' } as Model, inputs));
  for (const { map } of answers) expect(map[1]).toBeCloseTo(1, 1);
  return { providers: answers.map(({ provider }) => provider).join(' '), note: answers[5].providerNote };
}

const CUDA: Candidate = { provider: 'cuda', preferred: true };
const WEBGPU: Candidate = { provider: 'webgpu', preferred: false };

it('uses CUDA from the first burst', async () => {
  expect(await sixBursts([CUDA, WEBGPU], { cuda: { peak: 1.01 } })).toEqual({
    providers: 'cuda cuda cuda cuda cuda cuda',
    note: null,
  });
});

it('gives way to the CPU in mid-run, with the reason', async () => {
  expect(await sixBursts([CUDA], { cuda: { failsFrom: 4 } })).toEqual({
    providers: 'cuda cuda cpu cpu cpu cpu',
    note: 'CUDA failed: device lost',
  });
});

it("never gives a GPU's map that differs from the CPU's", async () => {
  expect(await sixBursts([CUDA], { cuda: { peak: 1.2 } })).toEqual({
    providers: 'cpu cpu cpu cpu cpu cpu',
    note: "CUDA failed: its map differs from the CPU's by 20 % of the peak",
  });
});

it('takes up another provider once the CPU has spent a second, if it measures faster', async () => {
  expect(await sixBursts([CUDA, WEBGPU], { cuda: { failsFrom: 0 }, webgpu: { ms: 20 } })).toEqual({
    providers: 'cpu cpu cpu webgpu webgpu webgpu',
    note: 'CUDA failed: no library',
  });
  expect(await sixBursts([WEBGPU], { webgpu: { ms: 400 } })).toEqual({
    providers: 'cpu cpu cpu cpu cpu cpu',
    note: null,
  });
});
