<script setup lang="ts">
import { computed } from 'vue';
import type { OnOff } from '../../core/imaging/arm-study.ts';
import { api } from '../api/client.ts';
import { resource } from '../api/resource.ts';
import ChartPanel from '../components/ChartPanel.vue';
import { bands, chartOption, steps } from '../components/charts.ts';
import NumberField from '../components/NumberField.vue';
import { palette, SERIES } from '../components/palette.ts';
import { preview } from '../workspace/result.ts';
import { calibratedSource, openFile, view } from '../workspace/workspace.ts';
import { armCutDeg } from './arm-cut.ts';

const study = resource(
  'Measuring the ARM',
  () => {
    const request = calibratedSource();
    return request && preview.value && view.value === 'Methods'
      ? { ...request, result: preview.value.result, cutDeg: armCutDeg.value }
      : null;
  },
  api.analysis.armStudy,
  openFile,
);

const BOLD = { lineStyle: { width: 1.8 } };
const DASHED = { lineStyle: { width: 1, type: 'dashed' } };

const armOption = computed(() => {
  if (!study.value) return null;
  const { edges, on, background } = study.value.arm;
  const cut = bands([{ from: -armCutDeg.value, to: armCutDeg.value, color: palette.value.accent }]);
  const series = [
    steps('Window', edges, on, palette.value.ink, { ...BOLD, ...cut }),
    steps('Background', edges, background, SERIES[4], DASHED),
  ];
  return chartOption({ name: 'ARM (degrees)' }, { name: 'Compton events', min: 0 }, series);
});

const spectrumOption = computed(() => {
  if (!study.value) return null;
  const pair = (name: string, { edges, on, background }: OnOff, color: string) => [
    steps(name, edges, on, color, BOLD),
    steps(`${name}: background`, edges, background, color, DASHED),
  ];
  const { before, after } = study.value;
  return chartOption({ name: 'Energy (keV)', log: true, min: 90, max: 5000 }, { name: 'Compton events', min: 0 }, [
    ...pair('All', before, SERIES[1]),
    ...pair('Cut', after, palette.value.accent),
  ]);
});

const gain = computed(() => {
  const [before, after] = [study.value?.before.sigma, study.value?.after.sigma];
  if (typeof before !== 'number' || typeof after !== 'number')
    return study.value && 'No background, so no signal to noise.';
  return `Signal to noise ${before.toFixed(1)} → ${after.toFixed(1)}${before > 1 ? ` (× ${(after / before).toFixed(2)})` : ''}`;
});
const otherwise = computed(() => study.error ?? 'Shown when there is a position.');
</script>

<template>
  <ChartPanel title="ARM at the position" :option="armOption" :otherwise :stale="study.stale">
    <label>Cut at ± <NumberField v-model="armCutDeg" label="ARM cut" :min="0.5" :max="60" unit="°" /></label>
  </ChartPanel>
  <ChartPanel title="Spectrum before and after the cut" :option="spectrumOption" :otherwise :stale="study.stale">
    <output>{{ gain }}</output>
  </ChartPanel>
</template>
