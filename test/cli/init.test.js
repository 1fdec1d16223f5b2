import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { init } from '../../src/app/init/init.ts';
import { littleProject } from '../app/little-project.js';
import { redcheck } from './redcheck.js';
import { ageRepository, git, read } from './repository.js';

const WORKFLOW = '.github/workflows/redcheck.yml';
const hasActionlint = !spawnSync('actionlint', ['-version']).error;
const actionsOf = ({ files }) => Object.fromEntries(files.map(({ file, action }) => [file, action]));

test('init writes only the configuration unless asked, and a second time changes nothing', async () => {
  const folder = ageRepository();
  expect((await redcheck(folder, 'init')).stdout).toMatch(/^created +redcheck\.config\.json\n/);
  expect(git(folder, 'status', '--short')).toBe('?? redcheck.config.json\n');

  const first = JSON.parse((await redcheck(folder, 'init', '--all', '--json')).stdout);
  expect(actionsOf(first)).toEqual({
    'redcheck.config.json': 'kept',
    '.claude/settings.json': 'created',
    '.git/hooks/pre-push': 'created',
    [WORKFLOW]: 'created',
    'AGENTS.md': 'created',
  });
  expect(first.notices).toMatchObject([{ remedy: 'Run `npm install --save-dev redcheck`.' }]);
  const texts = () => first.files.map(({ file }) => read(folder, file));
  const before = texts();
  expect(new Set(Object.values(actionsOf(await init({ cwd: folder, all: true }))))).toEqual(new Set(['kept']));
  expect(texts()).toEqual(before);
});

test("init keeps the user's settings, notes, workflow, line ends and Stryker's configuration", async () => {
  const own = { hooks: [{ type: 'command', command: 'say done' }] };
  const settings = { model: 'any', hooks: { Stop: [own], PreToolUse: [own] } };
  const folder = ageRepository({
    '.claude/settings.json': `\uFEFF${JSON.stringify(settings, null, '\t').replaceAll('\n', '\r\n')}`,
    'AGENTS.md': '# Ours\r\n\r\n<!-- redcheck:begin -->\r\nstale\r\n<!-- redcheck:end -->\r\n\r\nMore of ours.\r\n',
    [WORKFLOW]: 'name: ours\n',
    'stryker.config.json': { mutate: ['src/age.js'], thresholds: { break: 70 } },
  });
  await init({ cwd: folder, all: true });
  const merged = read(folder, '.claude/settings.json');
  expect(merged).toMatch(/^\uFEFF\{\r\n\t"model"/);
  expect(JSON.parse(merged.slice(1))).toEqual({
    ...settings,
    hooks: { Stop: [own, expect.anything()], PreToolUse: [own] },
  });
  const notes = read(folder, 'AGENTS.md');
  expect(notes).toMatch(/^# Ours\r\n[^]*redcheck audit[^]*More of ours\.\r\n$/);
  expect(notes).not.toMatch(/stale|[^\r]\n/);
  expect(read(folder, WORKFLOW)).toBe('name: ours\n');
  expect(JSON.parse(read(folder, 'redcheck.config.json'))).toMatchObject({ mutate: ['src/age.js'], breakAt: 70 });
});

test.each([
  [{ '.claude/settings.json': '{ "hooks": ' }, 'not valid JSON'],
  [{ '.claude/settings.json': { hooks: { Stop: 'say done' } } }, 'does not have the shape'],
  [{ '.git/hooks/pre-push': '#!/usr/bin/env python3\n' }, 'no shell script'],
  [{ 'AGENTS.md': '<!-- redcheck:begin -->\n' }, 'has lost one of the lines'],
])('init writes nothing beside a file that it cannot merge with: %j', async (files, cause) => {
  const folder = ageRepository(files);
  await expect(init({ cwd: folder, all: true })).rejects.toMatchObject({
    kind: 'usage',
    message: expect.stringContaining(cause),
  });
  expect(git(folder, 'status', '--short')).toBe('');
});

test("the pre-push hook goes where Husky keeps the user's hooks, and never into a shared folder", async () => {
  const folder = ageRepository({ '.husky/pre-push': 'npm run lint\n' });
  git(folder, 'config', 'core.hooksPath', '.husky/_');
  await init({ cwd: folder, prePush: true });
  expect(read(folder, '.husky/pre-push')).toMatch(/redcheck hook pre-push[^]*\nnpm run lint\n$/);

  git(folder, 'config', 'core.hooksPath', path.join(folder, '../shared'));
  await expect(init({ cwd: folder, prePush: true })).rejects.toThrow('other repositories may share');
});

test('each package of a workspace gets hooks and a workflow of its own, at the top', async () => {
  const folder = ageRepository({
    'pnpm-workspace.yaml': 'packages: [packages/*]\n',
    'pnpm-lock.yaml': '',
    'packages/a/package.json': { name: 'a' },
    "packages/b's/package.json": { name: 'b' },
  });
  for (const name of ['a', "b's", 'a']) await init({ cwd: path.join(folder, 'packages', name), all: true });
  expect(JSON.parse(read(folder, '.claude/settings.json')).hooks.Stop).toHaveLength(2);
  expect(read(folder, '.git/hooks/pre-push').match(/redcheck hook pre-push/g)).toHaveLength(2);
  expect(spawnSync('sh', ['-n', '.git/hooks/pre-push'], { cwd: folder }).status).toBe(0);
  const { steps } = parse(read(folder, '.github/workflows/redcheck-packages-a.yml')).jobs.commit;
  expect(steps.slice(-2)).toMatchObject([
    { run: 'pnpm install --frozen-lockfile' },
    { run: expect.stringContaining('pnpm exec redcheck gate commit'), 'working-directory': 'packages/a' },
  ]);
});

test.skipIf(!hasActionlint)(
  'actionlint accepts the workflow for each package manager, whole and in shards (needs actionlint)',
  async () => {
    const workflows = [];
    for (const lockfile of [
      'package-lock.json',
      'pnpm-lock.yaml',
      'yarn.lock',
      'bun.lock',
      '.nvmrc',
      'go.mod',
      'A.csproj',
    ]) {
      for (const shards of [undefined, 4]) {
        const cwd = littleProject({ 'package.json': { name: 'a' }, [lockfile]: '' });
        await init({ cwd, github: true, shards });
        workflows.push(path.join(cwd, WORKFLOW));
      }
    }
    expect(fs.readFileSync(workflows[1], 'utf8')).toContain('--shard ${{ matrix.shard }}/4');
    expect(spawnSync('actionlint', workflows, { encoding: 'utf8' })).toMatchObject({ stdout: '', status: 0 });
  },
);

test.each([
  ['go.mod', 'actions/setup-go'],
  ['Shop.csproj', 'actions/setup-dotnet'],
])(
  'with only %s, init installs the toolchain and redcheck, and nothing points to node_modules',
  async (manifest, action) => {
    const cwd = littleProject({ [manifest]: '' });
    await init({ cwd, github: true, agents: true });

    expect(read(cwd, WORKFLOW)).toMatch(
      new RegExp(`${action}[^]*run: npm install --global redcheck@[^]*run: redcheck gate commit`),
    );
    expect(read(cwd, 'AGENTS.md')).toContain('`redcheck audit`');
    expect(read(cwd, 'redcheck.config.json')).not.toContain('node_modules');
  },
);
