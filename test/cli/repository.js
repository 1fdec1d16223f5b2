import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../app/little-project.js';
import { ageProject, CLI, PASSING, testFile } from './redcheck.js';

const IDENTITY = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];

/** Its test misses the boundary, so an audit of this change fails. */
export const UNGUARDED_CHANGE = { 'src/age.js': 'export const isAdult = (age) => age >= 21;\n' };

export const GUARDED_CHANGE = {
  ...UNGUARDED_CHANGE,
  'test/age.test.js': testFile(
    `${PASSING}\ntest('21 is the limit', () => assert.deepEqual([20, 21, 22].map(isAdult), [false, true, true]));`,
  ),
};

export const IGNORED_CHANGE = {
  'src/age.js': `// Stryker disable next-line all: by law\n${UNGUARDED_CHANGE['src/age.js']}`,
};

/** It blocks, since redcheck would skip the wait for a timer. */
export const SLOW_TEST = {
  'test/slow.test.js': testFile(
    "test('slow', () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60_000));",
  ),
};

export const git = (cwd, ...args) =>
  execFileSync('git', [...IDENTITY, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' });

export function commit(folder, files = {}) {
  writeFiles(folder, files);
  git(folder, 'add', '--all');
  git(folder, 'commit', '--allow-empty', '--message', 'Work');
}

/** The age project, committed on `main`. */
export function ageRepository(files = {}) {
  const folder = ageProject({ '.gitignore': 'node_modules\n', ...files });
  git(folder, 'init', '--initial-branch=main');
  commit(folder);
  return folder;
}

/** Puts this checkout's command where a package manager would. */
export function install(folder, script = `exec "${process.execPath}" "${CLI}" "$@"`) {
  writeFiles(folder, { 'node_modules/.bin/redcheck': `#!/bin/sh\n${script}\n` });
  fs.chmodSync(path.join(folder, 'node_modules/.bin/redcheck'), 0o755);
}

export const read = (folder, file) => fs.readFileSync(path.join(folder, file), 'utf8');
