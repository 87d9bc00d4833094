<script setup lang="ts">
import { computed } from 'vue';
import { directionOf, separationDeg } from '../../core/sky/directions.ts';
import { degrees, summaryLines } from '../../core/wording.ts';
import { CANCELLED } from '../api/activity.ts';
import { batseText } from '../catalog/batse.ts';
import NumberField from '../components/NumberField.vue';
import PlotPanel from '../components/PlotPanel.vue';
import { canLocalize, localizeAndSave, preview, savedId, shown } from '../workspace/result.ts';
import { archived, maxThetaDeg, measured, method, overview, truth } from '../workspace/workspace.ts';
import ExportMenu from './ExportMenu.vue';

const lines = computed(() => {
  if (!shown.value) return [];
  const { result } = shown.value;
  const missed = truth.value && [
    ['From the truth', degrees(separationDeg(directionOf(result), directionOf(truth.value)))],
  ];
  // The windows and T90 of an open file stand beside its light curve.
  return [
    ...summaryLines(result).filter(
      ([label]) => archived.value !== null || !['Window', 'T90'].includes(label) || result.t90 === null,
    ),
    ...(missed ?? []),
  ];
});

const absence = computed(() => {
  if (overview.value && !canLocalize.value) return `No position: ${String(overview.value.methods[0].obstacle)}.`;
  return preview.stale || !overview.value ? 'Localizing…' : 'No burst, so no position.';
});
const warnings = computed(
  () => shown.value?.result.warnings ?? [...(overview.value?.warnings ?? []), ...(measured.value?.warnings ?? [])],
);
</script>

<template>
  <PlotPanel title="Position" :stale="preview.stale">
    <template #tools>
      <span v-if="archived" class="grow">{{ archived.result.method }}</span>
      <template v-else-if="overview.value && canLocalize">
        <select v-model="method" aria-label="Method">
          <option :value="null">Best method</option>
          <option
            v-for="{ name, label, obstacle } in overview.value.methods"
            :key="name"
            :value="name"
            :disabled="obstacle !== null"
          >
            {{ label }}{{ obstacle ? ' (needs CC-Box data)' : '' }}
          </option>
        </select>
        <label class="limit" title="Lower this only if you know that the source is this near the boresight">
          θ ≤
          <NumberField v-model="maxThetaDeg" label="Largest angle from the boresight" :min="1" :max="180" unit="°" />
        </label>
        <button class="primary" title="Ctrl+Enter" :disabled="savedId !== null" @click="localizeAndSave">
          {{ savedId === null ? 'Localize and save' : `Saved as ${savedId}` }}
        </button>
      </template>
      <ExportMenu />
    </template>
    <div class="stack padded">
      <p v-if="preview.error" class="error" role="alert">
        {{ preview.error === CANCELLED ? 'Cancelled.' : `No position: ${preview.error}.` }}
        <button @click="preview.reload">Try again</button>
      </p>
      <p v-else-if="!shown" class="muted">{{ absence }}</p>
      <p v-for="warning in warnings" :key="warning" class="caution">{{ warning }}</p>
      <dl v-if="shown">
        <template v-for="([label, value], i) in lines" :key="label">
          <dt>{{ label }}</dt>
          <dd :class="{ lead: i === (shown.result.ra === null ? 1 : 0) }">{{ value }}</dd>
        </template>
        <template v-if="batseText">
          <dt>BATSE</dt>
          <dd class="muted">{{ batseText }}</dd>
        </template>
      </dl>
    </div>
  </PlotPanel>
</template>

<style scoped>
select {
  width: 150px;
}
.limit {
  margin-right: auto;
}
dl {
  align-items: baseline;
}
.lead {
  font-size: 18px;
  font-weight: 600;
}
</style>
