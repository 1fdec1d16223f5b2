import { describe, expect, test } from 'vitest';
import { ANY_SITE } from '../../../src/model/cause.ts';
import { littleLanguage } from './language.js';
import { run, testFile } from './project.js';

const SOURCE = 'exports.f = (x) => «x → x + 0»;';
const CONSTANT = 'const c = «1 → 2»; exports.f = (x) => «x → nothing»;';
const INPUT = { call: 'f(5)' };
const calling = (count, body = 'f(1)') =>
  testFile(Object.fromEntries(Array.from({ length: count }, (_, at) => [`t${at}`, body])));

/**
 * The cause of the first mutant. `witnesses` say by test file what a worker sees there: the `sighting` of each site,
 * what making the calls again shows (`recalled`), and each test's footprint with the mutant `on`, `off` and `alone`.
 */
async function inquire(witnesses, { source = SOURCE, clue, files = {}, traits, onProgress } = {}) {
  const hints = () => 'hints';
  const clues = (_, mutants) => ({
    outlets: [{ site: 7 }],
    of: (mutant) => mutants.includes(mutant) && { hidden: [], hints, ...clue },
  });
  function testify({ unit, only, inquiry, switch: on }) {
    const { sighting, recalled = { differing: [] }, inward, ...seen } = witnesses[unit[0]];
    if (inquiry.kind === 'recall') {
      const { search, ...rest } = recalled;
      return { testimony: { ...rest, ...(inquiry.search && { search }) }, ...seen.afterRecall };
    }
    const state = on ? 'on' : inquiry.keep ? 'off' : 'alone';
    const footprints = only.map((test) => ({ test, results: [1], effects: [], ...(seen[state] ?? seen.off)?.(test) }));
    const sightings =
      sighting && inquiry.keep?.map((site) => ({ site, calls: ['f(1)'], recallable: false, ...sighting }));
    return { testimony: { footprints, sightings, inward }, ...seen[`${state}Run`] };
  }
  const tests = Object.fromEntries(Object.keys(witnesses).map((name) => [`${name}.test.js`, calling(2)]));
  const language = { ...littleLanguage(traits), clues };
  const result = await run(
    { 'src/m.js': source, 'src/a.js': "module.exports = require('./m.js')", ...tests, ...files },
    { language, testify, job: { causes: true, onProgress } },
  );
  const { cause } = result.mutants[0];
  const named = cause?.tests
    ?.map((id) => result.tests.find((one) => one.id === id))
    .map(({ file, titles }) => file[0] + titles);
  return {
    ...result,
    cause: { ...cause, ...(named && { tests: named }) },
    asked: result.trials.filter(({ inquiry }) => inquiry),
  };
}

const RECALLABLE = { sighting: { recallable: true } };
const SEARCHABLE = { sighting: { recallable: true, distance: 0 } };
const same = (fields) => ({
  kind: 'same-result',
  calls: ['f(1)'],
  callCount: 1,
  sampled: false,
  search: 'impossible',
  ...fields,
});
const unchecked = (changes, ...tests) => ({ kind: 'unchecked', changes, tests });
const BOTH_FAIL = ['0', '1'].map((position) => ({ test: position, message: '' }));
const UNKNOWN = { kind: 'unknown' };
const outline = (asked) => asked.map(({ unit, inquiry, switch: on }) => `${unit[0]} ${inquiry.kind}${on ? ' on' : ''}`);

test('only survivors get a cause, and a language with no clues knows only what is unreached', async () => {
  const files = {
    'src/a.js': 'exports.f = () => «1 → 2 → +1»; exports.g = () => «1 → 3»',
    'a.test.js': calling(1, 'same(f(), 1)'),
  };
  const { mutants } = await run(files, { job: { causes: true } });
  expect(mutants.map(({ status, cause }) => [status, cause])).toEqual([
    ['Killed', undefined],
    ['Survived', UNKNOWN],
    ['NoCoverage', { kind: 'unreached' }],
  ]);
});

