import { expect, test } from 'vitest';
import { outcomeOf, patchOf } from '../../../src/checks/requirements/controls.ts';
import { driftOf, placesIn } from '../../../src/checks/requirements/drift.ts';
import { blockersOf } from '../../../src/checks/requirements/release.ts';
import { isNamed, requireKnownTags } from '../../../src/checks/requirements/ties.ts';
import { applyPatch } from '../../../src/model/mutant.ts';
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
