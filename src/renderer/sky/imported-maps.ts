import { computed, ref, shallowRef } from 'vue';
import { messageOf } from '../../core/errors.ts';
import { combineMaps } from '../../core/sky/map-algebra.ts';
import type { SkyMap } from '../../core/sky/sky-map.ts';
import { asJob } from '../api/activity.ts';
import { api } from '../api/client.ts';
import { choosePaths, fileName } from '../files/paths.ts';
import { shown } from '../workspace/result.ts';
import { probabilitySurface, type Surface } from './raster.ts';

export const importedMaps = shallowRef<{ name: string; map: SkyMap; surface: Required<Surface> }[]>([]);
export const combining = ref(false);

export async function importMaps(): Promise<void> {
  for (const path of await choosePaths({ multiple: true })) {
    const map = await asJob('Reading the map', (job) => api.files.skyMap(path, job));
    const name = fileName(path);
    importedMaps.value = [
      ...importedMaps.value.filter((each) => each.name !== name),
      { name, map, surface: probabilitySurface(map) },
    ];
  }
}

/** The shown result's map times the imported ones, or why there is none. */
export const combined = computed((): SkyMap | string | null => {
  const { posterior, axes } = shown.value?.maps ?? {};
  if (!combining.value || importedMaps.value.length === 0) return null;
  if (!posterior || !axes) return 'Only a probability map with pointing can be combined.';
  try {
    return combineMaps([posterior, ...importedMaps.value.map(({ map }) => map)]);
  } catch (error) {
    return `Not combined: ${messageOf(error)}.`;
  }
});
