<script setup lang="ts">
import { computed } from 'vue';
import { RANGES } from '../choices/check.js';
import type { Choices } from '../choices/choices.js';
import { OPTIONS } from '../choices/labels.js';
import { canBeTarget } from '../choices/profile.js';
import { shown } from '../session/preview.js';
import { useSession } from '../session/session.js';
import type { ProfiledData } from '../worker/jobs.js';
import ColumnChips from './ColumnChips.vue';
import Setting from './Setting.vue';
import YesChoice from './YesChoice.vue';

const props = defineProps<{ data: ProfiledData }>();
const choices = defineModel<Choices>({ required: true });
const { dataset, results } = useSession();
const targets = computed(() =>
  props.data.profiles.filter(canBeTarget).map(({ name }): [string, string] => [name, shown(name)]),
);
const names = computed(() => props.data.profiles.map(({ name }) => name));
const others = computed(() => names.value.filter((name) => name !== choices.value.target));
const at = computed(() => names.value.indexOf(choices.value.target));
</script>

<template>
  <form id="question" novalidate @submit.prevent="results.run()">
    <div class="pair">
      <Setting
        field="target"
        :model-value="choices.target"
        :options="targets"
        hint="Numbers, or up to 50 categories"
        @update:model-value="dataset.setTarget(String($event))"
      />
      <YesChoice v-model="choices.yes" :column="data.columns[at]" :profile="data.profiles[at]" />
    </div>
    <div class="pair">
      <ColumnChips
        v-model="choices.protected"
        field="protected"
        :names="others"
        hint="Their groups, and every intersection, are compared."
      />
      <ColumnChips
        v-model="choices.ignore"
        field="ignore"
        :names="others"
        hint="Such as identifiers, or what gives the answer away."
      />
    </div>
    <div class="settings">
      <Setting v-model="choices.audited" field="audited" :options="OPTIONS.audited" />
      <Setting v-model="choices.model" field="model" :options="OPTIONS.model" />
      <Setting
        v-model="choices.gamma"
        field="gamma"
        type="number"
        v-bind="RANGES.gamma"
        hint="At 0.01, a tenth of the rows may be 10 points off the overall rate"
      />
      <Setting
        v-model="choices.maxDepth"
        field="maxDepth"
        type="number"
        v-bind="RANGES.maxDepth"
        hint="The most questions on a path"
      />
    </div>
    <details>
      <summary>More settings</summary>
      <div class="settings">
        <Setting
          v-model="choices.measure"
          field="measure"
          :options="OPTIONS.measure"
          hint="A recorded column is always audited on who gets a yes"
        />
        <Setting
          v-model="choices.leafPenalty"
          field="leafPenalty"
          type="number"
          v-bind="RANGES.leafPenalty"
          hint="Higher gives a smaller tree"
        />
        <Setting
          v-model="choices.minSize"
          field="minSize"
          type="number"
          v-bind="RANGES.minSize"
          hint="In rows; smaller ones are passed over"
        />
        <Setting
          v-model="choices.timeLimit"
          field="timeLimit"
          type="number"
          v-bind="RANGES.timeLimit"
          hint="Seconds for each step, which then gives its best so far"
        />
        <div class="wide">
          <Setting v-model="choices.blind" field="blind" type="checkbox" />
          <Setting v-model="choices.balanceClasses" field="balanceClasses" type="checkbox" />
        </div>
      </div>
    </details>
  </form>
</template>
