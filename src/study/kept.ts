import { hash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { warn } from '../cli/output.ts';
import { writeAtomically } from '../core/formats/write-file.ts';
import type { Outcome } from './outcomes.ts';

export function digest(value: unknown): string {
  return hash('sha256', JSON.stringify(value)).slice(0, 10);
}

/** Scores once, and keeps the outcomes in the study's folder. `key` holds all that they depend on. */
export async function kept(
  out: string,
  name: string,
  key: unknown,
  score: () => Promise<Outcome[]>,
): Promise<Outcome[]> {
  const file = join(out, 'scores', `${name}-${digest(key)}.json`);
  if (!existsSync(file)) {
    warn(`Scoring ${name}`);
    writeAtomically(file, JSON.stringify(await score()), { overwrite: true });
  }
  return JSON.parse(readFileSync(file, 'utf8')) as Outcome[];
}
