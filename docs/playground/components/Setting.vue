<!-- One labelled control: a list if it has options, and otherwise an input of the given type. -->
<script setup lang="ts">
import { computed } from 'vue';
import { type Field, LABELS } from '../choices/labels.js';
import { useSession } from '../session/session.js';

defineOptions({ inheritAttrs: false });
const props = defineProps<{ field: Field; hint?: string; options?: [value: string, text: string][]; type?: string }>();
const value = defineModel<string | number | boolean>();
const { problem } = useSession().results;
const wiring = computed(() => ({
  id: props.field,
  'aria-describedby': props.hint && `${props.field}-hint`,
  'aria-invalid': problem.value?.field === props.field,
}));
</script>

<template>
  <div class="setting" :class="type">
    <label :for="field">{{ LABELS[field] }}</label>
    <select v-if="options" v-model="value" v-bind="wiring">
      <option v-for="[ option, text ] in options" :key="option" :value="option">{{ text }}</option>
    </select>
    <input v-else v-model="value" :type="type ?? 'text'" v-bind="{ ...$attrs, ...wiring }">
    <span v-if="hint" :id="`${field}-hint`" class="hint">{{ hint }}</span>
  </div>
</template>