test('progress counts the survivors whose cause is sought', async () => {
  const steps = [];
  await inquire({ a: RECALLABLE }, { source: 'exports.f = () => «1 → 2 → 3»', onProgress: (step) => steps.push(step) });
  expect(steps.slice(-2)).toEqual([1, 2].map((done) => ({ phase: 'causes', done, total: 2 })));
});

test('nothing is asked about a mutant that will be set aside', async () => {
  expect((await inquire({ a: RECALLABLE }, { traits: { 'x + 0': { arid: 'log' } } })).asked).toEqual([]);
});

describe('where the calls can be made again', () => {
  test.each([
    ['the same results', { differing: [] }, same({ search: 'impossible' })],
    ['the same results for some', { differing: [], sampled: true }, same({ sampled: true })],
    ['no input in a search', { differing: [], search: {} }, same({ search: 'exhausted' })],
    ['an input in a search', { differing: [], search: { input: INPUT } }, same({ search: 'found', input: INPUT })],
    ['other results', { differing: ['1', null, '9'] }, unchecked('value', 'at1')],
    ['other results outside any test', { differing: [null] }, unchecked('value')],
  ])('and give %s, no test is run again', async (_, recalled, expected) => {
    const { cause, asked } = await inquire({ a: { ...SEARCHABLE, recalled } });
    expect([cause, outline(asked)]).toEqual([expected, ['a watch', 'a recall on']]);
  });

  test('the worker is told what to keep, and what to make again', async () => {
    const { asked } = await inquire(
      { a: SEARCHABLE },
      { files: { 'a.test.js': testFile({ idle: '', one: 'f()', two: 'f()' }) } },
    );
    expect(asked).toMatchObject([
      { only: ['1', '2'], exhaustive: true, usual: { calls: 2 }, inquiry: { outlets: [{ site: 7 }], keep: [0] } },
      { only: ['1'], inquiry: { sites: [0], reload: false, compare: true, search: { hints: 'hints', effort: 1 } } },
    ]);
  });

  test('the first three different calls are shown, and all are counted', async () => {
    const seeing = (...calls) => ({ sighting: { recallable: true, calls } });
    const { cause } = await inquire({ a: seeing('f(1)', 'f(2)'), b: seeing('f(2)', 'f(3)', 'f(4)') });
    expect(cause).toEqual(same({ calls: ['f(1)', 'f(2)', 'f(3)'], callCount: 4 }));
  });

  test.each([
    [{}, ['c 1', 'b 0.25', 'd undefined', 'a undefined']],
    [{ input: INPUT }, ['c 1', 'b undefined', 'd undefined', 'a undefined']],
    [undefined, ['c 1', 'b 1', 'd 1', 'a undefined']],
  ])('the two nearest files are searched until an input is found (%j)', async (search, efforts) => {
    const at = (distance) => ({ sighting: { recallable: true, distance }, recalled: { differing: [], search } });
    const { asked, cause } = await inquire({ a: at(undefined), b: at(1), c: at(0), d: at(2) });
    const recalls = asked.filter(({ inquiry }) => inquiry.kind === 'recall');
    expect([recalls.map(({ unit, inquiry }) => `${unit[0]} ${inquiry.search?.effort}`), cause.input]).toEqual([
      efforts,
      search?.input,
    ]);
  });

  test.each([
    ['abcdefgm', 'mcabdefg', false],
    ['abcdefghm', 'mcabdefg', true],
  ])(
    'of the files %s eight are compared: the one named after the source, then those with most tests',
    async (names, order, sampled) => {
      const witnesses = Object.fromEntries([...names].reverse().map((name) => [name, RECALLABLE]));
      const files = {
        'c.test.js': calling(3),
        'm.test.js': calling(1),
        'z.test.js': testFile({ red: 'same(f(), 0)', idle: '' }),
      };
      const { asked, cause } = await inquire(witnesses, { files });
      expect([
        asked
          .slice(0, 8)
          .map(({ unit }) => unit[0])
          .join(''),
        asked.length,
        cause.sampled,
      ]).toEqual([order, 16, sampled]);
    },
  );

  test('a worker that is lost is given the calls again, three times at most', async () => {
    const source = 'exports.f = (x) => «x → x + 0 → x - 0 → x * 1 → x / 1»;';
    const { asked, mutants } = await inquire({ a: { ...RECALLABLE, afterRecall: { spoiled: true } } }, { source });
    expect(outline(asked)).toEqual([
      ...Array.from({ length: 3 }, () => ['a watch', 'a recall on']).flat(),
      'a watch on',
    ]);
    expect(mutants.map(({ cause }) => cause.kind)).toEqual(Array(4).fill('same-result'));
  });

  test.each([
    ['need a new process', 'same(machine.warm, false); f(1)'],
    ['use a fixed port', "machine.uses('shared'); f(1)"],
  ])('but tests that %s are run instead', async (_, body) => {
    const { asked } = await inquire({ a: RECALLABLE }, { files: { 'a.test.js': calling(1, body) } });
    expect(outline(asked)).toEqual(['a watch', 'a watch on']);
  });
});

