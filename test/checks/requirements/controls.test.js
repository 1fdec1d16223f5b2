import { describe, expect, test } from 'vitest';
import { forcing, outcomeOf, patchOf } from '../../../src/checks/requirements/controls.ts';
import { codebaseOf } from '../../../src/checks/requirements/codebase.ts';
import { driftOf, placesIn } from '../../../src/checks/requirements/drift.ts';
import { blockersOf } from '../../../src/checks/requirements/release.ts';
import { silentBoundaries } from '../../../src/checks/requirements/silence.ts';
import { isNamed, keysIn, requireKnownTags, strayTest, tagsIn, tier } from '../../../src/checks/requirements/ties.ts';
import { applyPatch } from '../../../src/model/mutant.ts';
import { refusalOf } from '../refusal.js';
import { codebaseFrom } from './in-memory.js';

const CODE = 'if (age > 7 &&\r\n  open) stop(); if (page > 70) stop();';

function applied(control) {
  const patch = patchOf({ file: 'a.js', ...control }, codebaseFrom({ 'a.js': CODE }));
  return typeof patch === 'string' ? patch : applyPatch(CODE, patch).replace(/\s+/g, ' ');
}

test.each([
  [{ find: 'age > 7', replace: 'false' }, 'if (false && open) stop(); if (page > 70) stop();'],
  [{ find: 'age > 7 && open', perturb: 'force-true' }, 'if (true) stop(); if (page > 70) stop();'],
  [{ find: 'if (page > 70)', perturb: 'force-false' }, 'if (age > 7 && open) stop(); if (false) stop();'],
  [{ find: 'page > 70', perturb: 'negate' }, 'if (age > 7 && open) stop(); if (!(page > 70)) stop();'],
  [{ find: 'age > 7', perturb: 'shift-boundary' }, 'if (age >= 7 && open) stop(); if (page > 70) stop();'],
  [{ find: 'stop()', occurrence: 2, perturb: 'remove' }, 'if (age > 7 && open) stop(); if (page > 70) ;'],
])('the control %j makes its edit', (control, text) => {
  expect(applied(control)).toBe(text);
});

test('a control whose code is missing, repeated or unchanged does not apply', () => {
  expect(applied({ find: 'age > 8', replace: 'false' })).toBe('`age > 8` is not in a.js.');
  expect(applied({ find: 'stop()', replace: '' })).toContain('2 times');
  expect(applied({ find: 'open', replace: 'open' })).toBe('It changes nothing.');
});

test("only an assertion of one of the rule's tests is a catch", () => {
  const known = { test: { file: 'a.test.js', titles: ['a'] } };
  const { tellsOfCrash } = codebaseFrom({});
  const outcome = (end, objection) =>
    outcomeOf(
      { end, objections: [{ test: known, kind: 'assertion', message: 'expected 1', ...objection }] },
      (message) => tellsOfCrash('a.test.js', message),
    );
  expect(outcome('finished')).toMatchObject({ outcome: 'caught', test: { name: 'a' } });
  expect([
    outcome('unbuildable'),
    outcome('runaway'),
    outcome('finished', { kind: 'timeout' }),
    outcome('finished', { kind: 'crash' }),
    outcome('finished', { test: undefined }),
    outcome('finished', { message: "expected to throw 'old' but got 'nope is not defined'" }),
  ]).toMatchObject(
    ['does-not-build', 'hangs', 'hangs', 'crashes', 'crashes', 'crashes'].map((cause) => ({
      outcome: 'incomplete',
      cause,
    })),
  );
});

test('a test is named by its file, its titles or both', () => {
  const known = { file: 'test/a.test.js', titles: ['limits', 'refuses n > 3'] };
  const names = [
    'test/a.test.js',
    './test/a.test.js > refuses n > 3',
    'test\\a.test.js > limits',
    'limits > refuses n > 3',
  ];
  expect(names.filter((name) => !isNamed(known, name))).toEqual([]);
  expect(
    ['test/b.test.js > limits', 'test/a.test.js > refuses', 'limit'].filter((name) => isNamed(known, name)),
  ).toEqual([]);
});

