<script setup lang="ts">
const {
  label,
  min,
  max,
  decimals = 3,
  unit = '',
} = defineProps<{ label: string; min?: number; max?: number; decimals?: number; unit?: string }>();
const value = defineModel<number | null>({ required: true });

const text = () => (value.value === null ? '' : String(Number(value.value.toFixed(decimals))));

/** What is out of range is pointed out, and not taken. */
function commit({ target }: Event): void {
  const input = target as HTMLInputElement;
  if (input.reportValidity() && input.value !== '') value.value = input.valueAsNumber;
  else if (input.value === '') input.value = text();
}
</script>

<template>
  <span class="field"
    ><input type="number" step="any" :min :max :value="text()" :aria-label="label" @change="commit" />{{ unit }}</span
  >
</template>

<style scoped>
.field {
  display: inline-flex;
  align-items: center;
  gap: 4px;
  white-space: nowrap;
}
input {
  min-width: 52px;
  field-sizing: content;
  appearance: textfield;
  text-align: right;
}
input::-webkit-inner-spin-button {
  display: none;
}
</style>
