<script setup lang="ts">
import { ref } from 'vue';
import { desktop } from '../api/client.ts';
import { preferences } from '../workspace/preferences.ts';
import { view } from '../workspace/workspace.ts';
import { openByDialog, openPaths, openSample } from './opening.ts';
import { fileName } from './paths.ts';

const typed = ref('');
</script>

<template>
  <div class="welcome">
    <h1>Find where a burst came from</h1>
    <p>
      Open or drop an event file: CC-Box FITS, CSV or HDF5, MEGAlib, a Geant4 hit list, Fermi GBM TTE or BATSE cat64ms.
      Drop a folder to analyse it as a batch.
    </p>
    <div class="row">
      <button class="primary" @click="openSample">Open the sample</button>
      <button @click="openByDialog">Open a file…</button>
      <button @click="view = 'Simulate'">Simulate a burst</button>
    </div>
    <form v-if="!desktop" class="row" @submit.prevent="openPaths([typed])">
      <input
        v-model="typed"
        class="grow"
        required
        aria-label="Path on the server"
        placeholder="A file or folder on the server"
      />
      <button>Open path</button>
    </form>
    <template v-if="preferences.recentFiles.length">
      <h2>Recent files</h2>
      <button
        v-for="file in preferences.recentFiles"
        :key="file"
        class="recent"
        :title="file"
        @click="openPaths([file])"
      >
        {{ fileName(file) }} <span class="muted">{{ file }}</span>
      </button>
    </template>
  </div>
</template>

<style scoped>
.welcome {
  display: flex;
  flex-direction: column;
  gap: 12px;
  width: 560px;
  margin: 12vh auto 0;
}
h1 {
  margin: 0;
  font-size: 24px;
  font-weight: 600;
}
h2 {
  margin-top: 16px;
}
.recent {
  margin-top: -8px;
  overflow: hidden;
  border-color: transparent;
  background: none;
  text-align: left;
  text-overflow: ellipsis;
}
</style>
