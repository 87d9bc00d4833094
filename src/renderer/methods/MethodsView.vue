<script setup lang="ts">
import { overview } from '../workspace/workspace.ts';
import { canLocalize } from '../workspace/result.ts';
import ArmPanels from './ArmPanels.vue';
import MethodPanel from './MethodPanel.vue';
</script>

<template>
  <div v-if="overview.value && canLocalize" class="view methods">
    <div class="columns"><MethodPanel v-for="method in overview.value.methods" :key="method.name" :method /></div>
    <div class="columns"><ArmPanels /></div>
  </div>
  <p v-else class="empty">
    {{
      overview.value
        ? `No method suits this file: ${overview.value.methods[0].obstacle}.`
        : 'Open a file to see every method on its burst, side by side.'
    }}
  </p>
</template>

<style scoped>
.methods {
  grid-template-rows: minmax(0, 1.2fr) minmax(0, 1fr);
}
.columns {
  display: grid;
  grid-auto-columns: minmax(0, 1fr);
  grid-auto-flow: column;
  gap: 8px;
}
</style>
