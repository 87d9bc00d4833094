<script setup lang="ts">
import { computed } from 'vue';
import type { BatseBurst } from '../../core/catalog/batse-burst.ts';
import { BATSE_SYSTEMATIC_DEG } from '../../core/catalog/comparison.ts';
import type { Localization } from '../../core/localization/localization.ts';
import ChartPanel from '../components/ChartPanel.vue';
import { chartOption } from '../components/charts.ts';
import { palette, SERIES } from '../components/palette.ts';
import { entries, shown } from '../workspace/result.ts';
import { batse, comparison } from './batse.ts';

/** A circular Gaussian's 68 % radius, which is what BATSE tabulates, over its 90 % radius. */
const TO_ONE_SIGMA = Math.sqrt(Math.log(1 - 0.683) / Math.log(1 - 0.9));

const props = defineProps<{
  title: string;
  axis: string;
  ofBatse: (burst: BatseBurst) => number | null;
  ofResult: (result: Localization) => number | null;
  withSystematic: boolean;
}>();

const option = computed(() => {
  const point = (x: number | null, y: number | null, name: string) =>
    x && y && x > 0 ? [{ name, value: [x, y] }] : [];
  const theirs = (burst: BatseBurst) =>
    point(
      props.ofBatse(burst),
      Math.hypot(burst.errorRadius ?? 0, props.withSystematic ? BATSE_SYSTEMATIC_DEG : 0),
      `Trigger ${burst.trigger}`,
    );
  const ours = (result: Localization, name: string) =>
    point(props.ofResult(result), result.radius90 && result.radius90 * TO_ONE_SIGMA, name);
  const scatter = (name: string, data: object[], color: string, symbolSize: number, symbol = 'circle') => ({
    name,
    type: 'scatter',
    data,
    color,
    symbolSize,
    symbol,
    progressive: 0,
    tooltip: { formatter: '{b}' },
  });
  const all = batse.value ?? [];
  return chartOption(
    { name: props.axis, log: true },
    { name: '68 % error radius (degrees)', log: true, min: 0.05, max: 60 },
    [
      { ...scatter('BATSE', all.flatMap(theirs), palette.value.muted, 3), itemStyle: { opacity: 0.35 } },
      scatter(
        'Alike',
        all.filter(({ trigger }) => comparison.value?.triggers.includes(trigger)).flatMap(theirs),
        SERIES[1],
        6,
      ),
      scatter(
        'History',
        (entries.value ?? []).flatMap((entry) => ours(entry, `Result ${entry.id}`)),
        SERIES[0],
        8,
        'triangle',
      ),
      scatter('This burst', shown.value ? ours(shown.value.result, 'This burst') : [], SERIES[4], 14, 'diamond'),
    ],
  );
});
</script>

<template>
  <ChartPanel :title :option otherwise="" />
</template>
