<script setup lang="ts">
import { useRouter } from 'vitepress';
import { onMounted, ref } from 'vue';
import { acceptDrops } from '../session/browser.js';
import { seal } from '../session/seal.js';
import { provideSession } from '../session/session.js';
import ChoicesForm from './ChoicesForm.vue';
import DataPreview from './DataPreview.vue';
import FilePicker from './FilePicker.vue';
import ReadingForm from './ReadingForm.vue';
import ResultTabs from './ResultTabs.vue';
import RunBar from './RunBar.vue';
import './playground.css';

const { dataset, results } = provideSession();
const { loaded, choices, file } = dataset;
const router = useRouter();
const [isReady, isDragging] = [ref(false), ref(false)];

onMounted(() => {
  seal(router);
  acceptDrops(
    (isOver) => (isDragging.value = isOver),
    (files) => dataset.open(files),
  );
  isReady.value = true;
});
</script>

<template>
  <div class="pg" :class="{ dragging: isDragging }">
    <div>
      <section class="step" aria-labelledby="data">
        <h2 id="data"><span aria-hidden="true">1</span>Your data</h2>
        <FilePicker :is-ready="isReady" />
        <DataPreview v-if="loaded" :data="loaded.data" />
        <ReadingForm v-if="file" :file="file" />
      </section>
      <section v-if="loaded && choices" class="step" aria-labelledby="choices">
        <h2 id="choices"><span aria-hidden="true">2</span>Your question</h2>
        <ChoicesForm v-model="choices" :data="loaded.data" />
      </section>
      <RunBar />
    </div>
    <section v-if="Object.keys(results.of.value).length > 0" class="step" aria-labelledby="results">
      <h2 id="results" tabindex="-1"><span aria-hidden="true">3</span>Results</h2>
      <ResultTabs />
    </section>
  </div>
</template>
