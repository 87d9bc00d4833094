import { shallowRef, watch } from 'vue';
import type { Part } from '../../core/instrument/calibration.ts';
import { api } from '../api/client.ts';
import { resource } from '../api/resource.ts';
import { calibratedSource, openFile, overview, view } from '../workspace/workspace.ts';

/** Null unless the Detector view is showing a file with the 16 channels, so that nothing is counted before it is wanted. */
export const reviewed = () => (view.value === 'Detector' && overview.value?.hasChannels ? calibratedSource() : null);

/** A segment, module or pixel, and a depth layer counted from the bottom. */
export const selection = shallowRef<{ part: Part; layer: number | null }>({ part: { box: 'front' }, layer: null });
watch(openFile, () => (selection.value = { part: { box: 'front' }, layer: null }));

export const reference = shallowRef<string | null>(null);

export const census = resource('Counting hits', reviewed, api.detector.census, openFile);

export const health = resource(
  'Checking health',
  () => {
    const request = reviewed();
    return request && { ...request, reference: reference.value };
  },
  api.detector.health,
  openFile,
);

export const rate = resource(
  'Binning',
  () => {
    const request = reviewed();
    return request && { ...request, ...selection.value };
  },
  api.detector.partRate,
  openFile,
);
