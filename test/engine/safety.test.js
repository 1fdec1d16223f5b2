import { expect, test } from 'vitest';
import { mutantFor, mutate } from '../contract/projects.js';

const project = (source, body) => ({
  'package.json': { name: 'subject', scripts: { test: 'node --test' } },
  'src/a.js': source,
  'test/a.test.js': `const assert = require('node:assert'); const a = require('../src/a'); require('node:test')('works', ${body});`,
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
