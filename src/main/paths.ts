import { findPackageJSON } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

/** The checkout or the installed package. */
export const ROOT = dirname(findPackageJSON(import.meta.url) as string);

export function resourcePath(...parts: string[]): string {
  return join(ROOT, 'resources', ...parts);
}

export const SAMPLE_FILE = resourcePath('samples', 'sample-burst.fits.gz');

/** Within the folder of the history, the catalogs and the user's own models and responses. */
export function homePath(...parts: string[]): string {
  return resolve(process.env.BURSTLAB_HOME || join(homedir(), '.burstlab'), ...parts);
}
