<script setup lang="ts">
import { init, type ECharts, type EChartsCoreOption } from 'echarts/core';
import { onBeforeUnmount, onMounted, useTemplateRef, watch } from 'vue';
import { registerFigure } from './figures.ts';
import { useSize } from './size.ts';

const props = defineProps<{ title: string; option: EChartsCoreOption }>();
const frame = useTemplateRef('frame');
const surface = useTemplateRef('surface');
const size = useSize(frame);
let chart: ECharts | undefined;

onMounted(() => {
  chart = init(surface.value, null, { ...size });
  chart.setOption(props.option);
});
onBeforeUnmount(() => chart?.dispose());
watch(size, () => chart?.resize({ ...size }));
watch(
  () => props.option,
  (option) => chart?.setOption(option, { replaceMerge: 'series' }),
);

registerFigure(props.title, () => {
  const copy = init(null, null, { renderer: 'svg', ssr: true, ...size });
  copy.setOption({ ...props.option, legend: (chart?.getOption() as { legend: unknown }).legend });
  const svg = copy.renderToSVGString();
  copy.dispose();
  return svg;
});
</script>

<template>
  <div ref="frame" class="fill" role="img" :aria-label="title"><div ref="surface" class="surface" /></div>
</template>

<style scoped>
.surface {
  position: absolute !important;
}
</style>
