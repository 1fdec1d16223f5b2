import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { mutantFor, mutate, toolchain } from './projects.js';

const SOURCE = `
const registry = require('tiny-registry');
const LIMIT = 4 * 5;
exports.limit = () => LIMIT;
exports.total = (price, count) => price * count;
exports.isAdult = (age) => age >= 18;
exports.refund = (paid, fee) => paid - fee;
exports.nameOf = (user) => (user === null ? null : user.name);
exports.countDown = (n) => { let steps = 0; for (let left = n; left > 0; left--) steps = n; return steps; };
exports.freeSlots = (hours) => { for (let minute = 0; ; minute += hours * 60) if (minute > 10080) return null; };
exports.define = (metres) => registry.define(null, metres * 100);
exports.doubled = (n) => n + n;
exports.halved = (n) => n / 2;
exports.later = (ready) => new Promise((resolve) => setTimeout(() => { if (ready === 1) resolve(); }, 100));
`;

const TESTS = `
const shop = require('../src/shop.cjs');
it('knows the limit', () => assert.equal(shop.limit(), 20));
it('multiplies', () => assert.equal(shop.total(3, 4), 12));
it('lets adults in', () => assert.equal(shop.isAdult(40), true));
it('copes with no user', () => void shop.nameOf(null));
it('counts down', () => assert.equal(shop.countDown(3), 3));
it('finds no slot', () => assert.equal(shop.freeSlots(1), null));
it('registers a unit', () => { shop.define(5); assert.equal(require('tiny-registry').get(null), 500); });
it('waits', () => shop.later(1));
it('runs the program', () => {
  assert.equal(require('node:child_process').execFileSync(process.execPath, ['src/program.cjs'], { env: {}, encoding: 'utf8' }), '7');
});
it('is red already', () => assert.equal(shop.doubled(2), 5));
`;

const FLAKY = (counter) => `
it('fails every third time', () => {
  const fs = require('node:fs');
  fs.appendFileSync(${JSON.stringify(counter)}, '.');
  require('../src/shop.cjs').halved(2);
  assert.notEqual(fs.statSync(${JSON.stringify(counter)}).size % 3, 0);
});
`;

const REQUIRE_ASSERT = "const assert = require('node:assert/strict');";
const vitest = { script: 'vitest run --globals', head: REQUIRE_ASSERT };
const RUNNERS = [
  { name: 'Vitest 2', ...vitest, modules: toolchain('vitest-2') },
  { name: 'Vitest 3', ...vitest, modules: toolchain('vitest-3') },
  { name: 'Vitest 4', ...vitest, modules: toolchain('vitest-4') },
  { name: 'Vitest 5', ...vitest },
  { name: 'Jest 29', script: 'jest', head: REQUIRE_ASSERT, modules: toolchain('jest-29') },
  { name: 'Jest 30', script: 'jest', head: REQUIRE_ASSERT },
  { name: 'Mocha 11', script: 'mocha', head: REQUIRE_ASSERT, modules: toolchain('mocha-11') },
  { name: 'Mocha 12', script: 'mocha', head: REQUIRE_ASSERT },
  { name: 'node:test', script: 'node --test', head: `${REQUIRE_ASSERT} const { it } = require('node:test');` },
];

const REGISTRY = `const entries = new Map();
exports.define = (name, value) => void (entries.has(name) || entries.set(name, value));
exports.get = (name) => entries.get(name);`;

