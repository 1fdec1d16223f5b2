import { expect, test } from 'vitest';
import { openProject } from '../../dist/app/open.js';
import { jobFor } from '../../dist/app/requirements/verify.js';
import { Lab } from '../../dist/engine/lab.js';
import { prepareNarrowly } from '../../dist/engine/narrowing.js';
import { tests } from '../../dist/index.js';
import { ageProject, testFile } from '../cli/redcheck.js';

const FAR = Array.from({ length: 60 }, (_, n) => [`src/far${n}.cjs`, `exports.far = (a) => a + ${n};\n`]);

/** The text of its second test file does not show what it loads. */
const largeProject = () =>
  ageProject({
    ...Object.fromEntries(FAR),
    'test/hidden.test.cjs': `const load = require;
      require('node:test')('adds seven', () => require('node:assert').equal(load(__dirname + '/../src/far7.cjs').far(1), 8));`,
    'test/other.test.js': testFile("test('a child is no adult', () => assert.equal(isAdult(3), false));"),
  });

test('a job on one test file of a large project instruments only what that file imports', async () => {
  const opened = await openProject({ cwd: largeProject() });
  const job = { ...jobFor(opened, {}, []), surveys: (files) => files.includes('test/age.test.js') };
  const { files } = await Lab.use(opened.project, undefined, (lab) => prepareNarrowly(lab, job));
  expect(files.map(({ target }) => target.file)).toEqual(['src/age.js']);
});

test('a test is judged on a source that it loads in a way that its text does not show', async () => {
  const cwd = largeProject();
  const result = await tests({ cwd, paths: ['test/hidden.test.cjs', 'test/age.test.js'] });
  expect(result.tests.find(({ name }) => name === 'adds seven')).toMatchObject({
    verdict: 'proven',
    evidence: { change: { file: 'src/far7.cjs' } },
  });
});
