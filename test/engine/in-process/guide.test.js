import { describe, expect, test } from 'vitest';
import { Guide, stemOf } from '../../../src/engine/plan.ts';
import { newSuite } from '../../../src/engine/suite.ts';

const mutantAt = (fields) => ({
  file: 'src/cart.js',
  symbol: 'total',
  statement: { start: 0 },
  switch: { site: 1 },
  ...fields,
});
const MUTANT = mutantAt();

/** `times` are those of its tests, and `reaching` the places of the ones that reach the mutant. */
function suiteOf(name, times, reaching, fields) {
  const tests = times.map((milliseconds, at) => ({
    test: { state: 'passing' },
    record: { position: `${at}`, milliseconds },
  }));
  return {
    ...newSuite({ id: name, files: ['test/setup.js', `test/${name}.test.js`] }, 0),
    tests: new Map(tests.map((known) => [known.record.position, known])),
    reach: new Map([[1, reaching.map((at) => tests[at])]]),
    milliseconds: times.reduce((sum, time) => sum + time),
    ...fields,
  };
}

test.each(['src/Cart.ts', 'cart.test.js', 'a.b/cart_test.go', 'test/cart-spec.d.ts'])(
  '%s is named after the cart',
  (file) => {
    expect(stemOf(file)).toBe('cart');
  },
);

describe('the likeliest killer comes first', () => {
  const order = (guide) => guide.suitesFor(MUTANT).map(({ unit }) => unit.id);

  test('the file named after the source, then those with most reaching tests for their time', () => {
    const suites = [
      suiteOf('slow', [40], [0]),
      suiteOf('quick', [1, 1], [0]),
      suiteOf('thorough', [1, 1], [0, 1]),
      suiteOf('cart', [90], [0]),
    ];
    expect(order(new Guide(suites))).toEqual(['cart', 'thorough', 'quick', 'slow']);
    expect(order(new Guide(suites.slice(0, 2)))).toEqual(['quick', 'slow']);
  });

  test('a file that reaches it only on import counts as much as one test', () => {
    const suites = [suiteOf('slow', [6], [0]), suiteOf('import', [0], [])];
    expect(order(new Guide(suites))).toEqual(['import', 'slow']);
  });

  test('but before those, the killers in the same statement, function and file', () => {
    const suites = ['cart', 'elsewhere', 'file', 'function', 'statement'].map((name) => suiteOf(name, [1], [0]));
    const guide = new Guide(suites);
    const apart = { statement: { start: 9 } };
    const places = [{}, apart, { ...apart, symbol: 'add' }, { file: 'src/other.js' }];
    places.forEach((place, at) => guide.killed(mutantAt(place), { suite: suites[4 - at], position: '0' }));
    expect(order(guide)).toEqual(['statement', 'function', 'file', 'cart', 'elsewhere']);
  });

  test('of which the latest five are remembered', () => {
    const suites = [...'abcdef', 'cart'].map((name) => suiteOf(name, [1], [0]));
    const guide = new Guide(suites);
    for (const at of [0, 1, 2, 3, 4, 5, 5, 3]) guide.killed(MUTANT, { suite: suites[at], position: '0' });
    expect(order(guide)).toEqual([...'dfecb', 'cart', 'a']);
  });
});

describe('tests are tried on their own', () => {
  const after = (count, each, ...own) => [...Array(count).fill(each), ...own];
  const shortcuts = (suite, ...killers) => {
    const guide = new Guide([suite]);
    for (const killer of killers) guide.killed(MUTANT, { suite, ...killer });
    return guide.shortcuts(MUTANT, suite).join(' | ');
  };

  test.each([
    ['eight tests and 10 ms', after(8, 1.25, 5), [8], '8'],
    ['seven tests', after(7, 9, 1, 9), [7], ''],
    ['seven tests and half a second', after(7, 72, 1, 9), [7], '7'],
    ['under 10 ms', after(8, 1.2, 1), [8], ''],
    ['less than twice their own time', after(8, 2, 8.5), [8], ''],
    ['eight tests between them', after(9, 5, 1), [0, 9], '0,9'],
    ['seven tests between them', after(8, 5, 1), [0, 8], ''],
  ])('or not, where that skips %s', (_, times, reaching, expected) => {
    expect(shortcuts(suiteOf('a', times, reaching))).toBe(expected);
  });

  test('where each trial has a process of its own, even to skip one slow test', () => {
    expect([true, false].map((fresh) => shortcuts(suiteOf('a', [10, 1], [1], { fresh })))).toEqual(['1', '']);
  });

  test('never in a file that needs a new process', () => {
    expect(shortcuts(suiteOf('a', after(9, 9, 1), [9], { depth: 'restart' }))).toBe('');
  });

  test('without those that are red or need others', () => {
    const suite = suiteOf('a', after(9, 9, 1, 1, 1), [9, 10, 11]);
    suite.tests.get('9').standsAlone = false;
    suite.tests.get('10').test.state = 'flaky';
    expect(shortcuts(suite)).toBe('11');
  });

  test("a neighbour's killer first, if it is among several that reach the mutant", () => {
    const times = after(9, 9, 1, 1);
    const killers = [{ position: '10' }, { position: '3' }, { position: '9', suite: {} }];
    expect(shortcuts(suiteOf('a', times, [9, 10]), ...killers)).toBe('10 | 9,10');
    expect(shortcuts(suiteOf('a', times, [10]), ...killers)).toBe('10');
    expect(shortcuts(suiteOf('a', times, [], { loadSites: new Set([1]) }), killers[0])).toBe('10');
  });
});
