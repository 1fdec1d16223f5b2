import { describe, expect, test } from 'vitest';
import { newIgnoreComments } from '../../../src/checks/audit/exceptions.ts';
import { changedLines, onChangedLines, successorsOf } from '../../../src/checks/audit/operations.ts';
import {
  alteredHelpers,
  altersSelection,
  declaresTests,
  endangeredTests,
  writtenTests,
} from '../../../src/checks/audit/test-changes.ts';
import { comparisonOf, judgedLines, mutantsOf } from './changes.js';

const PACE = `export function pace(m, d) {
  const s = m * 60;
  return Math.floor(s / d);
}
`;
const GROUP = `export function group(age) {
  if (age < 18) return 'junior';
  return 'senior';
}
`;
const CART = `class Cart {
  constructor() { this.sum = 0; }
  add(n) { this.sum += n; }
}
export const fill = (cart) => cart.add(2);
`;

describe('what only looks new is not judged', () => {
  test.each([
    ['renamed parameters and locals', PACE, PACE.replaceAll(/\bm\b/g, 'minutes').replaceAll(/\bs\b/g, 'seconds')],
    ['a renamed function and its callers', `${PACE}pace(1, 2);`, `${PACE}pace(1, 2);`.replaceAll('pace', 'tempo')],
    ['renamed members', CART, CART.replaceAll('sum', 'total').replaceAll('add', 'put')],
    [
      'another layout, quotes and line ends',
      GROUP,
      `\uFEFF${GROUP.replace("return 'junior';", '{\nreturn ("junior")\n}').replaceAll('\n', '\r\n')}`,
    ],
    [
      'types and comments',
      PACE,
      PACE.replace('(m, d)', '(m: number, d: number): number').replace('60', '(60 as number) /* s */'),
    ],
    ['a new parameter', 'export const f = (a, b = 2) => a * b;', 'export const f = (a, b = 2, c) => a * b;'],
    ['a function turned into an arrow', PACE, PACE.replace('function pace(m, d)', 'const pace = (m, d) =>')],
    ['a log line in untested code', GROUP, GROUP.replace('  if', "  console.debug('age', age + 1);\n  if")],
    [
      'a block of ten tokens or more that moves',
      'function f() { a(b + c * d, e, h, i, j, k); }\nfunction g() {}',
      'function f() {}\nfunction g() { a(b + c * d, e, h, i, j, k); }',
    ],
    [
      'the longer of two blocks that begin alike',
      { 'a.ts': `f(1 + 2 * 3, 4, 5); h(); f(1 + 2 * 3, 4, 5); g(1);` },
      { 'b.ts': 'f(1 + 2 * 3, 4, 5); g(1);' },
    ],
    ['functions that change places', PACE + GROUP, GROUP + PACE],
    ['a renamed file', { 'a.ts': 'export const inc = (n) => n + 1;' }, { 'b.ts': 'export const inc = (n) => n + 1;' }],
    [
      'a function moved and renamed',
      { 'a.ts': PACE + GROUP },
      { 'a.ts': PACE, 'b.ts': GROUP.replaceAll('age', 'years') },
    ],
  ])('%s', (_, before, after) => expect(judgedLines(before, after)).toEqual([]));
});

