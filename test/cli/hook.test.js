import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../app/little-project.js';
import { redcheck, start } from './redcheck.js';
import {
  ageRepository,
  commit,
  git,
  GUARDED_CHANGE,
  IGNORED_CHANGE,
  install,
  read,
  SLOW_TEST,
  UNGUARDED_CHANGE,
} from './repository.js';

/** Claude Code reads an answer only from a hook that exits 0. */
async function stop(folder, event = {}, ...args) {
  const { child, finished } = start(folder, ['hook', 'stop', ...args]);
  const usual = { session_id: 'one', hook_event_name: 'Stop', cwd: folder, stop_hook_active: false };
  child.stdin.end(typeof event === 'string' ? event : JSON.stringify({ ...usual, ...event }));
  const { code, stdout, stderr } = await finished;
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return stdout === '' ? undefined : JSON.parse(stdout);
}

const AGAIN = { stop_hook_active: true };

test('a failing change sends the agent back three times a turn, and then the person is told', async () => {
  const folder = ageRepository();
  expect(await stop(folder)).toBeUndefined();

  writeFiles(folder, UNGUARDED_CHANGE);
  const first = await stop(folder);
  expect(first).toEqual({ decision: 'block', reason: expect.stringMatching(/src\/age\.js:1 .*\n.*age >= 21/) });
  expect(first.reason).toContain('Take expected values from the requirement');
  expect(await stop(folder, AGAIN)).toMatchObject({ decision: 'block' });
  expect(await stop(folder, AGAIN)).toMatchObject({ decision: 'block' });
  expect(await stop(folder, AGAIN)).toEqual({ systemMessage: expect.stringMatching(/still FAILS.*\nsrc\/age\.js:1/) });

  expect(await stop(folder), 'the next turn').toMatchObject({ decision: 'block' });
  fs.rmSync(path.join(folder, '.redcheck/hook'), { recursive: true });
  expect(await stop(folder, AGAIN), 'with the count lost').toEqual({ systemMessage: expect.any(String) });

  writeFiles(folder, GUARDED_CHANGE);
  expect(await stop(folder, AGAIN)).toBeUndefined();
});

test('for a red test the hook asks which is wrong, even if its input is unreadable', async () => {
  const folder = ageRepository();
  writeFiles(folder, { 'src/age.js': 'export const isAdult = (age) => age >= 81;\n' });
  const { reason } = await stop(folder, '{"session_id": ');
  expect(reason).toContain('adults are told from children');
  expect(reason).toContain('one of these is wrong, the test or the code: which, and why?');
  expect(reason).not.toMatch(/make .* pass/i);
});

test('when only exceptions remain, the agent may stop and the person is told', async () => {
  const folder = ageRepository();
  writeFiles(folder, IGNORED_CHANGE);
  expect(await stop(folder)).toEqual({
    systemMessage: expect.stringMatching(/needs a reviewer[^]*--approve-exceptions/),
  });
});

test('an audit that cannot be made, or takes too long, blocks once and is then shown to the person', async () => {
  const folder = ageRepository();
  expect((await stop(folder, {}, '--since', 'nowhere')).reason).toContain('git knows no commit "nowhere"');
  expect(await stop(folder, AGAIN, '--since', 'nowhere')).toEqual({
    systemMessage: expect.stringContaining('NOT audited'),
  });

  writeFiles(folder, SLOW_TEST);
  expect((await stop(folder, {}, '--timeout', '1')).reason).toContain('took more than 1 s');
});

test('an agent in a worktree is audited there', async () => {
  const folder = ageRepository();
  const worktree = path.join(folder, '../work tree');
  git(folder, 'worktree', 'add', worktree, '-b', 'feature');
  writeFiles(worktree, UNGUARDED_CHANGE);
  expect(await stop(folder, { cwd: path.join(worktree, 'src') })).toMatchObject({ decision: 'block' });
});

test('the installed Stop hook runs from any folder, and tells the person if redcheck crashes', async () => {
  const folder = ageRepository();
  await redcheck(folder, 'init', '--claude');
  commit(folder);
  const { command } = JSON.parse(read(folder, '.claude/settings.json')).hooks.Stop[0].hooks[0];
  const answer = () => {
    const env = { ...process.env, CLAUDE_PROJECT_DIR: folder };
    const { status, stdout } = spawnSync('sh', ['-c', command], { cwd: path.dirname(folder), env, input: '{}' });
    return { status, ...JSON.parse(stdout) };
  };
  writeFiles(folder, UNGUARDED_CHANGE);
  install(folder);
  expect(answer()).toMatchObject({ status: 0, decision: 'block' });
  install(folder, 'exit 2');
  expect(answer()).toEqual({ status: 0, systemMessage: expect.stringContaining('NOT audited') });
});

test("the pre-push hook stops a failing change, lets exceptions go to review, and leaves the user's hook its input", async () => {
  const folder = ageRepository();
  git(folder, 'init', '--bare', '../remote.git');
  git(folder, 'remote', 'add', 'origin', '../remote.git');
  writeFiles(folder, { '.git/hooks/pre-push': '#!/bin/sh\nexec cat > .git/pushed\n' });
  await redcheck(folder, 'init', '--pre-push');
  commit(folder);
  git(folder, 'push', '--no-verify', 'origin', 'main');
  install(folder);

  git(folder, 'switch', '--create', 'feature');
  commit(folder, UNGUARDED_CHANGE);
  const push = (...args) => spawnSync('git', ['push', 'origin', ...args], { cwd: folder, encoding: 'utf8' });
  expect(push('feature')).toMatchObject({ status: 1, stdout: expect.stringContaining('FAIL') });
  expect(push('main:other')).toMatchObject({ status: 0, stdout: expect.stringContaining('other is not audited') });
  expect(push('--delete', 'other')).toMatchObject({ status: 0, stdout: '' });

  commit(folder, IGNORED_CHANGE);
  expect(push('feature')).toMatchObject({ status: 0, stdout: expect.stringContaining('a reviewer can decide') });
  expect(read(folder, '.git/pushed')).toMatch(/^refs\/heads\/feature \w+ refs\/heads\/feature 0+\n$/);
});
