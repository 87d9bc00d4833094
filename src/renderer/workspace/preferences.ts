import { computed, reactive, ref, watch, watchEffect } from 'vue';
import { report } from '../api/activity.ts';
import { api } from '../api/client.ts';

export const preferences = reactive({
  theme: null as 'light' | 'dark' | null,
  recentFiles: [] as string[],
  /** The share of the Burst view that the light curve takes. */
  split: 0.5,
  skyFrame: 'icrs',
  skyLayers: ['map', 'contours', 'fields', 'earth', 'sunMoon', 'plane', 'imported'],
});

const systemIsDark = ref(matchMedia('(prefers-color-scheme: dark)').matches);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', ({ matches }) => (systemIsDark.value = matches));

export const isDark = computed(() => (preferences.theme ? preferences.theme === 'dark' : systemIsDark.value));

watchEffect(() => (document.documentElement.dataset.theme = isDark.value ? 'dark' : 'light'));

export function toggleTheme(): void {
  preferences.theme = isDark.value ? 'light' : 'dark';
}

/** They are kept beside the history, since a browser's own storage changes with the server's port. */
export async function loadPreferences(): Promise<void> {
  try {
    Object.assign(preferences, await api.session.preferences());
  } catch (error) {
    report(error);
    return;
  }
  for (const name of Object.keys(preferences) as (keyof typeof preferences)[]) {
    watch(
      () => preferences[name],
      (value) => api.session.prefer({ name, value }).catch(report),
      { deep: true },
    );
  }
}