describe('what is new is judged, and nothing around it', () => {
  test.each([
    ['another operator', PACE, PACE.replace('*', '+'), [2]],
    ['swapped operands', PACE, PACE.replace('s / d', 'd / s'), [3]],
    [
      'swapped operands under new names',
      PACE,
      PACE.replace('s / d', 'd / s').replaceAll(/\bs\b/g, 'x').replaceAll(/\bd\b/g, 'y'),
      [3],
    ],
    ['another variable', PACE, PACE.replace('s / d', 'm / d'), [3]],
    ['another method of a library', PACE, PACE.replace('floor', 'ceil'), [3]],
    ['a call that only looks like a test', "context.fillText('a', x);", "context.fillText('b', x);", [1]],
    ['a copy of old code', PACE, PACE + PACE.replace('pace', 'tempo'), [5, 6, 7]],
    ['an edit in a moved function', { 'a.ts': GROUP }, { 'b.ts': GROUP.replace('18', '21') }, [2]],
    [
      'one line of a long statement, and what spans it',
      'f({\n  a: 1,\n  b: 2,\n});',
      'f({\n  a: 1,\n  b: 3,\n});',
      [1, 3],
    ],
    [
      'a short statement that turns up elsewhere',
      'function f() { a(1); }\nfunction g() {}',
      'function f() {}\nfunction g() { a(1); }',
      [2],
    ],
    ['a second copy of moved code', { 'a.ts': PACE }, { 'b.ts': PACE, 'c.ts': PACE }, [1, 2, 3]],
    ['two names that become one', 'function f(a, b) {\n  g(a - b);\n}', 'function f(x) {\n  g(x - x);\n}', [1, 2]],
    [
      'one name that becomes two',
      'function f(a) {\n  g(a);\n  h(a + 1);\n}',
      'function f(x, y) {\n  g(x);\n  h(y + 1);\n}',
      [3],
    ],
    [
      'a new name while the old one stays',
      'function f(a) {\n  g(1);\n  h(a);\n}',
      'function f(a, y) {\n  g(1);\n  h(y);\n}',
      [3],
    ],
    [
      'an old name in place of one that went',
      'function f(a, b) {\n  g(1);\n  h(a);\n}',
      'function f(b) {\n  g(1);\n  h(b);\n}',
      [3],
    ],
    [
      'a global in place of a name that went',
      'function f(a) {\n  g(1);\n  h(a);\n}',
      'function f() {\n  g(1);\n  h(z);\n}',
      [3],
    ],
    ['a new field after one that only gains a comma', 'x = {\n  a: 1 + 1\n};', 'x = {\n  a: 1+1, \n  b: 2\n};', [1, 3]],
    [
      'a new statement, and not the block around it',
      'function f() {\n  a(1);\n}',
      'function f() {\n  a(1);\n  b(2);\n}',
      [3],
    ],
    ['a new default', 'function f(\n  a = 1,\n  b,\n) {}', 'function f(\n  a = 1,\n  b = 2,\n) {}', [3]],
  ])('%s', (_, before, after, lines) => expect(judgedLines(before, after)).toEqual(lines));
});

test.each([
  [
    'short statements that are renamed in place',
    'function f(a) { k(); g(a); k(); h(a); }',
    'function f(b) { k(); g(b); k(); h(b); }',
    '',
  ],
  ['with another beside them', 'function f(a) { g(a); k(); }', 'function f(b) { x++; g(b); k(); }', 'x++;'],
  ['a name that was never declared', 'function f() { g(a); }', 'function f(b) { g(b); }', 'g(b);'],
  ['a name that becomes two', 'function f(a) { g(a); h(a); }', 'function f(x, y) { g(x); h(y); }', 'h(y);'],
  ['the same in one statement', 'function f(a) { g(a, a); }', 'function f(x, y) { g(x, y); }', 'g(x, y);'],
  ['names that become one', 'function f(a, b) { g(a); h(b); }', 'function f(x) { g(x); h(x); }', 'h(x);'],
  ['the same in one statement', 'function f(a, b) { g(a, b); }', 'function f(x) { g(x, x); }', 'g(x, x);'],
  [
    'a short declaration that moves in its function',
    'function f() { let a; g(); h(); }',
    'function f() { g(); h(); let a; }',
    '',
  ],
  ['a short step that does', 'function f() { k(); g(); h(); }', 'function f() { g(); h(); k(); }', 'k();'],
  [
    'a short declaration that moves to another',
    'function f() { let a; } function g() {}',
    'function f() {} function g() { let a; }',
    'let a;',
  ],
  [
    'short steps that move together',
    { 'a.ts': 'a(1); b(2); c(3); d(4); e(5);' },
    { 'b.ts': 'a(1); b(2); c(3); d(4); e(5);' },
    '',
  ],
  [
    'a short step that moves with its function',
    { 'a.ts': 'function f() { x++; k(); }' },
    { 'b.ts': 'function f() { y--; k(); }' },
    'y--;',
  ],
  [
    'one that moves into a moved function',
    { 'a.ts': 'function f() {} function g() { x++; k(); }' },
    { 'b.ts': 'function f() { k(); }' },
    'k();',
  ],
])('of %s, what is new is found', (_, before, after, fresh) => {
  const { revisions, counterparts } = comparisonOf(before, after);
  const { text, statements } = revisions.at(-1).after;
  const unpaired = statements.filter((statement) => !counterparts.has(statement) && statement.kind !== 'signature');
  expect(unpaired.map(({ start, end }) => text.slice(start, end)).join(' ')).toBe(fresh);
});

