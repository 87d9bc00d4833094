<script setup lang="ts">
import { cancelAll } from '../api/activity.ts';
import DataTable from '../components/DataTable.vue';
import PlotPanel from '../components/PlotPanel.vue';
import type { TableColumn } from '../components/table.ts';
import { fileName } from '../files/paths.ts';
import { batch, type Batch } from './batch.ts';

const COLUMNS: TableColumn<Batch['outcomes'][number]>[] = [
  { title: 'File', value: ({ file }) => fileName(file) },
  { title: 'Outcome', value: ({ text }) => text, width: 4 },
];
</script>

<template>
  <PlotPanel v-if="batch" title="Batch">
    <template #tools>
      <progress :value="batch.outcomes.length" :max="batch.total" aria-label="Files done" />
      <span class="grow">{{ batch.outcomes.length }} of {{ batch.total }} files</span>
      <button v-if="batch.running" @click="cancelAll">Stop</button>
      <button v-else @click="batch = null">Close</button>
    </template>
    <DataTable label="Batch outcomes" :rows="batch.outcomes" :columns="COLUMNS" :key-of="(row) => row.file" />
  </PlotPanel>
</template>
