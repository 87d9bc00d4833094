<script setup lang="ts">
import { computed } from 'vue';
import ChartPanel from '../components/ChartPanel.vue';
import { chartOption, verticals } from '../components/charts.ts';
import { palette } from '../components/palette.ts';
import { measured, timeOrigin } from '../workspace/workspace.ts';

const option = computed(() => {
  if (!measured.value) return null;
  const { cumulative, t90Start, t90, window } = measured.value;
  const [min, max, from] = [...window, t90Start].map((time) => time - timeOrigin.value);
  const data = Array.from(cumulative.share, (share, i) => [cumulative.edges[i] - timeOrigin.value, 100 * share]);
  const marks = verticals(
    [
      [from, '5 %'],
      [from + t90, '95 %'],
    ],
    palette.value.muted,
  );
  const series = {
    type: 'line',
    data,
    symbol: 'none',
    silent: true,
    color: palette.value.accent,
    lineStyle: { width: 1.5 },
    ...marks,
  };
  return chartOption({ name: 'Time (s)', min, max }, { name: 'Net counts (%)', min: -10, max: 110 }, [series], {
    grid: { left: 76, right: 22, top: 16, bottom: 40, outerBoundsMode: 'none' },
  });
});
</script>

<template>
  <ChartPanel title="Cumulative" :option otherwise="Shown for a burst." />
</template>
