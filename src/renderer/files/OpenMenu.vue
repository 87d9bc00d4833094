<script setup lang="ts">
import { ref } from 'vue';
import type { Source } from '../../main/analysis/source.ts';
import { desktop } from '../api/client.ts';
import PopupMenu from '../components/PopupMenu.vue';
import { preferences } from '../workspace/preferences.ts';
import { overview, source } from '../workspace/workspace.ts';
import { openByDialog, openPaths, openSample, openSource } from './opening.ts';
import { choosePaths, fileName } from './paths.ts';

const typed = ref('');

async function amend(change: (paths: string[], current: Source) => Partial<Source>, multiple = false): Promise<void> {
  const paths = await choosePaths({ multiple });
  if (source.value && paths.length) await openSource({ ...source.value, ...change(paths, source.value) });
}

async function openFolder(): Promise<void> {
  await openPaths(await choosePaths({ webkitdirectory: true }));
}
</script>

<template>
  <PopupMenu label="Open">
    <button @click="openByDialog">Files…</button>
    <button @click="openFolder">A folder, as a batch…</button>
    <button @click="openSample">The sample</button>
    <form v-if="!desktop" @submit.prevent="openPaths([typed])">
      <input v-model="typed" required aria-label="Path to open" placeholder="A path on the server" />
    </form>
    <template v-if="overview.value">
      <span class="muted">Add to this file</span>
      <button
        v-if="overview.value.format.includes('GBM')"
        @click="amend((paths, { combinedWith }) => ({ combinedWith: [...combinedWith, ...paths] }), true)"
      >
        Other GBM detectors…
      </button>
      <template v-else>
        <button @click="amend(([attitude]) => ({ attitude }))">An attitude table…</button>
        <button @click="amend(([instrument]) => ({ instrument }))">An instrument file…</button>
      </template>
    </template>
    <span v-if="preferences.recentFiles.length" class="muted">Recent</span>
    <button v-for="file in preferences.recentFiles" :key="file" :title="file" @click="openPaths([file])">
      {{ fileName(file) }}
    </button>
  </PopupMenu>
</template>