test('a tag with no rule is an error, and other words in brackets are not', () => {
  const check = (title) => () =>
    requireKnownTags([{ id: 'SHIP.010' }], [{ file: 'a.test.js', line: 4, titles: [title] }], codebaseFrom({}));
  expect(check('[SHIP.010, SHIP.011] ships')).toThrow('a.test.js:4  This test is tagged [SHIP.011]');
  expect(check('[ship.010] sorts [1, 2] for [GET] and [object Object]')).not.toThrow();
});

test('a release needs a fresh result, a receipt that says the same, and a declared control for a critical rule', () => {
  const good = { id: 'A.1', state: 'verified', critical: true, proposed: false };
  const kinds = (fresh, recorded) =>
    blockersOf([{ ...good, ...fresh }], [{ ...good, ...recorded }]).map(({ kind }) => kind);
  expect(kinds()).toEqual([]);
  expect(kinds({ critical: false, proposed: true })).toEqual([]);
  expect(kinds({ proposed: true })).toEqual(['undeclared-control']);
  expect(kinds({ state: 'vacuous' })).toEqual(['vacuous']);
  expect(kinds({}, { state: 'stale' })).toEqual(['stale']);
});

test('drift lists decisions, exported functions and effects', () => {
  const code = `import { rm } from 'node:fs/promises';
const { spawn } = require('child_process');
const hidden = (fetch) => fetch();
export async function clean(all) { if (all) await rm('x'); }
export class Job { run() { spawn('ls'); } #own() { return 1; } }
module.exports.ping = () => fetch('/ping');`;
  expect(
    placesIn('a.js', codebaseFrom({ 'a.js': code })).map(({ line, kind, label }) => `${line} ${kind} ${label}`),
  ).toEqual([
    '4 function clean',
    '4 decision all',
    '4 effect files: rm',
    '5 function Job.run',
    '5 effect processes: spawn',
    '6 function ping',
    '6 effect network: fetch',
  ]);
});

test('code that was reached is no drift wherever it moves, and new code is', () => {
  const placesOf = (code) => placesIn('a.js', codebaseFrom({ 'a.js': code }));
  const old = 'export const isOld = (age) => age > 7;\n';
  const reached = {
    'a.js': placesOf(old)
      .map(({ mark }) => mark)
      .join(' '),
  };
  const drift = driftOf(placesOf(`export const one = () => 1;\n${old}`), [{ reached }]);
  expect(drift).toMatchObject([{ label: 'one', line: 1 }]);
});

test.each([
  [{ file: 'b.js', find: 'open' }, 'There is no file b.js.'],
  [{ find: 'page > 7' }, '`page > 7` is not in a.js.'],
  [{ find: 'stop()', occurrence: 3 }, 'a.js has no occurrence 3.'],
  [{ find: '&& open', replace: '&&\r\n  open' }, 'It changes nothing.'],
  [{ find: '&& open', replace: '&& open' }, 'It changes nothing.'],
  [{ find: 'open', perturb: 'shift-boundary' }, '`open` is not one comparison with a constant.'],
  [{ find: 'age > 7 && open', perturb: 'shift-boundary' }, '`age > 7 && open` is not one comparison with a constant.'],
  [
    { find: 'open) stop(); if (page > 70', perturb: 'shift-boundary' },
    '`open) stop(); if (page > 70` is not one comparison with a constant.',
  ],
  [{ find: 'age >', perturb: 'negate' }, '`age >` is not one condition.'],
  [{ find: '> 70', perturb: 'negate' }, '`> 70` is not one condition.'],
  [{ find: 'if (age > 7', perturb: 'shift-boundary' }, 'if (age >= 7 && open) stop(); if (page > 70) stop();'],
  [{ find: '(age > 7 &&', perturb: 'negate' }, 'if (!(age > 7) && open) stop(); if (page > 70) stop();'],
  [{ find: '(age  >  7 && open)', perturb: 'negate' }, 'if (!(age > 7 && open)) stop(); if (page > 70) stop();'],
])('the control %j gives: %s', (control, expected) => {
  expect(applied(control)).toBe(expected);
});

