import { expect, test } from 'vitest';
import { Lab } from '../../../src/engine/lab.ts';
import { prepareNarrowly } from '../../../src/engine/narrowing.ts';
import { littleLanguage } from './language.js';
import { jobOf, simple, testFile } from './project.js';

const NEAR = simple('return «1 → 2»');

/** Prepares for `a.test.js` alone, whose text shows that it runs `src/a.js` and none of the `far` others. */
async function narrowed({ far = 50, files, job: more, ...options } = {}) {
  const others = Object.fromEntries(Array.from({ length: far }, (_, at) => [`src/far${at}.js`, `«1 → ${at + 3}»`]));
  const asked = [];
  const { job, runner } = jobOf(
    { ...NEAR, ...others, 'b.test.js': '', ...files },
    {
      ...options,
      job: {
        surveys: ([file]) => file !== 'b.test.js',
        mayRun: (testFiles) => (asked.push(testFiles), (file) => file === 'src/a.js'),
        ...more,
      },
    },
  );
  return Lab.use(job.project, undefined, async (lab) => {
    const { files: instrumented } = await prepareNarrowly(lab, job);
    const sessions = runner.sessions.filter((session) => session.instrumented);
    return { count: instrumented.length, sessions, asked, workers: runner.workers.map(({ stopped }) => stopped) };
  });
}

test('fifty sources that the surveyed tests and their set-up do not import are not instrumented', async () => {
  const { count, sessions, asked } = await narrowed({ session: { supportFiles: ['setup.js'] } });
  expect([count, sessions.length, asked]).toEqual([1, 1, [['a.test.js', 'setup.js']]]);
});

test.each([
  ['they are fewer', { far: 49 }, 50],
  ['every test is surveyed', { job: { surveys: undefined } }, 51],
  ['the job cannot tell what a test imports', { job: { mayRun: undefined } }, 51],
  ['a build may read them', { project: { build: 'exit 0' } }, 51],
  [
    'a compiler reads them',
    { language: { ...littleLanguage(), compiled: true }, session: { sources: { has: () => true } } },
    51,
  ],
])('they are, at the first go, if %s', async (_, options, expected) => {
  const { count, sessions } = await narrowed(options);
  expect([count, sessions.length]).toEqual([expected, 1]);
});

test.each([
  ['loads one of them after all', testFile({ t: "require('./src/far7.js')" })],
  ['starts a process', testFile({ t: "machine.uses('process')" })],
  ['fails as a whole', 'nope'],
])('all is prepared again, with nothing left open, if one test file %s', async (_, text) => {
  const { count, sessions, workers } = await narrowed({ files: { 'c.test.js': text } });
  expect([count, sessions.map(({ beside }) => beside), workers[0]]).toEqual([51, [0, 0], true]);
});

test('and if what is left has nothing to mutate', async () => {
  expect((await narrowed({ files: simple('return 1') })).count).toBe(50);
});
