import { expect, test } from 'vitest';
import { tests } from '../../../dist/index.js';
import { runnableProject } from '../../app/little-project.js';

test("Testing Library's queries prove a test, and merely rendering does not", async () => {
  const cwd = runnableProject({
    'package.json': { type: 'module', scripts: { test: 'vitest run --environment jsdom --globals' } },
    'vitest.config.js': "export default { esbuild: { jsx: 'automatic' } };",
    'src/Badge.jsx': `export function Badge({ unread, hint }) {
  return <p title={hint}>{unread > 0 && <b>{unread} new</b>}</p>;
}`,
    'test/Badge.test.jsx': `import { render, screen } from '@testing-library/react';
import { Badge } from '../src/Badge.jsx';
test('shows the count', () => {
  render(<Badge unread={3} />);
  screen.getByText('3 new');
});
test('is bold', () => expect(render(<Badge unread={1} />).container.querySelector('b')).toBeTruthy());
test('shows nothing at zero', () => {
  render(<Badge unread={0} />);
  expect(screen.queryByText(/new/)).toBeNull();
});
test('passes the hint on', () => expect(render(<Badge hint="Mail" />).container.firstChild.title).toBe('Mail'));
test('renders', () => expect(render(<Badge unread={2} />).container).toBeDefined());`,
  });
  expect((await tests({ cwd })).tests.map(({ verdict }) => verdict)).toEqual([...Array(4).fill('proven'), 'hollow']);
});

test('a template, a wait for an event and a package that a change breaks raise no false alarm', async () => {
  const cwd = runnableProject({
    'package.json': { type: 'module', scripts: { test: 'vitest run --globals' } },
    'vitest.config.js': "import vue from '@vitejs/plugin-vue'; export default { plugins: [vue()] };",
    'node_modules/jobs/package.json': { type: 'commonjs' },
    'node_modules/jobs/index.js':
      "exports.take = (job) => { exports.jammed ||= job !== 'job'; if (exports.jammed) throw new Error('jammed'); };",
    'src/Title.vue':
      '<script setup>const size = 2 + 3;</script><template><h1 :data-size="size">Settings</h1></template>',
    'src/save.js': "export const save = (bus) => { queueMicrotask(() => bus.emit('saved')); };",
    'src/work.js': "import queue from 'jobs';\nexport const work = () => { queue.take('j' + 'o' + 'b'); return 7; };",
    'test/title.test.js': `import { createSSRApp } from 'vue'; import { renderToString } from 'vue/server-renderer';
import Title from '../src/Title.vue';
test('has a title', async () => {
  const page = { text: /Settings/.exec(await renderToString(createSSRApp(Title)))?.[0] };
  expect(page).toMatchObject({ text: 'Settings' });
});`,
    'test/save.test.js': `import { EventEmitter, once } from 'node:events'; import { save } from '../src/save.js';
const waitForEvent = (bus, name) => once(bus, name);
test('announces itself', async () => {
  const bus = new EventEmitter();
  save(bus);
  await waitForEvent(bus, 'saved');
});`,
    'test/work.test.js': "import { work } from '../src/work.js';\ntest('works', () => void work());",
  });
  const { tests: checked, brokenFiles } = await tests({ cwd, concurrency: 1 });
  expect(brokenFiles).toEqual([]);
  expect(checked.map(({ verdict }) => verdict)).toEqual(['proven', 'unjudged', 'hollow']);
  expect(checked[1].evidence.summary).toContain('templates are not mutated');
});
