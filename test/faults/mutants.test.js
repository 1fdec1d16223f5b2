import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../../dist/index.js';
import { holdTo } from '../../src/host/limits.ts';
import { startProcess } from '../../src/host/process.ts';
import { littleProject } from '../app/little-project.js';
import { mutantFor } from '../contract/projects.js';
import { aliveOf, contentsOf, idsIn, ON_WINDOWS } from './watch.js';

const OPTIONS = { mutators: ['EqualityOperator'], concurrency: 1, causes: false };

/** `harm` runs only under the mutant `on !== true`. */
const project = (harm, call = 'a.act(false)', files = {}) =>
  littleProject({
    'package.json': { name: 'subject', scripts: { test: 'node --test' } },
    'src/a.js': `const fs = require('node:fs'), cp = require('node:child_process');
      exports.act = (on) => { if (on === true) { ${harm} } };
      exports.isBig = (n) => n > 5;`,
    'test/a.test.js': `const a = require('../src/a');
      require('node:test')('works', () => { ${call}; require('node:assert')(a.isBig(9)); });`,
    'node_modules/kept/index.js': 'original',
    ...files,
  });

const statuses = (result) =>
  [
    ['on === true', 'on !== true'],
    ['n > 5', 'n >= 5'],
    ['n > 5', 'n <= 5'],
  ].map(([find, replace]) => mutantFor(result, 'src/a.js', find, replace).status);

test.skipIf(ON_WINDOWS).each([
  ['a worker', {}],
  ['a plain command', { command: 'node test/a.test.js' }],
])('no process that a mutant leaves behind in %s outlives the run, even a detached one', async (_, how) => {
  const ids = path.join(littleProject({}), 'ids');
  const note = `>> '${ids}'`;
  const cwd = project(`
    for (const detached of [false, true]) {
      const child = cp.spawn('sleep', ['90'], { detached, stdio: 'ignore' });
      fs.appendFileSync(${JSON.stringify(ids)}, child.pid + ' ');
      child.unref();
    }
    cp.spawnSync('sh', ['-c', ${JSON.stringify(`sleep 90 & echo $! ${note}`)}], { detached: true, stdio: 'ignore' });`);

  const { result } = await run({ cwd, ...OPTIONS, ...how });

  expect(statuses(result)).toEqual(['Survived', 'Survived', 'Killed']);
  expect(idsIn(ids).length).toBeGreaterThanOrEqual(3);
  expect(await aliveOf(idsIn(ids))).toEqual([]);
});

test.skipIf(ON_WINDOWS)('the memory limit holds for the child of a process too', async () => {
  const child = 'globalThis.kept = Buffer.alloc(200e6, 1); setTimeout(() => {}, 90_000)';
  const parent = `child_process.spawnSync(process.execPath, ['-e', ${JSON.stringify(child)}])`;
  const started = startProcess({ folder: littleProject({}) }, process.execPath, ['-e', parent], {});
  const release = holdTo(started, { milliseconds: 60_000, bytes: 150e6 });
  await started.ended;
  expect(release()).toBe('memory');
  await expect.poll(started.family).toEqual([]);
});

const IN_A_CHILD = `require('node:child_process').spawnSync(process.execPath, ['-e', 'require("./src/a").act(false)'])`;

test.each([
  ['its worker', undefined],
  ['a Node process that a test starts', IN_A_CHILD],
])('a mutant in %s cannot change files through the link to an installed package', async (_, call) => {
  const attempts = [
    "fs.rmSync('node_modules/kept/index.js')",
    "fs.writeFileSync('node_modules/kept/index.js', '')",
    "fs.rmSync('node_modules/kept/', { recursive: true })",
    "fs.writeFileSync('node_modules/sibling/work.js', '')",
    "fs.writeFileSync(require.resolve('kept') + '/../../../package.json', '')",
  ];
  const cwd = project(attempts.map((attempt) => `try { ${attempt} } catch {}`).join('\n'), call);
  const sibling = littleProject({ 'work.js': 'unsaved work' });
  fs.symlinkSync(sibling, path.join(cwd, 'node_modules/sibling'), 'junction');
  const before = [contentsOf(cwd), contentsOf(sibling)];

  const { result } = await run({ cwd, ...OPTIONS });

  expect(statuses(result)).toEqual(['Survived', 'Survived', 'Killed']);
  expect([contentsOf(cwd), contentsOf(sibling), result.notices]).toEqual([...before, []]);
});

test('a package that another program changes for a mutant is named', async () => {
  const cwd = project(
    `cp.execSync('echo broken > ${path.join('node_modules/kept/index.js').replaceAll('\\', '\\\\')}');`,
  );
  const { notices } = await run({ cwd, ...OPTIONS });
  expect(notices).toEqual([
    {
      message: expect.stringMatching(/changed during the run.*: node_modules\/kept\/index\.js$/),
      remedy: expect.any(String),
    },
  ]);
});

test('a link into the project by another of its names leads into the copy', async () => {
  const cwd = project("fs.rmSync('data/own.txt');", undefined, { 'store/own.txt': 'mine' });
  const alias = path.join(cwd, '../alias');
  fs.symlinkSync(cwd, alias, 'junction');
  fs.symlinkSync(path.join(alias, 'store'), path.join(cwd, 'data'), 'junction');
  const { result } = await run({ cwd, ...OPTIONS });
  expect([statuses(result)[0], fs.readdirSync(path.join(cwd, 'store'))]).toEqual(['Survived', ['own.txt']]);
});
