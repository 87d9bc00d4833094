import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadFile } from '../../src/main/analysis/open-files.ts';
import { sourceSchema } from '../../src/main/analysis/source.ts';
import { scratch } from './folders.ts';

export function written(name: string, content: string | Uint8Array | Uint8Array[], folder = scratch()) {
  writeFileSync(join(folder, name), Array.isArray(content) ? Buffer.concat(content) : content);
  return join(folder, name);
}

export async function read(file: string, more = {}) {
  return (await loadFile(sourceSchema.parse({ file, ...more }))).observation;
}
