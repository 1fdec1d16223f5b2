import { describe, expect, test } from 'vitest';
import { simple, testFile } from '../../engine/in-process/project.js';
import { JAVASCRIPT } from './project.js';
import { redCheck } from './red-check.js';

const tellsOf = async (body, preamble) =>
  (await redCheck(simple('return «5 → 6 → undefined»', { t: body }, preamble))).first.tells;
const tell = (kind, line, message, remedy) => ({
  kind,
  file: 'a.test.js',
  line,
  message,
  remedy: expect.stringContaining(remedy),
});

describe('assertions that are missing', () => {
  const NONE = tell('no-assertion', 2, 'It has no assertion.', 'Assert the result');

  test.each([
    ['f()', '', [NONE]],
    ["f(); function unused() { throw new Error('no') }", '', [NONE]],
    ['check()', 'const check = () => expect(1 + f.length).toBeDefined();', []],
    ['f()', 'afterEach(() => { expect(f()).toBe(5) });', []],
    ['f(); /* @ts-expect-error */', '', []],
    [
      'f(); if (!f) expect.unreachable();\nif (!f) expect(f()).toBe(5)',
      '',
      [
        tell(
          'unrun-assertion',
          3,
          'The assertion on line 3 is not reached before the test ends.',
          'Give the test an input',
        ),
      ],
    ],
    [
      'const expect = () => ({ resolves: { toBe() {} } }); expect(f()).resolves.toBe(5)',
      '',
      [tell('unrun-assertion', 2, 'The assertion on line 2 is not awaited.', 'Await it')],
    ],
    ['await expect(Promise.resolve(f())).resolves.toBe(5)', '', []],
  ])('in `%s` after `%s`', async (body, preamble, tells) => {
    expect(await tellsOf(body, preamble)).toEqual(tells);
  });
});

test.each([
  ['expect.assertions(1);', []],
  ['', ['unrun-assertion']],
])('an assertion that does not run is a tripwire where they are counted (`%s`)', async (count, kinds) => {
  const body = `const expect = Object.assign((value) => ({ toBe: (right) => same(value, right) }), { assertions() {} }); ${count} expect(f()).toBe(5); if (!f) expect(f).toBe(1)`;
  expect((await tellsOf(body)).map(({ kind }) => kind)).toEqual(kinds);
});

describe('a test that asserts on its own stub', () => {
  const STUB = 'const store = { load: vi.fn(() => 1) };';

  test('is hollow, and is told which', async () => {
    const files = simple('return «5 → 6»', {
      t: `${STUB} f(); store.load(); expect(f).toBeDefined();\nexpect(store.load).toHaveBeenCalled()`,
    });
    expect((await redCheck(files)).first).toMatchObject({
      verdict: 'hollow',
      tells: [tell('self-mock', 3, 'It calls its own stub `load` and asserts on that.', 'Call the real code')],
    });
  });

  test.each([
    [
      "through the stub's own record",
      'const store = { calls: 0, load: vi.fn() }; store.load(); expect(store.calls).toBe(0)',
      ['self-mock'],
    ],
    ['but also on the project', `${STUB} expect(f() + store.load()).toBe(6)`, []],
    ['and lets a wrong answer by', `${STUB} expect(f() + store.load()).not.toBe('')`, []],
    ['or on something else', `${STUB} store.load(); expect(f).toBeDefined()`, []],
    [
      'or on a real function of the same name',
      'const store = { f: vi.fn() }; expect(typeof f(store) + 1).toBeDefined()',
      [],
    ],
  ])('%s', async (_, body, kinds) => {
    expect((await tellsOf(body)).map(({ kind }) => kind)).toEqual(kinds);
  });
});

test('a private name in a title is found in the sources that the test reaches', async () => {
  const files = {
    'src/a.js': 'const roundUp = () => 5;\nexports.f = () => roundUp();',
    'a.test.js': testFile({ 'calls roundUp': 'expect(f()).toBe(5)' }),
  };
  expect((await redCheck(files, { language: JAVASCRIPT })).told).toEqual(['proven implementation-name']);
});