test('a control finds code with any letters, and the outermost of nested conditions', () => {
  const text = "if (a.some((b) => b > 1)) f('€');";
  const edited = (control) => applyPatch(text, patchOf({ file: 'a.js', ...control }, codebaseFrom({ 'a.js': text })));
  expect(edited({ find: "'€'", replace: '1' })).toBe('if (a.some((b) => b > 1)) f(1);');
  expect(edited({ find: text, perturb: 'force-true' })).toBe("if (true) f('€');");
  expect(patchOf({ file: 'a.js', find: 'x', perturb: 'negate' }, codebaseFrom({ 'a.js': 'x (' }))).toBe(
    '`x` is not one condition.',
  );
});

test('a proposed control says which occurrence it means only if there are several', () => {
  const codebase = codebaseFrom({ 'a.js': 'if (a) f(); if (b) f(); if (a) g();' });
  expect(codebase.chart('a.js').decisions.map((decision, at) => forcing(decision, at > 0, codebase))).toEqual([
    { file: 'a.js', find: 'a', occurrence: 1, perturb: 'force-false' },
    { file: 'a.js', find: 'b', perturb: 'force-true' },
    { file: 'a.js', find: 'a', occurrence: 2, perturb: 'force-true' },
  ]);
});

test('an outcome keeps its evidence, and any assertion among crashes is a catch', () => {
  const test = { test: { file: 'a', line: 2, titles: ['s', 't'] } };
  const [crash, assertion] = ['crash', 'assertion'].map((kind) => ({ test, kind, message: kind }));
  const outcome = (end, ...objections) => outcomeOf({ end, objections }, () => false);
  const ref = { file: 'a', line: 2, name: 's > t' };
  expect([
    outcome('finished'),
    outcome('finished', crash, assertion),
    outcome('died', assertion),
    outcome('unsteady', crash),
    outcome('unbuildable', crash),
    outcome('stuck'),
  ]).toEqual([
    { outcome: 'unnoticed' },
    { outcome: 'caught', test: ref, message: 'assertion' },
    { outcome: 'incomplete', cause: 'crashes', test: ref, message: 'assertion' },
    { outcome: 'incomplete', cause: 'unsteady', message: 'crash' },
    { outcome: 'incomplete', cause: 'does-not-build', message: 'crash' },
    { outcome: 'incomplete', cause: 'hangs' },
  ]);
});

test('a file is charted once, its lines end in any way, and only a readable one can be broken', () => {
  const codebase = codebaseFrom({ 'a.js': 'a;\r\nb;\rc;\nd', 'bad.js': '(' });
  expect(codebase.chart('a.js')).toBe(codebase.chart('a.js'));
  expect([codebase.lineAt('a.js', 10), codebase.chart('none.js'), placesIn('bad.js', codebase)]).toEqual([
    4,
    undefined,
    [],
  ]);
  expect(['a.js', 'bad.js'].map((file) => codebase.isBroken({ file, text: '((' }))).toEqual([true, false]);
});

test('tags may share their brackets, and are stray if they have the shape or the prefix of an id', () => {
  expect(tagsIn('[A.1,  é-2] [ x] [b] [1]')).toEqual(['A.1', 'é-2', 'b', '1']);
  const isStray = strayTest([{ id: 'SHIP.010' }, { id: 'req12' }, { id: 'no-number' }, { id: '1.2' }, { id: '4x4' }]);
  const tags = [
    'AB.1',
    'ship.x1',
    'abc1',
    'ship.010',
    'ship.all',
    'ship1.x',
    'x.ship.1',
    'ab.1',
    'ABC1',
    'to-do',
    '3.4',
    '2x2',
    'GET',
    '.1',
    '1',
  ];
  expect(tags.filter(isStray)).toEqual(['AB.1', 'ship.x1', 'abc1']);
});

test("a rule's tests are those with its tag and those that it names, in the order of their suites", () => {
  const tests = [['[A]', 'x'], ['y [a]'], ['outer', 'in  ner'], ['x', './z']].map((titles) => ({
    file: 't.js',
    titles,
  }));
  const names = ['outer > in ner', 'in ner > outer', 'y [a] > y [a]', 't./.js'].map((name) => ({ name }));
  expect(tier(tests, codebaseFrom({}))({ id: 'a', tests: names })).toEqual({
    tied: new Set(tests.slice(0, 3)),
    missing: names.slice(1),
  });
});

