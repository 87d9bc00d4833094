<script setup lang="ts">
import { useId } from 'vue';

defineProps<{ label: string; disabled?: boolean }>();
const id = useId();

function closeOnButton({ target, currentTarget }: MouseEvent): void {
  if (target instanceof HTMLButtonElement) (currentTarget as HTMLElement).hidePopover();
}
</script>

<template>
  <button :popovertarget="id" :disabled :style="{ anchorName: `--${id}` }">{{ label }} ▾</button>
  <div :id popover class="menu" :style="{ positionAnchor: `--${id}` }" @click="closeOnButton"><slot /></div>
</template>

<style scoped>
.menu {
  inset: auto;
  top: anchor(bottom);
  right: anchor(right);
  position-try-fallbacks: flip-block, flip-inline;
  margin: 2px 0;
  padding: 8px;
  border: 1px solid var(--rule);
  border-radius: 6px;
  background: var(--paper);
  box-shadow: 0 6px 24px #0004;
  color: inherit;
}
.menu:popover-open {
  display: flex;
  flex-direction: column;
  gap: 4px;
}
.menu > :deep(button) {
  border-color: transparent;
  text-align: left;
}
</style>
