<script setup lang="ts">
import { mentionsControl, OPTIONS } from '../choices/labels.js';
import { shown } from '../session/preview.js';
import { useSession } from '../session/session.js';
import Setting from './Setting.vue';

defineProps<{ file: File }>();
const { dataset } = useSession();
const { reading } = dataset;
</script>

<template>
  <details :open="mentionsControl(dataset.failure.value)">
    <summary>How {{ shown(file.name) }} is read</summary>
    <form class="settings" novalidate @submit.prevent="dataset.read()">
      <Setting v-model="reading.delimiter" field="delimiter" :options="OPTIONS.delimiter" />
      <Setting v-model="reading.decimal" field="decimal" :options="OPTIONS.decimal" />
      <Setting v-model="reading.dateOrder" field="dateOrder" :options="OPTIONS.dateOrder" />
      <Setting v-model="reading.skipRows" field="skipRows" type="number" min="0" placeholder="Recognise" />
      <Setting v-model="reading.headerRows" field="headerRows" type="number" min="1" placeholder="Recognise" />
      <Setting v-model="reading.sheet" field="sheet" placeholder="The first table" hint="Its name or position" />
      <Setting v-model="reading.encoding" field="encoding" placeholder="UTF-8" hint="Such as windows-1252" />
      <Setting v-model="reading.missing" field="missing" hint="Beside NA and the like, with commas" />
      <Setting v-model="reading.categorical" field="categorical" hint="Kept as written; names with commas" />
      <div class="wide">
        <Setting v-model="reading.header" field="header" type="checkbox" />
        <Setting v-model="reading.exactText" field="exactText" type="checkbox" />
        <button type="submit" class="button">Read it again</button>
      </div>
    </form>
  </details>
</template>
