<script setup lang="ts">
import { computed } from 'vue';
import { addSpectra, CENSUS_EDGES_KEV } from '../../core/detector/census.ts';
import { partText } from '../../core/detector/wording.ts';
import { SEGMENTS } from '../../core/instrument/segments.ts';
import { range, sum } from '../../core/math/arrays.ts';
import ChartPanel from '../components/ChartPanel.vue';
import { chartOption, steps } from '../components/charts.ts';
import { palette, SERIES } from '../components/palette.ts';
import { timeOrigin } from '../workspace/workspace.ts';
import { census, rate, selection } from './review.ts';

const POOLED = 4;

const boxes = computed(() =>
  (census.value?.boxes ?? []).map((box, index) => ({ ...box, index })).filter(({ segment }) => segment >= 0),
);
const chosen = computed(() =>
  boxes.value.filter(({ name, segment }) => [name, SEGMENTS[segment]].includes(selection.value.part.box)),
);
const layerCount = computed(() => chosen.value.at(0)?.pixels[2] ?? 1);

const box = computed({
  get: () => selection.value.part.box,
  set: (name) => (selection.value = { part: { box: name }, layer: null }),
});
const layer = computed({
  get: () => selection.value.layer,
  set: (index) => (selection.value = { part: { box: box.value }, layer: index }),
});

const spectrumOption = computed(() => {
  if (!census.value) return null;
  const { spectra, liveS } = census.value;
  const edges = CENSUS_EDGES_KEV.filter((_, i) => i % POOLED === 0);
  const series = chosen.value.map(({ name, index }, i) => {
    const counts = addSpectra(spectra[index].filter((_, each) => layer.value === null || each === layer.value));
    const density = range(edges.length - 1).map(
      (bin) => sum(counts, bin * POOLED, (bin + 1) * POOLED) / liveS / (edges[bin + 1] - edges[bin]) || NaN,
    );
    return steps(name, edges, density, SERIES[i % SERIES.length]);
  });
  return chartOption(
    { name: 'Energy (keV)', log: true, min: 15, max: 5000 },
    { name: 'Hits/s/keV', log: true },
    series,
  );
});

const rateOption = computed(
  () =>
    rate.value &&
    chartOption({ name: `Seconds since TIME ${timeOrigin.value}` }, { name: 'Hits/s' }, [
      steps(
        partText(selection.value.part),
        rate.value.edges.map((time) => time - timeOrigin.value),
        rate.value.total,
        palette.value.ink,
      ),
    ]),
);
</script>

<template>
  <ChartPanel title="Spectrum" :option="spectrumOption" otherwise="Counting hits…">
    <select v-model="box" aria-label="Segment or module">
      <optgroup v-for="(name, segment) in SEGMENTS" :key="name" :label="name">
        <option :value="name">All of {{ name }}</option>
        <option v-for="each in boxes.filter((one) => one.segment === segment)" :key="each.name">{{ each.name }}</option>
      </optgroup>
    </select>
    <select v-if="layerCount > 1" v-model="layer" aria-label="Depth layer">
      <option :value="null">All layers</option>
      <option v-for="down in layerCount" :key="down" :value="layerCount - down">Layer {{ down }}</option>
    </select>
  </ChartPanel>
  <ChartPanel title="Rate" :option="rateOption" :otherwise="rate.error ?? 'Counting hits…'" :stale="rate.stale" />
</template>