test.each([
  ['a changed condition, and not the old block under it', 'if (a) {\n  f(1);\n}', 'if (b) {\n  f(1);\n}', 'true false'],
  ['a new step at the end of a block, and not the block', 'if (a) {\n  f();\n}', 'if (a) {\n  f();\n  g();\n}', ';'],
  ['a block whose steps are all new', 'if (a) {\n  f();\n}', 'if (a) {\n  g();\n  h();\n}', '{} ; ;'],
])('an audit holds against a change %s', (_, before, after, replacements) => {
  const comparison = comparisonOf(before, after);
  const version = comparison.revisions[0].after;
  const judged = onChangedLines(comparison, version, changedLines(comparison).get(version), mutantsOf(version));
  expect(judged.map(({ replacement }) => replacement).join(' ')).toBe(replacements);
});

test('a mutant is followed through a rename and a move', () => {
  const comparison = comparisonOf({ 'a.ts': GROUP }, { 'b.ts': GROUP.replaceAll('age', 'years') });
  const [{ before }, { after }] = comparison.revisions;
  const idOf = (version, replacement) => mutantsOf(version).find((mutant) => mutant.replacement === replacement).id;
  expect(successorsOf(comparison, mutantsOf).get(idOf(before, 'age <= 18'))).toBe(idOf(after, 'years <= 18'));
});

test('each mutant of a statement has its own successor, and those of changed code have none', () => {
  const before =
    'export const f = (a) => a > 1 || a > 2;\nexport const g = (b) => b + 1;\nexport const h = (c: number) => k(c);';
  const comparison = comparisonOf(
    before,
    before.replaceAll(/\ba\b/g, 'z').replace('b + 1', 'b - 1').replace(': number', ''),
  );
  const [olds, news] = ['before', 'after'].map((side) =>
    mutantsOf(comparison.revisions[0][side]).filter(({ symbol }) => symbol === 'f'),
  );
  const successors = successorsOf(comparison, mutantsOf);
  expect(olds.map(({ id }) => successors.get(id))).toEqual(news.map(({ id }) => id));
  const changed = mutantsOf(comparison.revisions[0].before).find(({ replacement }) => replacement === 'b - 1');
  expect(successors.has(changed.id)).toBe(false);
});

const TESTS = `import { f } from './f';
const rows = [[1, 2]];
describe('f', () => {
  it('one', () => {
    expect(f(1)).toBe(2);
  });
  it('two', () => {
    expect(f(2)).toBe(4);
  });
});
`;
const THIRD = "  it('three', () => { expect(g(3)).toBe(6); });\n";
const withThird = (text, third = THIRD) => text.replace(/\}\);\n$/, `${third}});\n`);

