<script setup lang="ts">
import { computed } from 'vue';
import { mapPosition } from '../../core/localization/localization.ts';
import { separationDeg } from '../../core/sky/directions.ts';
import { CredibleRegions } from '../../core/sky/sky-map.ts';
import { degrees, summaryLines } from '../../core/wording.ts';
import type { Entry } from '../../main/history/records.ts';
import { api } from '../api/client.ts';
import { resource } from '../api/resource.ts';
import PlotPanel from '../components/PlotPanel.vue';
import { fileName } from '../files/paths.ts';

const { pair } = defineProps<{ pair: Entry[] }>();
const ids = () => pair.map(({ id }) => id);
const saved = resource(
  'Comparing',
  ids,
  (each) => Promise.all(each.map((id) => api.history.get(id))),
  () => ids().join(),
);

/** Without pointing, two positions share a frame only if they come from one file. */
const comparable = computed(
  () => pair.every(({ ra }) => ra !== null) || (pair.every(({ ra }) => ra === null) && pair[0].file === pair[1].file),
);

const rows = computed(() => {
  const lines = pair.map((entry, i) => {
    const other = comparable.value && saved.value?.[1 - i].maps.posterior;
    const level = other ? `${(100 * new CredibleRegions(other).levelAt(mapPosition(entry))).toFixed(1)} %` : '–';
    return new Map([
      ['File', fileName(entry.file)],
      ['Method', entry.method],
      ...summaryLines(entry),
      ["Level in the other's map", level],
    ]);
  });
  return [...new Set(lines.flatMap((each) => [...each.keys()]))].map((label) => ({
    label,
    values: lines.map((each) => each.get(label) ?? '–'),
  }));
});
</script>

<template>
  <PlotPanel :title="`Results ${ids().join(' and ')}`">
    <div class="stack padded">
      <strong>{{
        comparable
          ? `${degrees(separationDeg(mapPosition(pair[0]), mapPosition(pair[1])))} apart`
          : 'These positions are not in one frame.'
      }}</strong>
      <dl>
        <template v-for="{ label, values } in rows" :key="label">
          <dt>{{ label }}</dt>
          <dd v-for="(value, i) in values" :key="i">{{ value }}</dd>
        </template>
      </dl>
    </div>
  </PlotPanel>
</template>

<style scoped>
dl {
  grid-template-columns: 0.7fr 1fr 1fr;
  row-gap: 6px;
}
</style>
