<script setup lang="ts">
import { computed } from 'vue';
import PlotPanel from '../components/PlotPanel.vue';
import FieldPicture from '../sky/FieldPicture.vue';
import { projections, shown } from '../workspace/result.ts';
import { overview } from '../workspace/workspace.ts';

const panels = computed(() =>
  (['compton', 'pinhole'] as const).map((mode) => {
    const obstacle = overview.value?.methods.find(({ name }) => name === `bp-${mode}`)?.obstacle;
    const projection = projections.value?.[mode];
    const message = obstacle ? `Off: ${obstacle}.` : projection ? null : (projections.error ?? 'Shown for a burst.');
    return { title: mode === 'compton' ? 'Compton' : 'Pinhole', projection, message };
  }),
);
</script>

<template>
  <PlotPanel
    v-for="{ title, projection, message } in panels"
    :key="title"
    :title
    :message
    :stale="projections.stale"
    figure
  >
    <FieldPicture
      v-if="projection"
      :title
      :image="projection.image"
      :found="shown?.result"
      :caption="`${projection.events} events`"
    />
  </PlotPanel>
</template>
