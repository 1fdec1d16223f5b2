import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { run } from '../../dist/index.js';
import { lay, mutantFor } from './projects.js';

test("in a workspace, each package's runner kills the mutants of the sibling that it imports by name", async () => {
  const user = (name, script, body) => ({
    [`packages/${name}/package.json`]: { name, scripts: { test: script } },
    [`packages/${name}/test/money.test.js`]: `const assert = require('node:assert'); const money = require('money'); ${body}`,
  });
  const { folder, remove } = lay({
    'package.json': { name: 'root', private: true, scripts: { test: 'pnpm -r test' } },
    'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
    'packages/money/package.json': { name: 'money', main: 'src/index.js' },
    'packages/money/src/index.js':
      'exports.tax = (n) => n * 2;\nexports.net = (n) => n - 3;\nexports.tip = (n) => n + 4;\nexports.half = (n) => n / 2;\n',
    ...user('till', 'jest', "it('taxes', () => assert.equal(money.tax(4), 8));"),
    ...user('books', 'mocha', "it('nets', () => assert.equal(money.net(4), 1));"),
    ...user('bar', 'node --test', "require('node:test')('tips', () => assert.equal(money.tip(4), 8));"),
    ...user('split', 'vitest run --globals', "it('halves', () => assert.equal(money.half(4), 2));"),
  });
  onTestFinished(remove);
  for (const name of ['till', 'books', 'bar', 'split']) {
    fs.mkdirSync(path.join(folder, 'packages', name, 'node_modules'));
    fs.symlinkSync('../../money', path.join(folder, 'packages', name, 'node_modules/money'), 'junction');
  }

  const { result } = await run({ cwd: folder, mutators: ['ArithmeticOperator'], concurrency: 2 });

  const killer = (find, replace) => {
    const { killedBy } = mutantFor(result, 'packages/money/src/index.js', find, replace);
    return result.tests.find(({ id }) => id === killedBy)?.titles.at(-1);
  };
  expect([
    killer('n * 2', 'n / 2'),
    killer('n - 3', 'n + 3'),
    killer('n + 4', 'n - 4'),
    killer('n / 2', 'n * 2'),
  ]).toEqual(['taxes', 'nets', 'tips', 'halves']);
});
