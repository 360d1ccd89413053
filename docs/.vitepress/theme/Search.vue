<!-- Search fetches its index on first use, so the playground goes without. -->
<script setup lang="ts">
import { useData } from 'vitepress';
import DefaultSearch from 'vitepress/dist/client/theme-default/components/VPNavBarSearch.vue';

const { frontmatter } = useData();
</script>

<template>
  <div v-if="frontmatter.pageClass === 'playground'" style="flex-grow: 1;" />
  <DefaultSearch v-else />
</template>