describe('a mirror', () => {
  const SOURCE = `const RATE = 3;
    const NOTE = 'Too late.';
    const STATES = { open: 'open' };
    const TEXTS = { late: 'Too late.' };
    const SIZES = [7];
    const MODE = 'fast';
    const UNUSED = 9;
    const f = (n) => [n * RATE, NOTE, STATES.open, TEXTS.late, SIZES[0], MODE][n - 1];
    module.exports = { f, RATE, NOTE, STATES, TEXTS, SIZES, MODE, UNUSED, tell: (spy) => spy(RATE) };`;
  const NAMES =
    "const { RATE, NOTE, STATES, TEXTS, SIZES, MODE, UNUSED, tell } = require('./src/a.js'); const { pass } = require('./src/b.js');";
  const check = (tests, more, options) =>
    redCheck(
      {
        'src/a.js': SOURCE,
        'src/b.js': "exports.pass = () => require('./a.js').UNUSED;",
        'a.test.js': testFile(tests, NAMES),
        ...more,
      },
      { language: JAVASCRIPT, ...options },
    );

  test('is an expected value that moves with a constant, unless that is an enum member or only passed on', async () => {
    const cases = [
      ['expect(f(1)).toBe(RATE); expect(f(1)).toBe(RATE)', 'RATE'],
      ['expect(f(2)).toBe(NOTE)', 'NOTE'],
      ['expect(f(3)).toBe(STATES.open)', ''],
      ["expect(f(3) + '!').toBe(STATES.open + '!')", 'STATES'],
      ['expect(f(4)).toBe(TEXTS.late)', 'TEXTS'],
      ['expect(f(5)).toBe(SIZES[0])', 'SIZES'],
      ['expect([f(6), f(1)]).toEqual([MODE, RATE])', 'RATE MODE'],
      ['expect(pass()).toBe(UNUSED)', ''],
      ['const spy = vi.fn(); tell(spy); expect(spy).toHaveBeenCalledWith(RATE)', 'RATE'],
      ['expect(f(1)).toBe(RATE); expect(f(1)).toBe(3)', ''],
      ['expect(f(5)).toBeGreaterThan(RATE)', ''],
      ['expect(f(1)).toBe(f(1, RATE))', ''],
      ['expect(f(1)).toBe(f(1)); expect(f(5)).toBeGreaterThan(RATE)', ''],
    ];
    const { tests } = await check(Object.fromEntries(cases.map(([body], at) => [`t${at}`, body])));
    const names = ({ tells }) =>
      tells.flatMap(({ kind, message }) => (kind === 'mirror' ? message.split('`')[1] : [])).join(' ');
    expect(tests.map((found, at) => [cases[at][0], names(found)])).toEqual(cases);
  });

  test('is looked for only in the tests whose expected value names the constant', async () => {
    const { trials } = await check({ plain: '', t: 'expect(f(1)).toBe(RATE)' });
    expect(trials.findLast(({ trace }) => trace).only).toEqual(['1']);
  });

  test.each([
    ['f(1)', false, 'No test pins it.'],
    ['same(f(1), 3)', true, 'Another test pins it.'],
  ])('is pinned or not by `%s` in a file that was not chosen', async (body, pinnedElsewhere, words) => {
    const { first } = await check(
      { t: 'expect(f(1)).toBe(RATE)' },
      { 'b.test.js': testFile({ other: body }) },
      { job: { wantsFile: (file) => file === 'a.test.js' } },
    );
    const message = `The expected value is worked out from \`RATE\`, so both sides move when that changes. ${words}`;
    expect(first.tells).toEqual([{ ...tell('mirror', 2, message, 'from the requirement'), pinnedElsewhere }]);
  });
});

test.each([
  ['expect(f({ load: () => 1 }, 5)).toBe(1)', true],
  ['expect(f({ load: (n) => n }, 5)).toBe(5)', false],
])('a fake is deaf if a wrong argument goes unnoticed by `%s`', async (body, isDeaf) => {
  const files = {
    'src/a.js': 'exports.f = (store, id) => store.load(id);',
    'a.test.js': testFile({ t: body, real: 'expect(f({ load: Math.sign }, 5)).toBe(1)' }),
    'b.test.js': "test('other', () => machine.count('others'))",
  };
  const outside = {};
  const { tests } = await redCheck(files, {
    language: JAVASCRIPT,
    outside,
    job: { wantsFile: (file) => file === 'a.test.js' },
  });
  const message = expect.stringMatching(
    /^At src\/a.js:1, .*`store.load`.* and no test notices: the fake answers the same\.$/,
  );
  const deaf = { ...tell('deaf-fake', 1, message, 'records its arguments'), file: 'src/a.js' };
  expect([tests.map(({ tells }) => tells), 'others' in outside]).toEqual([[isDeaf ? [deaf] : [], []], isDeaf]);
});

test('a test pins a silent boundary if it goes red when that shifts, and only then', async () => {
  const tests = {
    on: 'expect(f(5)).toBe(false)',
    far: 'expect(f(9)).toBe(true)',
    sets: 'n = 5',
    needs: 'expect(f(n)).toBe(false)',
    lonely: 'f(5); expect(n).toBe(5)',
  };
  const silentBoundaries = ({ titles }, mutants) =>
    mutants.slice(0, 1).map((mutant) => ({ mutant, id: `${titles}`, code: 'x > 5' }));
  const checked = await redCheck(simple('return «x > 5 → x >= 5 → !(x > 5)»', tests, 'let n = 9;'), {
    job: { silentBoundaries },
  });
  expect(checked.told.map((words) => words.includes('pinned'))).toEqual([true, false, false, true, false]);
  expect(checked.first.tells).toEqual([
    {
      ...tell(
        'pinned-boundary',
        1,
        'It pins what happens exactly on the boundary of `x > 5`, on which on is silent.',
        'which side',
      ),
      file: 'src/a.js',
    },
  ]);
});
