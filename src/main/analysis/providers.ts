import { existsSync } from 'node:fs';
import { InputError } from '../../core/errors.ts';

export const PROVIDER_LABELS = { cpu: 'CPU', cuda: 'CUDA', dml: 'DirectML', coreml: 'Core ML', webgpu: 'WebGPU' };

export type Provider = keyof typeof PROVIDER_LABELS;

export interface Candidate {
  provider: Provider;
  /** Used from the first burst if it works. The others have to measure faster than the CPU. */
  preferred: boolean;
}

export function hasNvidiaDriver(): boolean {
  return existsSync('/proc/driver/nvidia/version') || existsSync('/usr/lib/wsl/lib/libcuda.so.1');
}

function providersHere(): Provider[] {
  if (process.platform === 'win32') return ['dml', 'webgpu'];
  if (process.platform === 'darwin') return ['coreml', 'webgpu'];
  if (process.arch !== 'x64') return [];
  return hasNvidiaDriver() ? ['cuda', 'webgpu'] : existsSync('/dev/dri') ? ['webgpu'] : [];
}

/** The GPU providers to try, in order. The runtime's own list is no guide: it names CUDA where that can't load. */
export function gpuCandidates(): Candidate[] {
  const asked = process.env.BURSTLAB_PROVIDER;
  if (!asked) return providersHere().map((provider) => ({ provider, preferred: provider === 'cuda' }));
  if (!Object.hasOwn(PROVIDER_LABELS, asked))
    throw new InputError(`BURSTLAB_PROVIDER is "${asked}", not one of ${Object.keys(PROVIDER_LABELS).join(', ')}`);
  return asked === 'cpu' ? [] : [{ provider: asked as Provider, preferred: true }];
}
