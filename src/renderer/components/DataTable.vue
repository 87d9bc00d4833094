<script setup lang="ts" generic="Row">
import { computed, ref, useTemplateRef } from 'vue';
import { useSize } from './size.ts';
import { cellText, type TableColumn } from './table.ts';

const ROW_PX = 24;

const { rows, columns, keyOf, label } = defineProps<{
  label: string;
  rows: Row[];
  columns: TableColumn<Row>[];
  keyOf: (row: Row) => string | number;
}>();
const selected = defineModel<(string | number)[]>('selected', { default: () => [] });
const emit = defineEmits<{ open: [row: Row] }>();

const order = ref<{ column: number; sign: number } | null>(null);
const sorted = computed(() => {
  if (!order.value) return rows;
  const { sign, column } = order.value;
  return rows.toSorted((first, second) => {
    const [a, b] = [first, second].map(columns[column].value);
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return (
      sign *
      (typeof a === 'number' && typeof b === 'number'
        ? a - b
        : String(a).localeCompare(String(b), 'en', { numeric: true }))
    );
  });
});

// Only the rows in view are in the page, so a catalog of any length scrolls alike.
const scroller = useTemplateRef<HTMLElement>('scroller');
const size = useSize(scroller);
const first = ref(0);
const visible = computed(() => sorted.value.slice(first.value, first.value + Math.ceil(size.height / ROW_PX) + 1));
const template = computed(() => ({
  gridTemplateColumns: columns.map(({ width = 1 }) => `minmax(0, ${width}fr)`).join(' '),
}));

function choose(row: Row, event: MouseEvent | KeyboardEvent): void {
  const key = keyOf(row);
  const others = selected.value.filter((each) => each !== key);
  if (!event.ctrlKey && !event.metaKey && !event.shiftKey) selected.value = [key];
  else
    selected.value = others.length < selected.value.length && event instanceof MouseEvent ? others : [...others, key];
}

function onKey(event: KeyboardEvent): void {
  const at = sorted.value.findIndex((row) => keyOf(row) === selected.value.at(-1));
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === 'Enter' && at >= 0) emit('open', sorted.value[at]);
  if (!step || !(at + step in sorted.value)) return;
  event.preventDefault();
  choose(sorted.value[at + step], event);
  const top = (at + step) * ROW_PX;
  scroller.value?.scrollTo({ top: Math.min(top, Math.max(scroller.value.scrollTop, top + 2 * ROW_PX - size.height)) });
}
</script>

<template>
  <div
    ref="scroller"
    class="fill table"
    role="grid"
    tabindex="0"
    :aria-label="label"
    :aria-rowcount="rows.length"
    @keydown.self="onKey"
    @scroll="first = Math.floor((scroller?.scrollTop ?? 0) / ROW_PX)"
  >
    <div class="line head" role="row" :style="template">
      <span
        v-for="(column, i) in columns"
        :key="column.title"
        role="columnheader"
        :aria-sort="order?.column !== i ? 'none' : order.sign > 0 ? 'ascending' : 'descending'"
      >
        <button class="quiet" @click="order = { column: i, sign: order?.column === i ? -order.sign : 1 }">
          {{ column.title }}{{ order?.column !== i ? '' : order.sign > 0 ? ' ↑' : ' ↓' }}
        </button>
      </span>
    </div>
    <div :style="{ height: `${rows.length * ROW_PX}px`, paddingTop: `${Math.min(first, rows.length) * ROW_PX}px` }">
      <div
        v-for="row in visible"
        :key="keyOf(row)"
        class="line"
        role="row"
        :style="template"
        :aria-selected="selected.includes(keyOf(row))"
        @click="choose(row, $event)"
        @dblclick="emit('open', row)"
      >
        <span v-for="column in columns" :key="column.title" role="gridcell" :title="cellText(column, row)">{{
          cellText(column, row)
        }}</span>
      </div>
    </div>
  </div>
</template>

<style scoped>
.table {
  overflow: auto;
  outline-offset: -2px;
  font-variant-numeric: tabular-nums;
}
.line {
  display: grid;
  gap: 8px;
  height: 24px;
  padding: 0 10px;
  line-height: 24px;
  user-select: none;
}
.line > span {
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}
.line:not(.head):hover {
  background: var(--ground);
}
.line[aria-selected='true'] {
  background: var(--selection) !important;
}
.head {
  position: sticky;
  top: 0;
  border-bottom: 1px solid var(--rule);
  background: var(--paper);
}
.head button {
  height: 22px;
  padding: 0;
}
</style>