describe('where the tests must be run and watched', () => {
  const METHOD = { sighting: {} };
  const only = (position, footprint) => (test) => (test === position ? footprint : {});

  test.each([
    ['nothing differs', {}, same()],
    ['a result differs', { on: only('1', { results: [2] }) }, unchecked('value', 'at1')],
    ['there is a further call', { on: only('0', { results: [1, 1] }) }, unchecked('value', 'at0')],
    ['a call is missing', { on: only('0', { results: [] }) }, unchecked('value', 'at0')],
    ['an effect is added', { on: only('1', { effects: [[7, 1]] }) }, unchecked('effect', 'at1')],
    ['an effect is missing', { off: only('1', { effects: [[7, 1]] }), on: () => ({}) }, unchecked('effect', 'at1')],
    ['an effect stays', { off: () => ({ effects: [[7, 1]] }) }, same()],
    [
      'both differ',
      { on: (test) => ({ effects: [[7, 1]], results: [Number(test) + 1] }) },
      unchecked('value', 'at0', 'at1'),
    ],
    ["the outlet is the code's own function", { on: () => ({ effects: [[7, 1]] }), inward: [7] }, same()],
    ['the outlet is hidden by the mutant', { on: () => ({ effects: [[8, 1]] }) }, same()],
    ['the result differs from run to run', { on: () => ({ results: [2] }), alone: () => ({ results: [3] }) }, UNKNOWN],
    [
      'another result does',
      { on: () => ({ results: [1, 2] }), alone: (test) => ({ results: test === '0' ? [3] : [1, 3] }) },
      unchecked('value', 'at0'),
    ],
    [
      'a test fails when it is watched',
      { on: only('1', { results: [2] }), onRun: { failures: [{ test: '1', message: '' }] } },
      same(),
    ],
    [
      'a test fails on its own',
      { on: only('1', { results: [2] }), offRun: { failures: [{ test: '1', message: '' }] } },
      same(),
    ],
    ['every test does', { onRun: { failures: BOTH_FAIL } }, UNKNOWN],
    ['the file fails', { offRun: { failures: [{ message: '' }] } }, UNKNOWN],
    ['the worker cannot watch', { offRun: { testimony: undefined } }, UNKNOWN],
    ['the mutant is not reached', { onRun: { hit: false } }, UNKNOWN],
    ['the control does not end', { on: () => ({ results: [2] }), aloneRun: { end: 'stuck' } }, UNKNOWN],
  ])('and %s', async (_, witness, cause) => {
    expect((await inquire({ a: { ...METHOD, ...witness } }, { clue: { hidden: [8] } })).cause).toEqual(cause);
  });

  test('calls that did not repeat are no comparison, though a search near them counts', async () => {
    const { cause, asked } = await inquire({
      a: { ...SEARCHABLE, recalled: {} },
      b: { sighting: { distance: 1 }, recalled: { differing: ['0'], search: {} } },
    });
    expect([cause, outline(asked).slice(2)]).toEqual([
      same({ search: 'exhausted' }),
      ['a recall on', 'a watch on', 'b recall on', 'b watch on'],
    ]);
  });

  test('two files are run for one survivor, and the rest make it a sample', async () => {
    const { cause, asked } = await inquire({ a: METHOD, b: METHOD, c: METHOD });
    expect([cause.sampled, outline(asked).slice(3)]).toEqual([true, ['a watch on', 'b watch on']]);
  });

  test('each file has a control of its own, and a test that it misses is all noise', async () => {
    const moved = { ...METHOD, on: () => ({ results: [2] }) };
    const { cause } = await inquire({
      a: { ...moved, aloneRun: { failures: BOTH_FAIL } },
      b: moved,
    });
    expect(cause).toEqual(unchecked('value', 'bt0', 'bt1'));
  });

  test('one control serves all survivors', async () => {
    const { asked } = await inquire(
      { a: { ...METHOD, on: () => ({ results: [2] }) } },
      { source: 'exports.f = (x) => «x → 2 → 3»' },
    );
    expect(outline(asked)).toEqual(['a watch', 'a watch on', 'a watch', 'a watch on']);
  });

  test.each([
    [12, '0,1,2,3,4,5,6,7,8,9,10,11', false],
    [13, '0,2,4,6,8,10,12', true],
  ])('of %i tests, up to twelve from all over the file are run', async (count, chosen, sampled) => {
    const { cause, asked } = await inquire({ a: METHOD }, { files: { 'a.test.js': calling(count) } });
    expect([`${asked[1].only}`, cause.sampled]).toEqual([chosen, sampled]);
  });

  test.each([
    [
      [20_001, 20_000, 1],
      ['1', '2'],
    ],
    [[20_003, 20_001, 20_002], ['1']],
  ])('tests that make very many calls are left out, but for the lightest (%j)', async (counts, chosen) => {
    const tests = Object.fromEntries(
      counts.map((count) => [count, `f(); globalThis.__redcheck.calls += ${count - 1}`]),
    );
    const text = testFile(Object.fromEntries(counts.map((count) => [`t${count}`, tests[count]])));
    expect((await inquire({ a: METHOD }, { files: { 'a.test.js': text } })).asked[1].only).toEqual(chosen);
  });
});

