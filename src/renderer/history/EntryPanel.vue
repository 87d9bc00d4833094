<script setup lang="ts">
import { ref } from 'vue';
import { summaryLines } from '../../core/wording.ts';
import type { Annotations, Entry } from '../../main/history/records.ts';
import { api } from '../api/client.ts';
import PlotPanel from '../components/PlotPanel.vue';
import { entries } from '../workspace/result.ts';
import { reopen, rerun } from './actions.ts';

const { entry } = defineProps<{ entry: Entry }>();
const [tags, note] = [ref(entry.tags.join(', ')), ref(entry.note)];

/** On every keystroke, so that closing the window loses nothing. Each write waits for the last, to keep their order. */
let written = Promise.resolve();
function annotate(): Promise<void> {
  const annotations: Annotations = {
    note: note.value,
    tags: [
      ...new Set(
        tags.value
          .split(',')
          .map((tag) => tag.trim())
          .filter(Boolean),
      ),
    ],
  };
  const { id } = entry;
  entries.value = entries.value?.map((each) => (each.id === id ? { ...each, ...annotations } : each)) ?? null;
  return (written = written.catch(() => undefined).then(() => api.history.annotate({ id, ...annotations })));
}
</script>

<template>
  <PlotPanel :title="`Result ${entry.id}`">
    <template #tools>
      <span v-if="entry.simulated" class="badge">Simulated</span>
      <span class="grow" />
      <button class="primary" @click="reopen(entry.id)">Reopen</button>
      <button @click="rerun(entry.id)">Rerun</button>
    </template>
    <div class="stack padded">
      <p v-for="warning in entry.warnings" :key="warning" class="caution">{{ warning }}</p>
      <dl>
        <template
          v-for="[label, value] in [['File', entry.file], ['Method', entry.method], ...summaryLines(entry)]"
          :key="label"
        >
          <dt>{{ label }}</dt>
          <dd>{{ value }}</dd>
        </template>
      </dl>
      <input v-model="tags" aria-label="Tags" placeholder="Tags, with commas between" @input="annotate" />
      <textarea v-model="note" aria-label="Note" placeholder="Note" rows="5" @input="annotate" />
    </div>
  </PlotPanel>
</template>
