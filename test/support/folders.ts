import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '..', '..');
export const SAMPLE = join(ROOT, 'resources', 'samples', 'sample-burst.fits.gz');

/** What the sample was simulated with. */
export const SAMPLE_TRUTH = { theta: 18, phi: 125, ra: 115.6309, dec: 9.9676, t90: 17.51, flux: 3, index: -1.7 };

/** Other people's data, which the project may not hold. Tests that need it are skipped without it. */
export const PUBLIC = process.env.BURSTLAB_PUBLIC_DATA ?? join(ROOT, '..', 'shared', 'public');
export const hasPublicData = existsSync(PUBLIC);

const made: string[] = [];

export function scratch() {
  made.push(mkdtempSync(join(tmpdir(), 'burstlab-test-')));
  return made[made.length - 1];
}

export function removeScratch() {
  for (const folder of made.splice(0)) rmSync(folder, { recursive: true, force: true });
}
