import { reactive, ref } from 'vue';
import { messageOf } from '../../core/errors.ts';
import type { Source } from '../../main/analysis/source.ts';
import { asJob, CANCELLED } from '../api/activity.ts';
import { api } from '../api/client.ts';
import { entries } from '../workspace/result.ts';
import { calibration, view } from '../workspace/workspace.ts';

export interface Batch {
  total: number;
  running: boolean;
  outcomes: { file: string; text: string }[];
}

export const batch = ref<Batch | null>(null);

/** Localizes and saves each file with the defaults and the present calibration. A file that fails doesn't stop the rest. */
export async function runBatch(sources: Source[]): Promise<void> {
  if (batch.value?.running) throw new Error('A batch is already running. Wait for it, or cancel it.');
  const current = (batch.value = reactive<Batch>({ total: sources.length, running: true, outcomes: [] }));
  const settings = { calibration: calibration.value };
  view.value = 'History';
  try {
    await asJob('Batch', async (job) => {
      for (const source of sources) {
        const text = await api.analysis.localize({ source, settings, save: true, inBatch: true }, job).then(
          (found) => (found ? (found.saveError ?? `Saved as ${String(found.id)}`) : 'No burst'),
          (error: unknown) => (messageOf(error) === CANCELLED ? CANCELLED : `Failed: ${messageOf(error)}`),
        );
        current.outcomes.push({ file: source.file, text });
        entries.reload();
        if (!current.running) return;
      }
    });
  } finally {
    current.running = false;
  }
}
