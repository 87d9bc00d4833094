<script setup lang="ts">
import { computed, ref } from 'vue';
import { NETWORK_LABELS } from '../../core/localization/settings.ts';
import { asJob, notify } from '../api/activity.ts';
import { api, type Output } from '../api/client.ts';
import { resource } from '../api/resource.ts';
import DataTable from '../components/DataTable.vue';
import PlotPanel from '../components/PlotPanel.vue';
import { numberColumn, type TableColumn } from '../components/table.ts';
import { choosePaths } from '../files/paths.ts';
import { method, models, overview, view } from '../workspace/workspace.ts';

type Row = Output<typeof api.simulation.models>['models'][number];

const COLUMNS: TableColumn<Row>[] = [
  { title: 'Model', value: ({ name }) => name, width: 2 },
  { title: 'Network', value: (row) => NETWORK_LABELS[row.method], width: 1.2 },
  {
    title: 'Origin',
    value: ({ shipped, fits }) => `${shipped ? 'Shipped' : 'Yours'}${fits ? '' : ', for another instrument'}`,
  },
  numberColumn('Duration (s)', ({ durationS }) => durationS),
  { ...numberColumn('Flux (ph/cm²/s)', ({ flux }) => flux), width: 1.2 },
  { ...numberColumn('Field (°)', ({ fieldOfViewDeg }) => fieldOfViewDeg), width: 0.7 },
  numberColumn('Map (pixels)', ({ inputs }) => inputs.size),
  { ...numberColumn('Mean offset (°)', ({ measured }) => measured?.meanOffsetDeg ?? null), width: 1.2 },
  numberColumn('Median (°)', ({ measured }) => measured?.medianOffsetDeg ?? null),
  { title: 'Measured on', value: ({ measured }) => measured?.on ?? 'not measured', width: 2.2 },
];

const bank = resource(
  'Reading the bank',
  () => true,
  (_, job) => api.simulation.models(undefined, job),
);
const selected = ref<string[]>([]);
const chosen = computed(() => bank.value?.models.find(({ path }) => path === selected.value[0]));

async function importModel(): Promise<void> {
  const paths = await choosePaths({ multiple: true });
  if (paths.length === 0) return;
  const [card, weights] = ['.json', '.onnx'].map((ending) => paths.find((path) => path.toLowerCase().endsWith(ending)));
  if (!card || !weights) throw new Error("Choose a model's two files together: its .onnx weights and its .json card.");
  const name = await asJob('Checking the model', (job) => api.simulation.importModel({ card, weights }, job));
  bank.reload();
  notify({ text: `Imported ${name}.`, isError: false });
}

function use({ method: network, name }: Row): void {
  models.value[network] = name;
  [method.value, view.value] = [network, 'Burst'];
}
</script>

<template>
  <div class="view">
    <PlotPanel title="Model bank" :message="bank.error">
      <template #tools>
        <span class="grow muted"
          >ComptonUNet, Unet and ComptonNet each take their model nearest to a burst's T90 and flux, among those for
          {{ bank.value?.instrumentName }}.</span
        >
        <button :disabled="!chosen?.fits || !overview.value?.hasChannels" @click="chosen && use(chosen)">
          Use on this burst
        </button>
        <button @click="importModel">Import a model…</button>
      </template>
      <DataTable
        v-model:selected="selected"
        label="Models"
        :rows="bank.value?.models ?? []"
        :columns="COLUMNS"
        :key-of="(row) => row.path"
      />
      <p v-if="chosen" class="padded muted">
        {{ chosen.parameters.toLocaleString('en') }} parameters, trained on {{ chosen.trainedOn }}. SHA-256
        {{ chosen.sha256 }}
      </p>
    </PlotPanel>
  </div>
</template>
