import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { littleProject } from '../../app/little-project.js';
import { mutantFor, mutate, toolchain } from '../../contract/projects.js';

const API = "import { expect, inject, test, vi } from 'vitest';";
const USES_SUM = "\nimport { sum } from '../src/sum.js';\ntest('reaches the mutants', () => void sum(1, 2));\n";
const manifest = { name: 'subject', type: 'module', scripts: { test: 'vitest run' } };

/** Green under plain Vitest. Each file would turn red if an earlier run of it, or of another, left something behind. */
const LEAVES_TRACES = {
  'package.json': manifest,
  'vitest.config.js': `export default { test: { globals: true, globalSetup: './global.js', projects: [
    { extends: true, test: { name: 'node', include: ['node/*.test.js'] } },
    { extends: true, test: { name: 'page', include: ['page/*.test.js'], environment: 'jsdom', setupFiles: './page/setup.js' } },
  ] } };`,
  'global.js': "export default ({ provide }) => provide('port', 7);",
  'src/sum.js': 'export const sum = (a, b) => (a > 9 || b > 9 ? 0 : a + b);',
  'src/label.js': "export const label = () => 'real';",
  'node/a-factory.test.js': `${API} ${USES_SUM} import { label } from '../src/label.js';
    vi.mock('../src/label.js', () => ({ label: () => 'factory' }));
    test('a factory', () => expect(label()).toBe('factory'));`,
  'node/b-automock.test.js': `${API} ${USES_SUM} import { label } from '../src/label.js';
    vi.mock('../src/label.js');
    test('an automock', () => expect(label()).toBeUndefined());`,
  'node/c-real.test.js': `${API} ${USES_SUM} import { label } from '../src/label.js';
    test('no mock', () => expect(label()).toBe('real'));
    test('the global set-up has run', () => expect(inject('port')).toBe(7));`,
  'node/d-api.test.js': `${API} ${USES_SUM}
    test('timers', () => { expect(vi.isFakeTimers()).toBe(false); vi.useFakeTimers(); });
    test('globals', () => { expect(globalThis.flag).toBeUndefined(); vi.stubGlobal('flag', 1); });
    test('variables', () => { expect(process.env.FLAG).toBeUndefined(); process.env.FLAG = '1'; });
    test('matchers', () => { expect(expect.toBeFine).toBeUndefined(); expect.extend({ toBeFine: () => ({ pass: true }) }); });
    test('serializers', () => {
      expect(1).toMatchInlineSnapshot('1');
      expect.addSnapshotSerializer({ test: () => true, serialize: () => 'other' });
    });`,
  'node/e-line.test.js': `${API}\n\n/*\n*/ test('on line 4', () => {});`,
  'page/setup.js': "Object.defineProperty(window, 'matchMedia', { value: () => ({ matches: true }) });",
  'page/a.test.js': `${API} ${USES_SUM}
    import { render } from '@testing-library/react';
    import { createElement } from 'react';
    test.each([1, 2])('Testing Library cleans up', () => {
      render(createElement('p'));
      expect(document.querySelectorAll('p')).toHaveLength(1);
    });
    // Before Vitest 5, Node's own storage hides the page's, and it has only that of the session.
    test.each([sessionStorage, localStorage].filter(Boolean).map((storage) => [() => storage]))('storage', (storage) => {
      expect(storage().length).toBe(0);
      storage().setItem('a', 'b');
    });
    test('address', () => { expect(location.pathname).toBe('/'); history.pushState({}, '', '/next'); });
    test('size', () => { expect(innerWidth).toBe(1024); window.innerWidth = 300; });
    test('listeners', () => {
      window.addEventListener('ping', (event) => event.detail.push('window'));
      document.addEventListener('ping', (event) => event.detail.push('document'));
      const detail = [];
      document.dispatchEvent(new CustomEvent('ping', { detail, bubbles: true }));
      expect(detail).toEqual(['document', 'window']);
    });
    test('frames', async () => { await new Promise(requestAnimationFrame); requestAnimationFrame(() => {}); });`,
};

/** Where Vitest 2 looks for the projects. */
const WORKSPACE = `import config from './vitest.config.js';
export default config.test.projects.map(({ test }) => ({ test: { globals: true, ...test } }));`;

describe.each([
  { name: 'Vitest 2', modules: toolchain('vitest-2'), files: { 'vitest.workspace.js': WORKSPACE } },
  { name: 'Vitest 3', modules: toolchain('vitest-3') },
  { name: 'Vitest 4', modules: toolchain('vitest-4') },
  { name: 'Vitest 5', modules: undefined },
])('under $name', ({ modules, files }) => {
  let result;
  beforeAll(async () => {
    result = await mutate(
      { ...LEAVES_TRACES, ...files },
      {
        modules,
        paths: ['src/sum.js'],
        mutators: ['EqualityOperator'],
        concurrency: 1,
      },
    );
  });

  test('mocks, stubs, matchers and the page are fresh for every trial', () => {
    expect(result.tests.filter(({ state }) => state !== 'passing')).toEqual([]);
    expect(result.mutants.map(({ status }) => status)).toEqual(Array(4).fill('Survived'));
  });

  test('a test has the line that it has in the source', () => {
    expect(result.tests.find(({ titles }) => titles[0] === 'on line 4').line).toBe(4);
  });

  test('no file needs a new process for each mutant', () => {
    expect([result.notices, result.brokenFiles]).toEqual([[], []]);
  });
});

