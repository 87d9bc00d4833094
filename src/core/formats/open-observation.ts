import { InputError } from '../errors.ts';
import type { Observation } from '../events/observation.ts';
import { openSource } from './byte-source.ts';
import { isFits, readHdus } from './fits/hdus.ts';
import { readNativeFits } from './native-fits.ts';

export function openObservation(path: string): Observation {
  using source = openSource(path);
  if (!isFits(source)) throw new InputError('it is not a FITS event file');
  return readNativeFits(readHdus(source));
}
