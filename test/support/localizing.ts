import { settingsSchema, type Settings } from '../../src/core/localization/settings.ts';
import { sourceSchema } from '../../src/main/analysis/source.ts';
import { localize } from '../../src/main/analysis/tasks/localizing.ts';

/** Runs the task in this process. `onStage` hears of each stage, and cancels the task by throwing. */
export async function localized(file: string, settings: Partial<Settings>, onStage?: (stage: string) => unknown) {
  const request = { source: sourceSchema.parse({ file }), settings: settingsSchema.parse(settings) };
  return (await localize(request, { checkpoint: async (stage) => void (await onStage?.(stage)) }))!;
}