test('a process serves again after its page has moved to another origin and left broadcast channels open', async () => {
  const log = path.join(littleProject({}), 'processes');
  const result = await mutate(
    {
      'package.json': manifest,
      'src/sum.js': LEAVES_TRACES['src/sum.js'],
      'node_modules/tabs/package.json': { name: 'tabs', type: 'module' },
      'node_modules/tabs/index.js': `export const kept = new BroadcastChannel('kept');
        export const open = () => new BroadcastChannel('opened');`,
      'page.test.js': `// @vitest-${'environment'} jsdom
        ${API} ${USES_SUM.replace('..', '.')} import fs from 'node:fs'; import { kept, open } from 'tabs';
        test('broadcasts', async () => {
          open().postMessage('open');
          const heard = new Promise((resolve) => (new BroadcastChannel('kept').onmessage = resolve));
          kept.postMessage('hello');
          expect((await heard).data).toBe('hello');
        });
        test('moves', () => {
          fs.appendFileSync(${JSON.stringify(log)}, process.pid + ' ' + location.hostname + '\\n');
          jsdom.reconfigure({ url: 'https://shop.example/' });
        });`,
    },
    { mutators: ['EqualityOperator'], concurrency: 1 },
  );
  expect(result.mutants.map(({ status }) => status)).toEqual(Array(4).fill('Survived'));
  expect(result.tests.filter(({ state }) => state !== 'passing')).toEqual([]);
  const trials = fs.readFileSync(log, 'utf8').trim().split('\n');
  expect(trials.filter((trial) => !trial.endsWith(' localhost'))).toEqual([]);
  expect(new Set(trials).size).toBeLessThan(trials.length);
});

test('a mutant in a Vue component is judged', async () => {
  const result = await mutate(
    {
      'package.json': manifest,
      'vitest.config.js': "import vue from '@vitejs/plugin-vue'; export default { plugins: [vue()] };",
      'src/Price.vue': `<script setup>
        const props = defineProps({ cents: Number });
        const euros = props.cents / 100;
        const dear = props.cents > 900;
        </script><template><b :class="{ dear }">{{ euros }}</b></template>`,
      'price.test.js': `${API} import { createSSRApp } from 'vue'; import { renderToString } from 'vue/server-renderer';
        import Price from './src/Price.vue';
        test('shows euros', async () => expect(await renderToString(createSSRApp(Price, { cents: 250 }))).toContain('>2.5<'));`,
    },
    { mutators: ['ArithmeticOperator', 'EqualityOperator'] },
  );
  expect(mutantFor(result, 'src/Price.vue', 'cents / 100', 'cents * 100').status).toBe('Killed');
  expect(mutantFor(result, 'src/Price.vue', 'cents > 900', 'cents >= 900').status).toBe('Survived');
});

test('a mutant in a Svelte component is judged', async () => {
  const result = await mutate(
    {
      'package.json': manifest,
      'vitest.config.js': `import { compile } from 'svelte/compiler';
        const transform = (text, id) => (id.endsWith('.svelte') ? compile(text, { generate: 'server' }).js : undefined);
        export default { plugins: [{ name: 'svelte', transform }] };`,
      'src/Price.svelte':
        '<script>\nlet { cents } = $props();\nconst euros = $derived(cents / 100);\n</script><b>{euros}</b>',
      'price.test.js': `${API} import { render } from 'svelte/server'; import Price from './src/Price.svelte';
        test('shows euros', () => expect(render(Price, { props: { cents: 250 } }).body).toContain('>2.5<'));`,
    },
    { mutators: ['ArithmeticOperator'] },
  );
  expect(result.mutants.map(({ status }) => status)).toEqual(['Killed']);
});

test('a configuration that cannot run warm falls back to the command, and says why', async () => {
  const result = await mutate(
    {
      'package.json': manifest,
      'vitest.config.js': "export default { test: { runner: './runner.js' } };",
      'runner.js': "export { TestRunner as default } from 'vitest';",
      'src/sum.js': 'export const sum = (a, b) => a + b;',
      'sum.test.js': `${API} import { sum } from './src/sum.js'; test('adds', () => expect(sum(1, 2)).toBe(3));`,
    },
    { mutators: ['ArithmeticOperator'] },
  );
  expect(result.mutants.map(({ status }) => status)).toEqual(['Killed']);
  expect(result.notices[0].message).toMatch(/plain command.*replaces the test runner/);
});
