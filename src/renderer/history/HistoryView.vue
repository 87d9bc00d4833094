<script setup lang="ts">
import { computed, onActivated, ref } from 'vue';
import type { Entry } from '../../main/history/records.ts';
import { api } from '../api/client.ts';
import DataTable from '../components/DataTable.vue';
import PlotPanel from '../components/PlotPanel.vue';
import { numberColumn, search, type TableColumn } from '../components/table.ts';
import { fileName, saveAs } from '../files/paths.ts';
import { entries } from '../workspace/result.ts';
import { remove, reopen } from './actions.ts';
import BatchPanel from './BatchPanel.vue';
import ComparisonPanel from './ComparisonPanel.vue';
import EntryPanel from './EntryPanel.vue';

const COLUMNS: TableColumn<Entry>[] = [
  { title: '#', value: ({ id }) => id, width: 0.5 },
  { title: 'File', value: ({ file, simulated }) => `${fileName(file)}${simulated ? ' (simulated)' : ''}`, width: 2.8 },
  { title: 'Burst (UTC)', value: ({ utc }) => utc?.slice(0, 16).replace('T', ' ') ?? null, width: 1.9 },
  { title: 'Method', value: ({ method }) => method, width: 1.4 },
  numberColumn('RA (°)', ({ ra }) => ra, 2),
  numberColumn('Dec (°)', ({ dec }) => dec, 2),
  { ...numberColumn<Entry>('90 % (deg²)', ({ area90 }) => area90), width: 1.3 },
  numberColumn('T90 (s)', ({ t90 }) => t90),
  { title: 'Tags', value: ({ tags }) => tags.join(', '), width: 1.2 },
  { title: 'Note', value: ({ note }) => note, width: 1.4 },
];

// Commands may have added results since it was last shown.
onActivated(entries.reload);
const query = ref('');
const selected = ref<number[]>([]);
const rows = computed(() => search((entries.value ?? []).toReversed(), COLUMNS, query.value));
const chosen = computed(() => (entries.value ?? []).filter(({ id }) => selected.value.includes(id)));

async function exportCsv(): Promise<void> {
  saveAs(
    'burstlab-history.csv',
    new Blob([await api.history.csv(rows.value.map(({ id }) => id))], { type: 'text/csv' }),
  );
}
</script>

<template>
  <div class="view history">
    <div class="stack">
      <BatchPanel class="batch" />
      <PlotPanel
        title="History"
        class="grow"
        :message="
          entries.error ??
          (entries.value?.length ? null : 'Nothing is saved yet. Localize a burst, or drop a folder here.')
        "
      >
        <template #tools>
          <input v-model="query" type="search" aria-label="Search the history" placeholder="Search" />
          <span class="grow muted">{{ rows.length }} shown</span>
          <button :disabled="!chosen.length" @click="remove(chosen.map(({ id }) => id))">Delete</button>
          <button :disabled="!rows.length" @click="exportCsv">Export CSV</button>
        </template>
        <DataTable
          v-model:selected="selected"
          label="Saved results"
          :rows
          :columns="COLUMNS"
          :key-of="(row) => row.id"
          @open="reopen($event.id)"
        />
      </PlotPanel>
    </div>
    <EntryPanel v-if="chosen.length === 1" :key="chosen[0].id" :entry="chosen[0]" />
    <ComparisonPanel v-else-if="chosen.length === 2" :pair="chosen" />
    <PlotPanel
      v-else
      title="Details"
      message="Select a result to annotate, reopen or rerun it. Ctrl-click a second one to compare them."
    />
  </div>
</template>

<style scoped>
.history {
  grid-template: minmax(0, 1fr) / minmax(0, 1fr) 440px;
}
.batch {
  height: 30%;
}
</style>
