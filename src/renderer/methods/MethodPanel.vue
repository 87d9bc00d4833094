<script setup lang="ts">
import { computed } from 'vue';
import { imageOf, valueToward, type FieldImage } from '../../core/imaging/field.ts';
import { mapPosition } from '../../core/localization/localization.ts';
import { inMapFrame } from '../../core/localization/visible-sky.ts';
import { separationDeg } from '../../core/sky/directions.ts';
import { tileFinder } from '../../core/sky/sky-map.ts';
import { degrees, threeFigures } from '../../core/wording.ts';
import { api, type Output } from '../api/client.ts';
import { resource } from '../api/resource.ts';
import PlotPanel from '../components/PlotPanel.vue';
import FieldPicture from '../sky/FieldPicture.vue';
import { method as chosen, openFile, settings, source, truth, view } from '../workspace/workspace.ts';

/** As in the paper's Figure 4, every map is shown over the same field, unless the burst lies beyond it. */
const FIELD_DEG = 36;

const { method } = defineProps<{ method: Output<typeof api.analysis.overview>['methods'][number] }>();

const outcome = resource(
  method.label,
  () =>
    source.value && view.value === 'Methods' && !method.obstacle
      ? { source: source.value, settings: { ...settings.value, method: method.name }, save: false }
      : null,
  api.analysis.localize,
  openFile,
);

const image = computed((): FieldImage | null => {
  if (!outcome.value) return null;
  const { maps, result } = outcome.value;
  const field = { size: 256, halfWidthDeg: result.theta < FIELD_DEG ? FIELD_DEG : result.theta < 85 ? 90 : 180 };
  const { posterior, image: own } = maps;
  if (posterior) {
    const tileAt = tileFinder(posterior);
    return imageOf(field, (toward) => posterior.densityPerSr[tileAt(inMapFrame(maps, toward))]);
  }
  return own && imageOf(field, (toward) => valueToward(own, toward));
});

const message = computed(() => {
  const obstacle = method.obstacle ?? outcome.error;
  return obstacle
    ? `No position: ${obstacle}.`
    : outcome.value
      ? null
      : outcome.stale
        ? 'Localizing…'
        : 'There is no burst.';
});

function use(): void {
  chosen.value = method.name;
  view.value = 'Burst';
}
</script>

<template>
  <PlotPanel :title="method.label" :message :stale="outcome.stale" figure>
    <template v-if="outcome.value && image">
      <FieldPicture :title="method.label" :image :found="outcome.value.result" caption="Instrument frame" />
      <div class="stack padded facts">
        <dl>
          <dt>θ, φ</dt>
          <dd>{{ degrees(outcome.value.result.theta) }}, {{ degrees(outcome.value.result.phi) }}</dd>
          <dt>90 % area</dt>
          <dd>
            {{
              outcome.value.result.area90 === null ? 'not given' : `${threeFigures(outcome.value.result.area90)} deg²`
            }}
          </dd>
          <template v-if="truth">
            <dt>From the truth</dt>
            <dd>{{ degrees(separationDeg(mapPosition(outcome.value.result), mapPosition(truth))) }}</dd>
          </template>
          <template v-if="outcome.value.result.model">
            <dt>Model</dt>
            <dd>{{ outcome.value.result.model.name }}</dd>
          </template>
        </dl>
        <p v-for="warning in outcome.value.result.warnings" :key="warning" class="caution">{{ warning }}</p>
        <span><button @click="use">Show on the sky</button></span>
      </div>
    </template>
  </PlotPanel>
</template>

<style scoped>
.facts {
  height: 140px;
  overflow: auto;
}
</style>