test.each([
  ['a new test and its import', withThird(TESTS.replace('{ f }', '{ f, g }')), ['three'], []],
  ['a new row and a new helper', TESTS.replace('[[1, 2]];', '[[1, 2], [2, 4]]; function h() { f(); }'), [], []],
  ['a further assertion', TESTS.replace('toBe(4);', 'toBe(4); expect(f(0)).toBe(0);'), ['two'], []],
  ['a new title', TESTS.replace("'two'", "'doubles two'"), [], []],
  ['a loosened assertion', TESTS.replace('toBe(4)', 'toBeDefined()'), ['two'], ['two']],
  ['a deleted assertion', TESTS.replace('expect(f(1)).toBe(2);', ''), ['one'], ['one']],
  ['an early return', TESTS.replace('expect(f(1))', 'return; expect(f(1))'), ['one'], ['one']],
  ['a swallowed failure', TESTS.replace('expect(f(1)).toBe(2);', 'try { $& } catch {}'), ['one'], ['one']],
  ['a skipped test', TESTS.replace("it('one'", "it.skip('one'"), ['one'], ['one']],
  ['a skipped group', TESTS.replace('describe', 'describe.skip'), [], ['one', 'two']],
  ['a new `only`', withThird(TESTS, THIRD.replace('it', 'it.only')), ['three'], ['one', 'two']],
  ['a new mock', `vi.mock('./f');${TESTS}`, [], ['one', 'two']],
  ['a step before the tests of a group', TESTS.replace("  it('one'", "  setUp(); it('one'"), [], ['one', 'two']],
  ['a step after the tests of a group', withThird(TESTS, '  setUp();\n'), [], ['one', 'two']],
  ['a new declaration', TESTS.replace('expect(f(1))', 'const n = 1; expect(f(1))'), ['one'], []],
  [
    'a test that is put under a condition',
    TESTS.replace(/it\('two'[^]*?\n {2}\}\);/, 'if (ci) { $& }'),
    [],
    ['one', 'two'],
  ],
  [
    'an assertion that moves into a new helper',
    TESTS.replace('expect(f(1)).toBe(2);', 'function h() { $& }'),
    ['one'],
    ['one'],
  ],
  [
    'an assertion that moves to the end of another test',
    TESTS.replace('expect(f(1)).toBe(2);', '').replace('toBe(4);', 'toBe(4); expect(f(1)).toBe(2);'),
    [],
    ['one'],
  ],
  ['a new step under a new condition', TESTS.replace('toBe(4);', 'toBe(4); if (a) { g(); }'), ['two'], []],
  ['a lost row', TESTS.replace('[[1, 2]]', '[]'), [], ['one', 'two']],
])('after %s, the right tests are red-checked and compared with the base', (_, after, written, endangered) => {
  const comparison = comparisonOf(TESTS, after);
  const chosen = (choice) =>
    Object.entries({ one: 4, two: 7, three: 10 }).flatMap(([name, line]) => (choice?.(line) ? name : []));
  expect(chosen(writtenTests(comparison, comparison.revisions[0]))).toEqual(written);
  expect(chosen(endangeredTests(comparison, comparison.revisions[0])).filter((name) => name !== 'three')).toEqual(
    endangered,
  );
});

test.each([
  ['new', {}, { 'a.ts': TESTS }, [true, true, true], undefined],
  ['deleted', { 'a.ts': TESTS }, {}, undefined, [true, true, true]],
  ['edited', TESTS, TESTS.replace('toBe(2)', 'toBe(3)'), [true, false, false], [true, false, true]],
  ['only laid out anew', TESTS, `${TESTS}\n`, undefined, undefined],
  ['emptied into another', { 'a.ts': TESTS }, { 'a.ts': '', 'b.ts': TESTS }, undefined, [true, true, true]],
])(
  'in a file that is %s, tests are chosen by any of their lines, and doubt falls on one with none',
  (_, before, after, written, endangered) => {
    const comparison = comparisonOf(before, after);
    const choices = [writtenTests, endangeredTests].map((choose) => choose(comparison, comparison.revisions[0]));
    expect(choices.map((choice) => choice && [6, 9, undefined].map((line) => choice(line)))).toEqual([
      written,
      endangered,
    ]);
  },
);

test.each([
  ['a test', 'toBe(4)', 'toBe(5)', false, []],
  ['an `only`', "it('one'", "it.only('one'", true, []],
  ['shared data', '[[1, 2]]', '[[1, 3]]', false, ['rows', 'help']],
])(
  'a change to %s alters which tests run, or the helpers that other files may use',
  (_, from, to, selection, helpers) => {
    const text = `${TESTS}function help() { const inner = 1; }\nit('alone', () => {});`;
    const comparison = comparisonOf(text, text.replace(from, to));
    const [revision] = comparison.revisions;
    expect(altersSelection(comparison, revision)).toBe(selection);
    expect([...new Set(alteredHelpers(comparison, revision))].filter((name) => name !== 'f')).toEqual(helpers);
  },
);

