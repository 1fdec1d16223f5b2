import { compile } from 'svelte/compiler';
import { compileScript, parse } from '@vue/compiler-sfc';
import { expect, test } from 'vitest';
import { applyPatch } from '../../../src/model/mutant.ts';
import { mutate } from './harness.js';

const compileVue = (text) => compileScript(parse(text).descriptor, { id: 'a' });
const compileSvelte = (text) => compile(text, {});

/** The numbers of a component that are switched, and those left to real patches. Checks that all of it compiles. */
function numbersOf(text, file, compileComponent) {
  const { mutants, instrumented } = mutate(text, file);
  expect(instrumented.split('\n')).toHaveLength(text.split('\n').length);
  for (const code of [instrumented, ...mutants.map((mutant) => applyPatch(text, mutant))]) compileComponent(code);
  const numbers = mutants.filter(({ family }) => family === 'NumberLiteral');
  const values = (list) => list.map(({ start, end }) => Number(text.slice(start, end)));
  return {
    switched: values(numbers.filter((mutant) => mutant.switch)),
    patched: values(numbers.filter((mutant) => !mutant.switch)),
  };
}

test('both script blocks of a Vue component are mutated, and its macros stay intact', () => {
  const text = `<template>
  <p>{{ 9 + size }}</p>
</template>
<!-- <script>f(9)</script> -->
<script lang="ts">
export const shared = 1 + base;
</script>
<script setup lang="ts" generic="T extends Array<string>">
import { computed } from 'vue'
const props = withDefaults(defineProps<{ size?: number; step?: number }>(), { size: 2, step: 3 })
const emit = defineEmits(['change'])
const data = await load(4)
const twice = computed(() => props.size * 5)
defineExpose({ twice })
</script>`;
  expect(numbersOf(text, 'A.vue', compileVue)).toEqual({ switched: [1, 4, 5], patched: [2, 3] });
  expect(compileVue(mutate(text, 'A.vue').instrumented).bindings).toMatchObject({ size: 'props', step: 'props' });
});

test('the defaults of destructured Vue props, and the constants that they use, are real patches', () => {
  const text =
    '<script setup>\nconst STEP = 3;\nconst { size = 1, step = STEP } = defineProps(["size", "step"]);\nconst half = () => size / 2;\n</script>';
  expect(numbersOf(text, 'A.vue', compileVue)).toEqual({ switched: [2], patched: [3, 1] });
});

test('what Svelte runes hold is mutated, and the runes stay in place', () => {
  const text = `<svelte:head><script>f(9)</script></svelte:head>
<script module>export const limit = 1;</script>
<script lang="ts">
  let { start = 2, value = $bindable(3) } = $props();
  let count: number = $state(4);
  const twice = $derived(count * 5);
  class Box { size = $state(6); constructor() { this.other = $state(7); } }
  $effect(() => { if (count > 8) count--; });
  $inspect(count, 9);
</script>
<button onclick={() => count++}>{twice + 9}</button>`;
  expect(numbersOf(text, 'A.svelte', compileSvelte)).toEqual({ switched: [1, 2, 3, 4, 5, 6, 7, 8], patched: [] });
});

test('reactive statements of Svelte are real patches', () => {
  const text =
    '<script>\n  export let size = 1;\n  $: twice = size * 2;\n  $: if (size > 3) { size = 4; }\n</script>{twice}';
  expect(numbersOf(text, 'A.svelte', compileSvelte)).toEqual({ switched: [1], patched: [2, 3, 4] });
});

test('a syntax error in a component is reported with its line in the file', () => {
  expect(mutate('<template><p /></template>\n<script>\nconst = 1\n</script>', 'A.vue').line).toBe(3);
});
