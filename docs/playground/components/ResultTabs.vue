<script setup lang="ts">
import { computed } from 'vue';
import { fitToContent } from '../session/browser.js';
import { STEPS } from '../session/results.js';
import { useSession } from '../session/session.js';

const { results } = useSession();
const { selected, downloadFailure } = results;
const result = computed(() => results.of.value[selected.value]);
</script>

<template>
  <div class="tabs" role="tablist" aria-labelledby="results" @keydown="results.moveSelection($event)">
    <button
      v-for="({ title }, step) in STEPS"
      :id="`tab-${step}`"
      :key="step"
      type="button"
      role="tab"
      aria-controls="panel"
      :aria-selected="step === selected"
      :tabindex="step === selected ? 0 : -1"
      @click="selected = step"
    >
      <span class="name">{{ title }}</span>
      <strong>{{ results.summary(step).headline }}</strong>
      <span class="hint">{{ results.summary(step).detail }}</span>
    </button>
  </div>
  <div id="panel" role="tabpanel" :aria-labelledby="`tab-${selected}`">
    <p v-if="results.isOutdated(selected)" class="note warning">This is for earlier choices. Run again to update it.</p>
    <p v-if="result?.failure" class="note failure">{{ result.failure }}</p>
    <template v-if="result?.output">
      <div class="buttons">
        <span class="hint">Download</span>
        <button
          v-for="{ label, start } in results.downloads(selected)"
          :key="label"
          type="button"
          class="button small"
          @click="start()"
        >
          {{ label }}
        </button>
      </div>
      <p v-if="downloadFailure" class="note failure" role="alert">{{ downloadFailure }}</p>
      <details>
        <summary>The same in a terminal</summary>
        <pre class="command">{{ result.command }}</pre>
      </details>
      <div class="report">
        <!-- With no scripts allowed, the same origin only lets this page measure the report. -->
        <iframe
          :key="result.output.html"
          class="paper"
          sandbox="allow-same-origin"
          :title="STEPS[selected].title"
          :srcdoc="result.output.html"
          @load="fitToContent($event.target as HTMLIFrameElement)"
        />
      </div>
    </template>
  </div>
</template>
