<script setup lang="ts">
import type { EChartsCoreOption } from 'echarts/core';
import EChart from './EChart.vue';
import PlotPanel from './PlotPanel.vue';

defineProps<{ title: string; option: EChartsCoreOption | null; otherwise: string; stale?: boolean }>();
</script>

<template>
  <PlotPanel :title :message="option ? null : otherwise" :stale figure>
    <template #tools><slot /></template>
    <EChart v-if="option" :title :option />
  </PlotPanel>
</template>
