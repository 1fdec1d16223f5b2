import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { littleProject, writeFiles } from '../app/little-project.js';
import { ageProject, start, temporaryIn, testFile } from '../cli/redcheck.js';
import { ageRepository, git, UNGUARDED_CHANGE } from '../cli/repository.js';
import { aliveOf, contentsOf, idsIn, ON_WINDOWS, scratchIn } from './watch.js';

const PATIENCE = 60_000;
/** Set REDCHECK_KILLS for a longer search. */
const KILLS = Number(process.env.REDCHECK_KILLS ?? 2);

const LEDGER = `- id: AGE.010
  rule: Anyone aged 21 or over is an adult.
  tests: ['test/age.test.js > adults are told from children']
  controls:
    - { file: src/age.js, find: age >= 21, replace: 'true' }
`;

/** A receipt's digest seals its time too. */
const withoutTimes = (text) => text.replace(/"(milliseconds|time|digest|reused)": [^\n]*/g, '').replace(/[\s,]/g, '');
const timeless = (folder) =>
  Object.fromEntries(Object.entries(contentsOf(folder)).map(([file, text]) => [file, withoutTimes(text)]));

test.each(['run', 'tests', 'audit', 'verify', 'accept', 'init --all'])(
  'kill -9 at any moment of `%s` leaves each file as it was or finished, and the next run is right',
  async (line) => {
    const temporary = littleProject({});
    const launch = (folder) => start(folder, [...line.split(' '), '--json'], temporaryIn(temporary));
    const [undisturbed, folder] = [0, 1].map(() => {
      const made = ageRepository({ 'requirements.yaml': LEDGER, 'AGENTS.md': '# Ours\n' });
      writeFiles(made, UNGUARDED_CHANGE);
      return made;
    });
    const before = timeless(folder);
    const began = performance.now();
    const expected = await launch(undisturbed).finished;
    const duration = performance.now() - began;
    const after = timeless(undisturbed);

    const shares = await fc.sample(fc.noBias(fc.integer({ min: 20, max: 100 })), { seed: line.length, numRuns: KILLS });
    for (const share of shares) {
      const { child, finished } = launch(folder);
      await Promise.race([setTimeout((duration * share) / 100), finished]);
      child.kill('SIGKILL');
      await finished;
      const now = timeless(folder);
      expect(Object.keys(now)).toEqual(expect.arrayContaining(Object.keys(before)));
      for (const file of Object.keys(now).filter((name) => !name.endsWith('.tmp')))
        expect([before[file], after[file]], file).toContain(now[file]);
      expect(git(folder, 'status', '--short')).not.toContain('.redcheck/');
    }

    const next = await launch(folder).finished;
    const answerOf = ({ code, stdout }) => [code, withoutTimes(stdout).replace(/"action":"\w+"/g, '')];
    expect(answerOf(next)).toEqual(answerOf(expected));
    expect(timeless(folder)).toEqual(after);
    await vi.waitFor(() => expect(scratchIn(temporary)).toEqual([]), PATIENCE);
  },
);

test('after kill -9 a spinning worker, its child and the copies go at once', async () => {
  const temporary = littleProject({});
  const ids = path.join(littleProject({}), 'ids');
  const spin = `import fs from 'node:fs'; import { spawn } from 'node:child_process';
    test('spins', () => {
      const options = { detached: ${!ON_WINDOWS}, stdio: 'ignore' };
      const { pid } = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 90_000)'], options);
      fs.writeFileSync(${JSON.stringify(ids)}, process.pid + ' ' + pid);
      for (const end = Date.now() + 90_000; Date.now() < end; );
    });`;
  const { child } = start(ageProject({ 'test/age.test.js': testFile(spin) }), [], temporaryIn(temporary));
  await vi.waitUntil(() => idsIn(ids).length === 2, PATIENCE);
  expect(await aliveOf(idsIn(ids))).toHaveLength(2);

  child.kill('SIGKILL');

  await vi.waitFor(async () => expect([await aliveOf(idsIn(ids)), scratchIn(temporary)]).toEqual([[], []]), PATIENCE);
});

test.skipIf(ON_WINDOWS)('a run clears what a dead one left, and spares what a living one or the user has', async () => {
  const dead = spawn(process.execPath, ['-e', '']);
  await once(dead, 'exit');
  const [left, used] = [dead.pid, process.pid].map((pid) => `redcheck-pid${pid}-abcdef`);
  const own = `redcheck-${dead.pid}-backup`;
  const temporary = littleProject({ [`${left}/000/a.js`]: '', [`${used}/000/a.js`]: '', [`${own}/a.js`]: '' });
  const [stray, worker] = [left, used].map((name) => {
    const env = { ...process.env, REDCHECK_PROCESS: `${name}/1` };
    const child = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 90_000)'], { env, stdio: 'ignore' });
    onTestFinished(() => child.kill());
    return child.pid;
  });

  await start(ageProject(), [], temporaryIn(temporary)).finished;

  expect([await aliveOf([stray, worker]), scratchIn(temporary)]).toEqual([[worker], [own, used]]);
});

test('the draft that a killed write left is removed by the next', async () => {
  const dead = spawn(process.execPath, ['-e', '']);
  await once(dead, 'exit');
  const draft = `redcheck.config.json.redcheck-${dead.pid}.tmp`;
  const folder = ageProject({ [draft]: '{' });
  await start(folder, ['init']).finished;
  expect(fs.readdirSync(folder).filter((name) => name.startsWith('redcheck'))).toEqual(['redcheck.config.json']);
});

test('different commands at once in one project each answer as they do alone', async () => {
  const [alone, together] = [0, 1].map(() => {
    const made = ageRepository({ 'requirements.yaml': LEDGER });
    writeFiles(made, UNGUARDED_CHANGE);
    return made;
  });
  const answer = async (folder, command) => withoutTimes((await start(folder, [command, '--json']).finished).stdout);
  const commands = ['run', 'tests', 'verify'];
  const expected = [];
  for (const command of commands) expected.push(await answer(alone, command));

  const answers = await Promise.all([...commands, 'verify'].map((command) => answer(together, command)));

  expect(answers).toEqual([...expected, expected.at(-1)]);
  expect(timeless(together)).toEqual(timeless(alone));
});