test('a new file has no helpers to alter, and a deleted one alters all', () => {
  const helpersOf = (...sides) => {
    const comparison = comparisonOf(...sides);
    return [alteredHelpers(comparison, comparison.revisions[0]), altersSelection(comparison, comparison.revisions[0])];
  };
  const file = { 'a.ts': 'const rows = 1;' };
  expect([helpersOf({}, file), helpersOf(file, {})]).toEqual([
    [[], false],
    [['rows'], false],
  ]);
});

test('a file declares tests if any statement does', () => {
  const [{ before, after }] = comparisonOf(PACE, TESTS).revisions;
  expect([before, after, undefined].map(declaresTests)).toEqual([false, true, false]);
});

const IGNORED = PACE.replace('  const', '  // redcheck-ignore: a unit\n  const');
const REGION = `// Stryker disable all\n${PACE}// Stryker restore all\n${GROUP}`;

test.each([
  ['is added', PACE, IGNORED, 1],
  ['is copied', IGNORED, IGNORED.replace('  return', '  // redcheck-ignore: a unit\n  return'), 1],
  ['moves to other code', IGNORED, PACE.replace('  return', '  // redcheck-ignore: a unit\n  return'), 1],
  ['loses its end', REGION, REGION.replace('// Stryker restore all', ''), 1],
  ['marks a file as generated', PACE, `// @generated\n${PACE}`, 1],
  ['has always marked a file as generated', `// @generated 1\n${PACE}`, `// @generated 2\n${GROUP}`, 0],
  ['moves with its code', { 'a.ts': IGNORED }, { 'b.ts': GROUP + IGNORED }, 0],
  ['stays over an edited line', IGNORED, IGNORED.replace('60', '61'), 0],
  ['is reworded', IGNORED, IGNORED.replace('a unit', 'minutes'), 0],
  ['is reworded over an edited line', IGNORED, IGNORED.replace('60', '61').replace('a unit', 'minutes'), 1],
  ['is copied to new code', IGNORED, IGNORED.replace('  return', '  // redcheck-ignore: a unit\n  f();\n  return'), 1],
  [
    'leaves its code for new code',
    IGNORED,
    PACE.replace('  return', '  // redcheck-ignore: a unit\n  f();\n  return'),
    1,
  ],
  ['moves with a generated file', { 'a.ts': `// @generated\n${PACE}` }, { 'b.ts': `// @generated\n${PACE}` }, 0],
  [
    'marks another file in other words',
    { 'a.ts': `// @generated 1\n${PACE}` },
    { 'b.ts': `// @generated 2\n${GROUP}` },
    1,
  ],
  [
    'becomes two over new code',
    IGNORED,
    PACE.replace(/ {2}const.*\n/, '  // redcheck-ignore: a unit\n  f();\n  // redcheck-ignore: a unit\n  g();\n'),
    1,
  ],
  [
    'stays beside another',
    IGNORED + IGNORED.replace('pace', 'tempo'),
    `${IGNORED}${IGNORED.replace('pace', 'tempo')}f();`,
    0,
  ],
  ['stands in a string', PACE, `${PACE}const hint = '// redcheck-ignore';`, 0],
])('an ignore comment that %s', (_, before, after, count) => {
  expect(newIgnoreComments(comparisonOf(before, after), () => true)).toHaveLength(count);
});

test('an exception quotes its comment on one line, and only those in sources count', () => {
  const added = PACE.replace('  const', '  /* redcheck-ignore:\n  a unit */\n  const');
  const comparison = comparisonOf(
    { 'a.ts': REGION },
    { 'a.ts': REGION.replace('// Stryker restore all', ''), 'b.ts': added, 'b.test.ts': added },
  );
  expect(newIgnoreComments(comparison, (file) => /^\w\.ts$/.test(file))).toEqual([
    {
      kind: 'ignore-comment',
      file: 'a.ts',
      line: 1,
      message: 'an ignore comment covers more code: // Stryker disable all',
    },
    { kind: 'ignore-comment', file: 'b.ts', line: 2, message: 'a new ignore comment: /* redcheck-ignore: a unit */' },
  ]);
});