describe('a mutant that is sure to change an effect', () => {
  const outlet = (contained) => ({ clue: { outlet: { site: 7, contained } } });

  test('is unchecked in the first ten tests that reach it', async () => {
    const { cause, asked } = await inquire(
      { a: RECALLABLE },
      { ...outlet(false), files: { 'a.test.js': calling(11) } },
    );
    expect([cause.changes, cause.tests.length, asked.length]).toEqual(['effect', 10, 1]);
  });

  test.each([
    ["calls the code's own function", { ...RECALLABLE, inward: [7] }, false, 'same-result'],
    ['stays within a call on plain data', RECALLABLE, true, 'same-result'],
    ['stays within a call on other data', { sighting: {} }, true, 'unchecked'],
  ])('that %s', async (_, witness, contained, kind) => {
    expect((await inquire({ a: witness }, outlet(contained))).cause.kind).toBe(kind);
  });
});

describe('a change made on import', () => {
  test.each([
    [[1, 99], [1, 99], ['1']],
    [[], [ANY_SITE], ['0', '1']],
    [undefined, [ANY_SITE], ['0', '1']],
  ])('with the readers %j is loaded again for the calls that reach %j', async (readers, sites, only) => {
    const files = { 'a.test.js': testFile({ idle: '', calls: 'f(1)' }) };
    const { asked } = await inquire({ a: RECALLABLE }, { source: CONSTANT, clue: { readers }, files });
    expect(asked).toMatchObject([{ only }, { inquiry: { sites, reload: true } }]);
  });

  test('in two files at most', async () => {
    const { cause, asked } = await inquire({ a: RECALLABLE, b: RECALLABLE, c: RECALLABLE }, { source: CONSTANT });
    expect([cause.sampled, outline(asked).slice(3)]).toEqual([true, ['a recall on', 'b recall on']]);
  });

  test('that no call uses is unchecked, unless the file could not be watched', async () => {
    const causes = [
      await inquire({ a: {} }, { source: CONSTANT }),
      await inquire({ a: { offRun: { end: 'stuck' } } }, { source: CONSTANT }),
    ];
    expect(causes.map(({ cause }) => cause)).toEqual([unchecked('value'), UNKNOWN]);
  });
});
