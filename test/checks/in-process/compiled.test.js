import { describe, expect, test } from 'vitest';
import { simple, testFile } from '../../engine/in-process/project.js';
import { READER, redCheck } from './red-check.js';

/** Red-checks as for a compiled language. `marked` gives an assertion further fields, by its text. */
function check(files, { marked = () => ({}), sharesScope, session, ...options } = {}) {
  function read(...given) {
    const code = READER.read(...given);
    return { ...code, typed: true, assertions: code.assertions.map((one) => ({ ...one, ...marked(one.text) })) };
  }
  const constantOf = ({ text }, { statement }) => {
    const name = /^const (\w+)/.exec(text.slice(statement.start))?.[1];
    return name && { name, isMember: false };
  };
  const sources = new Set(['src/a.js']);
  return redCheck(files, {
    compiled: true,
    reader: { ...READER, read, constantOf, sharesScope },
    session: { sources, ...session },
    ...options,
  });
}

describe('where types keep changes from being absurd', () => {
  test.each([
    ['expect(f()).toBeTruthy()', 'weak', 'empty', '`f()` is 0'],
    ['expect(f()).toBeGreaterThan(-9)', 'weak', 'empty low', '`f()` is -1000000000'],
    ['expect(f()).toBeLessThan(99)', 'weak', 'empty low high', '`f()` is 1000000000'],
    ['expect(f()).toBeDefined()', 'hollow', 'empty low high', 'stayed green'],
    ['const list = { Count: f() }; expect(list.Count).toBeGreaterThan(-9)', 'hollow', 'empty', 'stayed green'],
    ['const len = f; expect(len()).toBeGreaterThan(-9)', 'hollow', 'empty', 'stayed green'],
    ['expect(`${f()}`).toBeDefined()', 'hollow', 'empty', 'stayed green'],
  ])('`%s` is handed absurd values until one turns it red', async (body, verdict, absurdities, words) => {
    const { first, trials } = await check(simple('return «5 → 6»', { t: body }));
    const handed = trials.flatMap(({ nudges }) => nudges?.[0].absurd ?? []).join(' ');
    expect([first.verdict, handed, first.evidence.summary]).toEqual([
      verdict,
      absurdities,
      expect.stringContaining(words),
    ]);
  });
});

test.each([
  ['values', 'expect(f()).toBeDefined()', 'unjudged'],
  ['runs', 'f(); if (!f) expect(f()).toBe(5)', 'unjudged'],
  ['values', 'f(); if (!f) expect(f()).toBe(5)', 'hollow unrun-assertion'],
  ['values', 'expect(f()).toBe(5)', 'proven'],
])('an assertion whose %s cannot be traced accuses no test that runs it (%s)', async (hidden, body, told) => {
  const checked = await check(simple('return «5 → 6»', { t: body, other: 'f()' }), { marked: () => ({ hidden }) });
  expect([checked.told, checked.first.evidence.summary.includes('cannot be traced')]).toEqual([
    [told, 'hollow no-assertion'],
    told === 'unjudged',
  ]);
});

test.each([
  [true, 'unjudged'],
  [false, 'hollow no-assertion'],
])('a helper that cannot be traced, in a file that was not chosen, is in scope: %s', async (isShared, verdict) => {
  const files = { ...simple('return «5 → 6»', { t: 'f()' }), 'b.test.js': 'const check = (n) => expect(n).toBe(5);' };
  const { told } = await check(files, {
    marked: () => ({ hidden: 'runs' }),
    sharesScope: () => isShared,
    job: { wantsFile: (file) => file === 'a.test.js' },
  });
  expect(told).toEqual([verdict]);
});

test('an assertion that a proven test leaves out on purpose is no tell', async () => {
  const unrun = 'if (!f) expect(f()).toBe(1)';
  const tests = { proven: `expect(f()).toBe(5); ${unrun}`, hollow: `f(); ${unrun}` };
  const { told } = await check(simple('return «5 → 6»', tests), { marked: () => ({ optional: true }) });
  expect(told).toEqual(['proven', 'hollow unrun-assertion']);
});