describe.each(RUNNERS)('$name', ({ script, head, modules }) => {
  const project = (tests) => ({
    'package.json': { name: 'shop', scripts: { test: script } },
    'node_modules/tiny-registry/index.js': REGISTRY,
    'src/shop.cjs': SOURCE,
    'src/program.cjs': 'process.stdout.write(String(3 + 4));\n',
    'test/shop.test.js': head + tests,
  });
  const options = { modules, mutators: ['ArithmeticOperator', 'EqualityOperator', 'UpdateOperator'] };

  describe('keeps the contract', () => {
    let result;
    const mutant = (find, replace, file = 'src/shop.cjs') => mutantFor(result, file, find, replace);
    const titleOf = (id) => result.tests.find((known) => known.id === id)?.titles.at(-1);
    beforeAll(async () => {
      // The test that starts a process has a file of its own, so that it slows no other.
      const [, program] = /(it\('runs the program'[^]*?\n}\);)/.exec(TESTS);
      result = await mutate({ ...project(TESTS.replace(program, '')), 'test/z.test.js': head + program }, options);
    });

    test('a failed assertion kills a mutant, and the test is named', () => {
      const { status, killedBy, killedHow } = mutant('price * count', 'price / count');
      expect([status, titleOf(killedBy), killedHow]).toEqual(['Killed', 'multiplies', 'assertion']);
    });

    test('a crash is told from an assertion', () => {
      expect(mutant('user === null', 'user !== null')).toMatchObject({ status: 'Killed', killedHow: 'crash' });
    });

    test('a survivor lists the tests that ran it', () => {
      const { status, reachedBy } = mutant('age >= 18', 'age > 18');
      expect([status, reachedBy.map(titleOf)]).toEqual(['Survived', ['lets adults in']]);
    });

    test('code that no test runs is unreached', () => {
      expect(mutant('paid - fee', 'paid + fee').status).toBe('NoCoverage');
    });

    test('a load-time mutant is judged', () => {
      expect(mutant('4 * 5', '4 / 5')).toMatchObject({ status: 'Killed', loadTime: true });
    });

    test('an endless loop and an endless wait are detected, and a long finite loop is not', () => {
      expect(mutant('left--', 'left++').status).toBe('Timeout');
      expect(['Timeout', 'Killed']).toContain(mutant('ready === 1', 'ready !== 1').status);
      expect(mutant('hours * 60', 'hours / 60').status).toBe('Survived');
    });

    test('what a dependency remembers of one trial does not hide the next mutant', () => {
      expect(mutant('metres * 100', 'metres / 100').status).toBe('Killed');
    });

    test('code reached only in a child process is judged', () => {
      expect(mutant('3 + 4', '3 - 4', 'src/program.cjs').status).toBe('Killed');
    });

    test('no test needs a slower way of running', () => {
      expect(result.notices).toEqual([]);
    });

    test('a red test is named, and neither kills nor spares a mutant', () => {
      expect(result.tests.filter(({ state }) => state !== 'passing').map(({ titles }) => titles)).toEqual([
        ['is red already'],
      ]);
      expect(mutant('n + n', 'n - n').status).toBe('RuntimeError');
    });

    test('a flaky test is never credited with a kill', async () => {
      const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'flaky-'));
      const flaky = await mutate(project(FLAKY(path.join(folder, 'runs'))), { ...options, paths: ['src/shop.cjs'] });
      fs.rmSync(folder, { recursive: true });
      expect(flaky.tests.map(({ state }) => state)).toEqual(['flaky']);
      expect(flaky.mutants.filter(({ status }) => status === 'Killed')).toEqual([]);
    });
  });
});

test('any other command judges mutants by its exit code, and says that it is slow', async () => {
  const result = await mutate(
    {
      'package.json': { name: 'shop', scripts: { test: 'sh check.sh' } },
      'check.sh': `node -e "process.exit(require('./src/sum.js')(2, 3) === 6 ? 0 : 1)"`,
      'src/sum.js': 'module.exports = (a, b) => (a > 100 ? 0 : a * b);\n',
    },
    { mutators: ['ArithmeticOperator', 'EqualityOperator'] },
  );
  expect(mutantFor(result, 'src/sum.js', 'a * b', 'a / b').status).toBe('Killed');
  expect(mutantFor(result, 'src/sum.js', 'a > 100', 'a >= 100').status).toBe('Survived');
  expect(result.notices.map(({ message }) => message).join()).toMatch(/slow/i);
});
