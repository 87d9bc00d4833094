<script setup lang="ts">
import { partText } from '../../core/detector/wording.ts';
import { SEGMENTS } from '../../core/instrument/segments.ts';
import { sum } from '../../core/math/arrays.ts';
import { threeFigures } from '../../core/wording.ts';
import PlotPanel from '../components/PlotPanel.vue';
import { census, rate, selection } from './review.ts';

/** On the diagonal, a segment alone; elsewhere, both segments with or without others. */
function pairRate(a: number, b: number): string {
  if (!census.value) return '';
  const both = (1 << a) | (1 << b);
  return threeFigures(
    sum(census.value.byMask.filter((_, mask) => (a === b ? mask === both : (mask & both) === both))) /
      census.value.liveS,
  );
}
</script>

<template>
  <PlotPanel title="Coincidences">
    <template #tools><span class="muted">events/s; alone on the diagonal</span></template>
    <table class="padded">
      <thead>
        <tr>
          <td />
          <th v-for="name in SEGMENTS" :key="name" scope="col">{{ name }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="(name, a) in SEGMENTS" :key="name">
          <th scope="row">{{ name }}</th>
          <td v-for="(_, b) in SEGMENTS" :key="b">{{ b <= a ? pairRate(a, b) : '' }}</td>
        </tr>
        <tr v-if="rate.value">
          <th scope="row">Selected: {{ partText(selection.part) }}</th>
          <td v-for="(each, i) in rate.value.coincidences" :key="i">{{ threeFigures(each) }}</td>
        </tr>
      </tbody>
    </table>
  </PlotPanel>
</template>

<style scoped>
table {
  border-spacing: 0;
  font-variant-numeric: tabular-nums;
  text-align: right;
}
th {
  color: var(--muted);
  font-weight: normal;
}
</style>
