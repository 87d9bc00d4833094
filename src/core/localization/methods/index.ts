import type { Method } from '../method.ts';
import type { MethodName } from '../settings.ts';
import { comptonProjection, pinholeProjection } from './back-projection.ts';
import { likelihood } from './likelihood.ts';
import { mlem } from './mlem.ts';
import { network } from './network.ts';

/** The most accurate first. */
export const METHODS: Record<MethodName, Method> = {
  likelihood,
  mlem,
  comptonunet: network('comptonunet'),
  unet: network('unet'),
  comptonnet: network('comptonnet'),
  'bp-pinhole': pinholeProjection,
  'bp-compton': comptonProjection,
};