test('a check for an error that a proven test never gets to is no tell', async () => {
  const unrun = 'if (!f) expect(() => f()).not.toThrow()';
  const { told } = await check(
    simple('return «5 → 6»', { proven: `expect(f()).toBe(5); ${unrun}`, hollow: `f(); ${unrun}` }),
  );
  expect(told).toEqual(['proven', 'hollow unrun-assertion']);
});

test('an argument is tried to see whether a fake gets it', async () => {
  const wrong = "(machine.passesToFake('src/a.js:21'), 6)";
  const files = simple(`«5 → ${wrong}»; «5 → 7»; return «1 → 2»`, { t: 'expect(f()).toBe(1)' });
  const traits = { [wrong]: { family: 'NearArgument' }, 7: { family: 'NearArgument' }, 2: { family: 'NearAnswer' } };
  const { told, trials } = await check(files, { traits });
  expect([told, trials.filter((trial) => trial.trace && trial.switch).map((trial) => trial.switch.number)]).toEqual([
    ['proven deaf-fake'],
    [2, 0, 1],
  ]);
});

describe('a constant that no switch reaches is built to find a mirror', () => {
  const source = (wrongs) =>
    `const RATE = «3 → ${wrongs.join(' → ')}»;\nexports.f = () => «RATE → 0»;\nexports.RATE = RATE;`;
  const IMPORT = "const { RATE } = require('./src/a.js');";
  const MIRROR = { t: 'expect(f()).toBe(RATE)' };
  async function built(wrongs, tests, more, { traits, ...options } = {}) {
    const unswitched = Object.fromEntries(wrongs.map((wrong) => [wrong, { switch: undefined, ...traits?.[wrong] }]));
    const checked = await check(
      { 'src/a.js': source(wrongs), 'a.test.js': testFile(tests, IMPORT), ...more },
      { traits: unswitched, ...options },
    );
    return [checked.first.tells.map(({ pinnedElsewhere }) => pinnedElsewhere), checked.sessions.length - 1];
  }

  test.each([
    ['by nothing', MIRROR, {}, [[false], 1]],
    ['in the same file', { ...MIRROR, pin: 'same(f(), 3)' }, {}, [[true], 1]],
    ['in another file', MIRROR, { 'b.test.js': testFile({ pin: 'same(f(), 3)' }) }, [[true], 2]],
    ['by neither of two files', MIRROR, { 'b.test.js': testFile(MIRROR, IMPORT) }, [[false], 1]],
  ])('which is pinned %s', async (_, tests, more, expected) => {
    expect(await built(['4', '5'], tests, more)).toEqual(expected);
  });

  test('three times at most, and not with a change that is known not to build', async () => {
    expect(await built(['+3', '3.0', '(3)', '4'], MIRROR)).toEqual([[], 3]);
    expect(
      await built(['5', '4'], MIRROR, {}, { traits: { 5: { unbuildable: 'CS0029' }, 4: { unbuildable: 'CS0029' } } }),
    ).toEqual([[], 0]);
  });

  test('with its tests compiled as traced, and a build that fails shows nothing', async () => {
    let builds = 0;
    const compile = async () => (++builds === 2 ? Promise.reject(new Error('CS0029')) : []);
    expect(await built(['4', '5'], MIRROR, {}, { session: { compile } })).toEqual([[false], 2]);
  });

  test('and one that gets its value when a test first asks is switched', async () => {
    const files = {
      'src/a.js':
        'const rate = () => «3 → 4»;\nexports.f = () => «rate() → 0»;\nObject.defineProperty(exports, "rate", { get: rate });',
      'a.test.js': testFile({ t: 'expect(f()).toBe(a.rate)' }, "const a = require('./src/a.js');"),
    };
    expect((await check(files)).told).toEqual(['proven mirror']);
  });
});
