import type { Method } from '../method.ts';
import type { MethodName } from '../settings.ts';
import { comptonProjection, pinholeProjection } from './back-projection.ts';
import { comptonUNet } from './comptonunet.ts';
import { likelihood } from './likelihood.ts';

/** The most accurate first. */
export const METHODS: Record<MethodName, Method> = {
  likelihood,
  comptonunet: comptonUNet,
  'bp-pinhole': pinholeProjection,
  'bp-compton': comptonProjection,
};
