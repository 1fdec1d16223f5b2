import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { runnableProject, writeFiles } from './little-project.js';

export function git(cwd, ...args) {
  const settings = ['user.name=a', 'user.email=a@example.com', 'commit.gpgsign=false'].flatMap((one) => ['-c', one]);
  return execFileSync('git', [...settings, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
}

export function commit(cwd) {
  git(cwd, 'add', '-A');
  git(cwd, 'commit', '-m', 'work');
}

/** Writes files, and removes those that are `undefined`. */
export function edit(cwd, files) {
  for (const [file, text] of Object.entries(files)) {
    if (text === undefined) fs.rmSync(path.join(cwd, file), { force: true });
    else writeFiles(cwd, { [file]: text });
  }
}

/** A node:test project with one commit on `main`. */
export function repository(files) {
  const cwd = runnableProject({
    'package.json': { name: 'p', type: 'module', scripts: { test: 'node --test' } },
    ...files,
  });
  git(cwd, 'init', '-b', 'main');
  commit(cwd);
  return cwd;
}
