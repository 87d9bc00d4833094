import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { parseTextFile } from '../../core/formats/byte-source.ts';
import { modelCardSchema, type Model } from '../../core/localization/networks/bank.ts';
import { parseJson } from '../../core/validation.ts';
import { homePath, resourcePath } from '../paths.ts';

export function readModel(cardPath: string, shipped = false): Model {
  const card = parseTextFile(cardPath, (text) => parseJson(modelCardSchema, text));
  return { ...card, name: basename(cardPath, '.json'), path: cardPath.replace(/\.json$/, '.onnx'), shipped };
}

function modelsIn(folder: string, shipped: boolean): Model[] {
  const cards = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  return cards
    .map((name) => readModel(join(folder, name), shipped))
    .sort((a, b) => a.flux - b.flux || a.durationS - b.durationS);
}

/** The user's own come first, so that they win a tie. */
export function listModels(): Model[] {
  return [...modelsIn(homePath('models'), false), ...modelsIn(resourcePath('models'), true)];
}

export function readWeights({ name, path, sha256 }: Model): Uint8Array {
  if (!existsSync(path)) throw new InputError(`the weights of ${name} are missing: ${path}`);
  const bytes = readFileSync(path);
  if (createHash('sha256').update(bytes).digest('hex') !== sha256) {
    throw new InputError(`${path} does not match the checksum on its card, so it is corrupt or another model's`);
  }
  return bytes;
}
