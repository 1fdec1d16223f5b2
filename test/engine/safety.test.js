import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { littleProject } from '../app/little-project.js';
import { ageProject, start, testFile } from '../cli/redcheck.js';
import { lay, mutantFor, mutate } from '../contract/projects.js';
import { run } from '../../dist/index.js';

const project = (source, body) => ({
  'package.json': { name: 'subject', scripts: { test: 'node --test' } },
  'src/a.js': source,
  'test/a.test.js': `const assert = require('node:assert'); const a = require('../src/a'); require('node:test')('works', ${body});`,
});

const isRunning = (pid) => {
  try {
    return process.kill(pid, 0) && !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
};

test.skipIf(process.platform !== 'linux')(
  'the next run clears the copies and processes that kill -9 left',
  async () => {
    const temporary = littleProject({});
    const spinning = path.join(littleProject({}), 'pid');
    const spin = `import fs from 'node:fs'; test('spins', () => { fs.writeFileSync(${JSON.stringify(spinning)}, String(process.pid)); for (;;); });`;
    const { child } = start(ageProject({ 'test/age.test.js': testFile(spin) }), [], { TMPDIR: temporary });
    const worker = await vi.waitUntil(
      () => fs.existsSync(spinning) && Number(fs.readFileSync(spinning, 'utf8')),
      60_000,
    );
    child.kill('SIGKILL');
    await once(child, 'exit');
    expect([isRunning(worker), fs.readdirSync(temporary).length]).toEqual([true, 1]);

    await start(ageProject(), [], { TMPDIR: temporary }).finished;

    expect([isRunning(worker), fs.readdirSync(temporary)]).toEqual([false, []]);
  },
);

test('a mutant cannot delete files through the link to an installed package', async () => {
  const { folder, remove } = lay({
    ...project(
      `exports.clean = (all) => all === true && require('node:fs').rmSync('node_modules/kept/index.js');`,
      '() => void a.clean(false)',
    ),
    'node_modules/kept/index.js': '',
  });
  const { result } = await run({ cwd: folder, mutators: ['EqualityOperator'] });
  const isKept = fs.existsSync(path.join(folder, 'node_modules/kept/index.js'));
  remove();
  expect([result.mutants.length, isKept]).toEqual([1, true]);
});

test('a mutant that ends its process is detected, and the next is judged as usual', async () => {
  const source = `exports.check = (n) => { if (n === 0) process.kill(process.pid, 'SIGKILL'); return n > 5; };`;
  const result = await mutate(project(source, '() => assert(a.check(9))'), {
    mutators: ['EqualityOperator'],
    concurrency: 1,
  });
  expect(mutantFor(result, 'src/a.js', 'n === 0', 'n !== 0').status).toBe('Killed');
  expect(mutantFor(result, 'src/a.js', 'n > 5', 'n >= 5').status).toBe('Survived');
});

test('a loop that is closing its gap may take a million times its usual turns', async () => {
  const source = 'exports.walk = (km) => { const step = km * 1000; for (let at = 0; at < 30000; at += step); };';
  const result = await mutate(project(source, '() => a.walk(1)'), { mutators: ['ArithmeticOperator'] });
  expect(mutantFor(result, 'src/a.js', 'km * 1000', 'km / 1000').status).toBe('Survived');
});

test('tests that import only built output get a message, not a score without explanation', async () => {
  const files = project('exports.two = 1 + 1;', '() => assert.equal(a.two, 2)');
  const built = {
    ...files,
    'dist/a.js': files['src/a.js'],
    'test/a.test.js': files['test/a.test.js'].replace('src', 'dist'),
  };
  const options = { mutators: ['ArithmeticOperator'] };

  expect((await mutate(built, options)).notices.map(({ message }) => message)).toEqual([
    'The tests never loaded the mutated sources.',
  ]);
  const withBuild = await mutate(built, { ...options, build: `node -e "fs.copyFileSync('src/a.js', 'dist/a.js')"` });
  expect(withBuild.mutants.map(({ status }) => status)).toEqual(['Killed']);
});
