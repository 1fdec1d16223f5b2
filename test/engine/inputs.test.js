import { expect, test } from 'vitest';
import { familiesNamed, languageOf } from '../../dist/app/languages.js';
import { openProject } from '../../dist/app/open.js';
import { Lab } from '../../dist/engine/lab.js';
import { prepare } from '../../dist/engine/preparation.js';
import { runnableProject } from '../app/little-project.js';

const SOURCE = 'exports.double = (n) => n * 2;\n';

const COMMON_JS = {
  'test/a.test.js': `require('./helper.js'); require('../src/limits.json'); const fs = require('node:fs');
    it('a', () => { fs.readFileSync('data/a.txt'); fs.existsSync('data/none.txt'); fs.readdirSync('data'); });`,
  'test/b.test.js': `require('./helper.js'); require('../src/limits.json'); it('b', () => require('../src/double.js').double(1) && undefined);`,
  'test/c.test.js': `it('c', () => void require('node:child_process').execSync('echo'));`,
  'test/helper.js': '',
};
const asModules = (files, preamble) =>
  Object.fromEntries(
    Object.entries(files).map(([file, text]) => [
      file,
      preamble + text.replace("require('./helper.js')", "import './helper.js'"),
    ]),
  );
const REQUIRE = "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);";

const PROJECTS = {
  'vitest run --globals': asModules(COMMON_JS, REQUIRE),
  jest: COMMON_JS,
  'mocha --parallel "test/*.test.js"': COMMON_JS,
  'node --test test/a.test.js test/b.test.js test/c.test.js': {
    ...asModules(COMMON_JS, `import { it } from 'node:test'; ${REQUIRE}`),
    'test/package.json': { type: 'module' },
  },
};

test.each(Object.keys(PROJECTS))('under %s, a unit depends on what it loads, reads and looks for', async (script) => {
  const cwd = runnableProject({
    'package.json': { name: 'p', scripts: { test: script } },
    'src/double.js': SOURCE,
    'src/limits.json': '{}',
    'data/a.txt': '',
    ...PROJECTS[script],
  });
  const { project } = await openProject({ cwd });
  const families = familiesNamed(['all']);
  const target = { file: 'src/double.js', text: SOURCE, language: languageOf('a.js'), wanted: (f) => families.has(f) };
  const { suites } = await Lab.use(project, undefined, (lab) =>
    prepare(lab, { project, targets: () => [target], concurrency: 1 }),
  );
  const [a, b, c] = suites.map(({ inputs }) => (inputs === 'all' ? inputs : [...inputs]));

  const shared = ['test/helper.js', 'src/limits.json'];
  expect(a).toEqual(expect.arrayContaining(['test/a.test.js', ...shared, 'data/a.txt', 'data/none.txt', 'data']));
  expect(a).not.toContain('src/double.js');
  expect(b).toEqual(expect.arrayContaining(['test/b.test.js', ...shared, 'src/double.js']));
  expect(b).not.toContain('data/a.txt');
  expect(b).not.toContain('test/a.test.js');
  expect(c).toBe('all');
});
