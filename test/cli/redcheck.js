import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { CHECKOUT, runnableProject } from '../app/little-project.js';

export const CLI = path.join(CHECKOUT, 'dist/cli.js');

export const ADULT = 'export const isAdult = (age) => age >= 18;\n';

export const testFile = (body) =>
  `import assert from 'node:assert';\nimport test from 'node:test';\nimport { isAdult } from '../src/age.js';\n${body}\n`;

export const PASSING =
  "test('adults are told from children', () => assert.deepEqual([5, 40].map(isAdult), [false, true]));";

/** A node:test project whose one test misses the boundary of `age >= 18`. */
export function ageProject(files = {}) {
  return runnableProject({
    'package.json': { name: 'age', type: 'module', scripts: { test: 'node --test' } },
    'src/age.js': ADULT,
    'test/age.test.js': testFile(PASSING),
    ...files,
  });
}

/** The variables that name the temporary folder, on any system. */
export const temporaryIn = (folder) => ({ TMPDIR: folder, TEMP: folder, TMP: folder });

/** Starts the built command, through `wrapper` if there is one. `finished` resolves to its exit code and output. */
export function start(cwd, args, env = {}, wrapper = []) {
  const [command, ...words] = [...wrapper, process.execPath, CLI, ...args];
  const child = spawn(command, words, {
    cwd,
    env: { ...process.env, FORCE_COLOR: undefined, GITHUB_ACTIONS: undefined, ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  return { child, finished: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

export function redcheck(cwd, ...args) {
  return start(cwd, args).finished;
}
