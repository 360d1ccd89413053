<script setup lang="ts">
import { focusOn } from '../session/browser.js';
import { useSession } from '../session/session.js';

const { activity, dataset, results } = useSession();
const { status, isBusy, fraction } = activity;
const { loaded } = dataset;
const { problem } = results;

function cancel(): void {
  activity.cancel();
  focusOn(loaded.value ? 'run' : 'choose');
}
</script>

<template>
  <div class="bar" :class="{ idle: !loaded && !status }">
    <button v-if="loaded" id="run" type="submit" form="question" class="button primary" :aria-disabled="isBusy">
      Run
    </button>
    <button v-if="isBusy" id="cancel" type="button" class="button" @click="cancel">Cancel</button>
    <p role="status" :class="{ refused: problem }">{{ problem?.message ?? status }}</p>
    <progress v-if="isBusy" aria-label="Progress" v-bind="fraction === undefined ? {} : { value: fraction }" />
  </div>
</template>
