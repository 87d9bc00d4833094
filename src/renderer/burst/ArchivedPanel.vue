<script setup lang="ts">
import { partText } from '../../core/detector/wording.ts';
import type { SavedAnalysis } from '../../main/history/records.ts';
import PlotPanel from '../components/PlotPanel.vue';
import { rerun } from '../history/actions.ts';

defineProps<{ archived: SavedAnalysis }>();
</script>

<template>
  <PlotPanel :title="`Result ${archived.entry.id}, as it was saved`">
    <template #tools>
      <span class="grow" />
      <button @click="rerun(archived.entry.id)">Rerun</button>
    </template>
    <dl class="padded">
      <dt>Saved</dt>
      <dd>
        {{ archived.entry.savedAt.slice(0, 19).replace('T', ' ') }} UTC, by Burstlab {{ archived.provenance.burstlab }}
      </dd>
      <dt>File</dt>
      <dd>{{ archived.source.file }}</dd>
      <dt>SHA-256</dt>
      <dd>{{ archived.provenance.fileSha256 }}</dd>
      <dt>Instrument</dt>
      <dd>{{ archived.provenance.instrument.name }} ({{ archived.provenance.instrument.fingerprint }})</dd>
      <dt>Sky</dt>
      <dd>
        {{
          archived.settings.maxThetaDeg < 180 ? `within ${archived.settings.maxThetaDeg}° of the boresight` : 'whole'
        }}
      </dd>
      <dt>Calibration</dt>
      <dd>
        {{ archived.settings.calibration.name || 'none named' }}; masked:
        {{ archived.settings.calibration.masks.map(partText).join(', ') || 'nothing' }}
      </dd>
      <template v-if="archived.entry.note">
        <dt>Note</dt>
        <dd>{{ archived.entry.note }}</dd>
      </template>
    </dl>
  </PlotPanel>
</template>
