<script setup lang="ts">
import { computed, onMounted, reactive, ref, useTemplateRef } from 'vue';
import { messageOf } from '../../core/errors.ts';
import { LAYOUTS, quantityOf, type Layout } from '../../core/formats/tables/mapping.ts';
import { UNITS } from '../../core/formats/units.ts';
import { openSource, unexplained } from './opening.ts';
import { fileName } from './paths.ts';

const { pending } = defineProps<{ pending: NonNullable<typeof unexplained.value> }>();
const dialog = useTemplateRef<HTMLDialogElement>('dialog');
onMounted(() => dialog.value?.showModal());

const layout = ref<Layout>('two-hit');
const columns = reactive<Partial<Record<string, string>>>({});
const units = reactive({ time: '', energy: '', length: '' });
const error = ref('');
const roles = computed(() => [...LAYOUTS[layout.value].needs, ...LAYOUTS[layout.value].mayHave]);

async function submit(): Promise<void> {
  const mapping = roles.value.flatMap((role) => {
    const [column, quantity] = [columns[role], quantityOf(role)];
    return column ? [[role, { column, unit: quantity ? units[quantity] : '' }] as const] : [];
  });
  await openSource({ ...pending.source, columns: Object.fromEntries(mapping) }).catch(
    (cause: unknown) => (error.value = messageOf(cause)),
  );
}
</script>

<template>
  <dialog ref="dialog" aria-label="Columns" @close="unexplained = null">
    <form class="stack" @submit.prevent="submit">
      <h2>What are the columns of {{ fileName(pending.source.file) }}?</h2>
      <p class="muted">Burstlab never guesses a unit. Your answer is kept for tables with the same headings.</p>
      <label>
        Each row holds
        <select v-model="layout">
          <option v-for="({ label }, name) in LAYOUTS" :key="name" :value="name">{{ label }}</option>
        </select>
      </label>
      <div class="roles">
        <label v-for="role in roles" :key="role">
          {{ role }}
          <select v-model="columns[role]" :aria-label="role" :required="LAYOUTS[layout].needs.includes(role)">
            <option value="">–</option>
            <option v-for="name in pending.headings.names" :key="name">{{ name }}</option>
          </select>
        </label>
      </div>
      <div class="row">
        <label v-for="(names, quantity) in UNITS" :key="quantity">
          Unit of {{ quantity }}
          <select v-model="units[quantity]" :required="quantity !== 'time' || Boolean(columns.time)">
            <option v-for="name in names" :key="name">{{ name }}</option>
          </select>
        </label>
      </div>
      <p v-if="error" class="error" role="alert">{{ error }}</p>
      <div class="row end">
        <button type="button" @click="dialog?.close()">Cancel</button>
        <button class="primary">Open</button>
      </div>
    </form>
  </dialog>
</template>

<style scoped>
.roles {
  display: grid;
  grid-template-columns: repeat(4, auto);
  gap: 8px 16px;
}
.roles label {
  justify-content: space-between;
}
</style>