test.each([
  ['of which its own rule says nothing', ['Parcels ship.'], ['weight > 30', 'weight < 5']],
  ['that its own rule gives', ['Over 7 or over 30.'], ['weight < 5']],
  ['that another rule plainly gives', ['Parcels ship.', 'A weight over 30.', 'Under 5 guests.'], ['weight < 5']],
])('a test may pin a boundary %s', (_, rules, silent) => {
  const code =
    'function f(weight) { if (weight > 30 || weight < 5 || weight > 0 || weight) for (let n = 0; n < 9; n++) if (n + 1 < weight); }';
  const codebase = codebaseFrom({ 'a.js': code });
  const shifts = codebase
    .chart('a.js')
    .decisions.flatMap(({ comparison, negated }) => [negated, comparison?.shifted ?? negated]);
  const mutants = [...shifts, { ...shifts[1], start: 0 }, { file: 'gone.js' }];
  const find = silentBoundaries(
    rules.map((rule, at) => ({ id: `A.${at}`, rule, tests: [] })),
    codebase,
  );
  expect(find({ titles: ['[A.0]'] }, mutants)).toEqual(
    silent.map((label) => ({ id: 'A.0', code: label, mutant: shifts[label.includes('30') ? 1 : 3] })),
  );
  expect(find({ titles: ['untied'] }, mutants)).toEqual([]);
});

test.each([
  ['[a,_b] login a1 A1 1-2 x-y', 'A B'],
  ['see REQ12, req-x12 and a.1...', 'REQ12 REQ-X12 A.1'],
  ['1REQ12 R-1._ok', 'R-1 R-1_OK'],
  ['a_b_c_d_1', 'B_C_D_1 C_D_1 D_1'],
  [`${'a'.repeat(398)}-1 ${'b'.repeat(399)}-1`, `${'A'.repeat(398)}-1`],
])('an id is known outside brackets if it looks like no word (%#)', (text, keys) => {
  expect([...keysIn(text)].join(' ')).toBe(keys);
});

test("an id that ends a suite's title does not run into the test's own", () => {
  const tests = [{ file: 't.js', titles: ['for REQ-1', '2 guests'] }];
  const sizeOf = (id) => tier(tests, codebaseFrom({}))({ id, tests: [] }).tied.size;
  expect([sizeOf('REQ-1'), sizeOf('REQ-12')]).toEqual([1, 0]);
});

describe('the comments and traits of a test', () => {
  const statements = [
    { start: 0, end: 4, labels: ['[SHIP.1]'] },
    { start: 2, end: 2, labels: ['SHIP.2', '[JIRA.7]'] },
    { start: 6, end: 6 },
    { start: 8, end: 8, labels: ['[SHIP.9]'] },
  ];
  const codebase = codebaseOf(
    (file) => (file === 't' ? 'a\nb\nc\nd\ne' : undefined),
    () => undefined,
    ({ text }) => (text && { statements }) || undefined,
  );
  const testAt = (line, file = 't') => ({ file, line, titles: ['works'] });
  const ledger = [{ id: 'SHIP.1' }, { id: 'SHIP.2' }, { id: 'other' }];

  test('tie it to a rule, as do those of the groups around it', () => {
    const tests = [...[1, 2, 3, 4, undefined].map((line) => testAt(line)), testAt(1, 'gone')];
    const linesOf = (id) => [...tier(tests, codebase)({ id, tests: [] }).tied].map(({ line }) => line);
    expect([linesOf('SHIP.1'), linesOf('SHIP.2')]).toEqual([[1, 2, 3], [2]]);
    expect(codebase.tellsOfCrash('t', 'x is not defined')).toBe(false);
  });

  test("are a mistake only with one of the ledger's own prefixes", () => {
    const refusals = [2, 5].map((line) => refusalOf(() => requireKnownTags(ledger, [testAt(line)], codebase)));
    expect(refusals).toEqual([undefined, expect.stringContaining('t:5  This test is tagged [SHIP.9]')]);
  });
});
