import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { NO_CALIBRATION } from '../../src/core/instrument/calibration.ts';
import type { Settings } from '../../src/core/localization/settings.ts';
import { Recent } from '../../src/main/analysis/latest.ts';
import { listModels } from '../../src/main/analysis/models.ts';
import { homePath } from '../../src/main/paths.ts';
import { commandLine } from '../support/cli.ts';
import { written } from '../support/files.ts';
import { SAMPLE, SAMPLE_TRUTH } from '../support/folders.ts';
import { localized } from '../support/localizing.ts';
import { offset, truthOf } from '../support/positions.ts';

const MAPPING = 'Mapping the sky';
const freshSample = () => written('burst.fits.gz', readFileSync(SAMPLE));

async function stagesOf(file: string, ...requests: Partial<Settings>[]) {
  const stages: string[] = [];
  await Promise.all(requests.map((settings) => localized(file, settings, (stage) => stages.push(stage))));
  return stages;
}

describe('the analysis process', () => {
  it('maps the likelihood once for all methods, and does nothing again to save a result', async () => {
    const file = freshSample();
    const methods = ([null, 'likelihood', 'bp-compton', 'bp-pinhole'] as const).map((method) => ({ method }));
    expect((await stagesOf(file, ...methods)).filter((stage) => stage === MAPPING)).toHaveLength(1);
    expect(await stagesOf(file, { method: 'bp-compton' })).toEqual(['Reading the file']);
  });

  it.each<[string, Partial<Settings>]>([
    ['window', { window: [1755981, 1755984] }],
    ['background', { background: [[1755960, 1755970]] }],
    ['largest angle', { maxThetaDeg: 40 }],
    ['calibration', { calibration: { ...NO_CALIBRATION, masks: [{ box: 'side' }] } }],
  ])('maps it again for another %s', async (_, changed) => {
    const file = freshSample();
    await localized(file, {});
    expect(await stagesOf(file, changed)).toContain(MAPPING);
  });

  it('follows a file that is replaced', async () => {
    const [file, other] = [freshSample(), await commandLine().simulate(5, '--flux 20 --theta 50')];
    await localized(file, {});
    copyFileSync(other, file);
    expect(offset((await localized(file, {})).result, truthOf(other))).toBeLessThan(3);
  });

  it('takes up a model that is added to the bank', async () => {
    const file = freshSample();
    const { name } = (await localized(file, { method: 'comptonunet' })).result.model!;
    const { path } = listModels().find((model) => model.name === name)!;
    mkdirSync(homePath('models'), { recursive: true });
    for (const ending of ['json', 'onnx'])
      copyFileSync(path.replace(/onnx$/, ending), homePath('models', `mine.${ending}`));
    expect((await localized(file, { method: 'comptonunet' })).result.model!.name).toBe('mine');
  });

  it('finishes the other tasks when the one that they wait on is cancelled', async () => {
    const file = freshSample();
    const [cancelled, other] = await Promise.allSettled([
      localized(file, {}, (stage) => stage === MAPPING && Promise.reject(new Error('Cancelled'))),
      localized(file, { method: 'bp-pinhole' }),
    ]);
    expect([cancelled.status, other.status]).toEqual(['rejected', 'fulfilled']);
    expect(offset((await localized(file, {})).result, SAMPLE_TRUTH)).toBeLessThan(1);
  });

  it('forgets the answer that was asked for longest ago', async () => {
    const [recent, made] = [new Recent<number>(2), [] as string[]];
    for (const key of 'abacab') await recent.get(key, () => Promise.resolve(made.push(key)));
    expect(made.join('')).toBe('abcb');
  });
});
