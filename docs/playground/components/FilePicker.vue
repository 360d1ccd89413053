<script setup lang="ts">
import { ref } from 'vue';
import { useSession } from '../session/session.js';

defineProps<{ isReady: boolean }>();
const { dataset } = useSession();
const { failure, loaded } = dataset;
const input = ref<HTMLInputElement>();

function openPicked(): void {
  if (!input.value) return;
  dataset.open([...(input.value.files ?? [])]);
  // So that the same file can be picked again after it was mended.
  input.value.value = '';
}
</script>

<template>
  <div class="drop" :class="{ compact: loaded }">
    <div>
      <strong class="invitation">Drop {{ loaded ? 'another' : 'a' }} table here</strong>
      <span class="hint">CSV, xlsx, JSON, Parquet or LIBSVM, with one row for each case</span>
    </div>
    <div class="buttons">
      <button
        id="choose"
        type="button"
        class="button"
        :class="{ primary: !loaded }"
        :disabled="!isReady"
        @click="input?.click()"
      >
        Choose a file
      </button>
      <button type="button" class="button" :disabled="!isReady" @click="dataset.openSample()">Use the sample</button>
    </div>
    <input ref="input" type="file" hidden @change="openPicked">
  </div>
  <p v-if="failure" id="read-failure" class="note failure" role="alert" tabindex="-1">{{ failure }}</p>
</template>
