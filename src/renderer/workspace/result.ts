import { computed, ref, shallowRef } from 'vue';
import type { Analysis } from '../../main/history/records.ts';
import { asJob } from '../api/activity.ts';
import { api } from '../api/client.ts';
import { resource } from '../api/resource.ts';
import { archived, burstWindows, calibratedSource, openFile, overview, settings, source } from './workspace.ts';

/** The map waits until a drag ends, so that the light curve has the analysis process to itself. */
export const dragging = ref(false);

let settled = settings.value;
const settledSettings = computed(() => (settled = dragging.value ? settled : settings.value));

export const canLocalize = computed(() => overview.value?.methods.some(({ obstacle }) => obstacle === null) ?? false);

/** The position for the present settings. It follows them by itself, and is saved only on request. */
export const preview = resource(
  'Localizing',
  () =>
    source.value && canLocalize.value ? { source: source.value, settings: settledSettings.value, save: false } : null,
  api.analysis.localize,
  openFile,
);

export const shown = computed((): Analysis | null => archived.value ?? preview.value);

let projected: { window: readonly [number, number] } | null = null;
export const projections = resource(
  'Back-projecting',
  () => {
    const request = calibratedSource();
    projected = dragging.value ? projected : (burstWindows.value ?? preview.value?.result ?? null);
    return request && projected && { ...request, window: projected.window };
  },
  api.analysis.projections,
  openFile,
);

export const entries = resource(
  'Reading the history',
  () => true,
  (_, job) => api.history.list(undefined, job),
);

const saved = shallowRef<{ id: number; source: unknown; settings: string } | null>(null);

/** The history's id for what is shown, if it is saved as it stands. */
export const savedId = computed(() => {
  const last = saved.value;
  const stands =
    last?.source === source.value &&
    last.settings === JSON.stringify(settings.value) &&
    entries.value?.some(({ id }) => id === last.id) !== false;
  return archived.value?.entry.id ?? (stands ? last.id : null);
});

export async function localizeAndSave(): Promise<number | null> {
  if (!source.value || !canLocalize.value || savedId.value !== null) return savedId.value;
  const request = { source: source.value, settings: settings.value, save: true };
  const found = await asJob('Localizing', (job) => api.analysis.localize(request, job));
  if (!found)
    throw new Error('There is no burst to localize. Drag on the light curve with Shift held to set a window.');
  if (found.id === null) throw new Error(`The result is not saved: ${found.saveError}`);
  saved.value = { id: found.id, source: request.source, settings: JSON.stringify(request.settings) };
  entries.value = [...(entries.value ?? []), (await api.history.get(found.id)).entry];
  if (preview.error) preview.reload();
  return found.id;
}
