<script setup lang="ts">
import type { Product } from '../../main/products.ts';
import { asJob } from '../api/activity.ts';
import { api } from '../api/client.ts';
import PopupMenu from '../components/PopupMenu.vue';
import { saveAs } from '../files/paths.ts';
import { armCutDeg } from '../methods/arm-cut.ts';
import { localizeAndSave, preview, shown } from '../workspace/result.ts';
import { saveReport } from './report.ts';

const LABELS: Record<Product, string> = {
  skymap: 'Sky map (HEALPix FITS)',
  notice: 'GCN notice (JSON)',
  events: 'ARM-selected events (FITS)',
  spectra: 'Spectra and response (OGIP)',
  lightcurve: 'Light curve (CSV)',
};

/** A product always comes from a saved result, so that it can be traced. */
async function save(product: Product): Promise<void> {
  const id = await localizeAndSave();
  if (id === null) return;
  const files = await asJob('Exporting', (job) =>
    api.history.product({ id, product, armCutDeg: armCutDeg.value }, job),
  );
  for (const { name, blob } of files) saveAs(name, blob);
}
</script>

<template>
  <template v-if="shown">
    <button title="Ctrl+S" :disabled="preview.stale" @click="saveReport">Report</button>
    <PopupMenu label="Export">
      <button v-for="(label, product) in LABELS" :key="product" @click="save(product)">{{ label }}</button>
    </PopupMenu>
  </template>
</template>
