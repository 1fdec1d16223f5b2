import { describe, expect, test } from 'vitest';
import { applyPatch } from '../../../src/model/mutant.ts';
import { mutate } from './harness.js';

const markers = (text, field) => new Set(mutate(text).mutants.map((mutant) => mutant[field]));

test.each(['logger.info("a" + b)', 'this.log.warn(1 + a)', 'debug("a %s", b)', 'console.time("a")'])(
  'changes to `%s` are set aside as logging',
  (text) => expect(markers(text, 'setAside')).toEqual(new Set(['it only changes what is logged'])),
);

test('console output is judged, and set aside only if it survives', () => {
  const text = 'if (verbose) { console.log("sum", a + b); console.error("x") }';
  expect(markers(text, 'arid')).toEqual(new Set(['it only changes console output']));
  expect(mutate(text).mutants.every((mutant) => mutant.switch && !mutant.setAside)).toBe(true);
});

test('to stop memoising is noise if it survives, but stale dependencies and an effect that always runs are not', () => {
  const text = '() => { React.useMemo(a, [b]); useEffect(c, [d]) }';
  const arid = mutate(text).mutants.filter((mutant) => mutant.arid);
  expect(arid.map((mutant) => applyPatch(text, mutant))).toEqual(['() => { React.useMemo(a); useEffect(c, [d]) }']);
});

test.each([
  ['useCallback(a, [b])', ['useCallback(a)']],
  ['store.useMemo(a, [b]); useMemoOnce(a, [b])', []],
])('only the hooks of React memoise: `%s`', (text, expected) => {
  const arid = mutate(text).mutants.filter((mutant) => mutant.arid);
  expect(arid.map((mutant) => applyPatch(text, mutant))).toEqual(expected);
});

test('a block that does more than log is not noise', () => {
  const [condition] = mutate('if (a) { console.log(b); exit() }').mutants;
  expect([condition.arid, condition.setAside]).toEqual([undefined, undefined]);
});

test.each([
  ['useEffect(a, []); useState([])', ['useEffect(a, ["Stryker was here"]); useState([])']],
  ['useEffect(a, [b]); useMemo(a, true); x = []', []],
  ['store.useEffect(a, []); useEffectOnce(a, [])', []],
  ['x = a * 1', ['x = a / 1']],
  ['x = a > b ? a : b', ['x = a >= b ? a : b']],
  ['x = a > b ? a : c', []],
  ['async () => await a', ['async () => a']],
  ['async () => { try { return await a } catch {} }', []],
  ['switch (a) { case b: c; break; default: d; break; }', ['switch (a) { case b: c; break; default: d; ; }']],
  ['a.sort((b, c) => b < c ? -1 : 0)', ['a.sort((b, c) => b < c ? -2 : 0)']],
])('the plainly equivalent mutants of `%s` are set aside', (text, expected) => {
  const equivalent = mutate(text).mutants.filter(({ setAside }) => setAside?.startsWith('equivalent'));
  expect(equivalent.map((mutant) => applyPatch(text, mutant))).toEqual(expected);
});

test('no mutant repeats the original, another mutant or the emptying of its block', () => {
  const text = 'while (true) { if (false) { f(); } }';
  expect(mutate(text).mutants.map((mutant) => applyPatch(text, mutant))).toEqual([
    'while (false) { if (false) { f(); } }',
    'while (true) {}',
    'while (true) { if (true) { f(); } }',
    'while (true) { if (false) {} }',
  ]);
});

describe('comments', () => {
  /** For each number in the text, why it is set aside. */
  const reasons = (text) =>
    mutate(text)
      .mutants.filter(({ family }) => family === 'NumberLiteral')
      .map(({ setAside }) => setAside);
  const none = undefined;

  test.each([
    [
      'on its own line covers the next statement',
      '// redcheck-ignore: tuned\nif (1) {\n  f(2);\n}\nf(3);',
      ['tuned', 'tuned', none],
    ],
    ['after code covers that line', 'f(1);\nf(2); // redcheck-ignore: tuned\r\nf(3);', [none, 'tuned', none]],
    ['covers a field', 'x = {\n  /* redcheck-ignore: tuned */\n  a: 1,\n  b: 2 };', ['tuned', none]],
    [
      'works in JSX',
      'x = <a>\n  {/* redcheck-ignore: tuned */}\n  <b c={1}\n d={2} />\n  {3}</a>',
      ['tuned', 'tuned', none],
    ],
    ['needs no reason', '// redcheck-ignore\nf(1);', ['ignored by a comment']],
  ])('redcheck-ignore %s', (_name, text, expected) => expect(reasons(text)).toEqual(expected));

  test.each([
    [
      'disables until it restores',
      'f(1);\n// Stryker disable all: old\nf(2);\n// Stryker restore all\nf(3);',
      [none, 'old', none],
    ],
    ['disables the next line of code', '// Stryker disable next-line all: old\n\n// more\nf(1,\n2);', ['old', none]],
    [
      'restores the next line',
      '/* Stryker disable all: old */\n// Stryker restore next-line all\nf(1);\nf(2);',
      [none, 'old'],
    ],
    [
      'names families in any case',
      '// Stryker disable Regex\nf(1);\n// Stryker disable Regex, numberliteral: old\nf(2);',
      [none, 'old'],
    ],
  ])("Stryker's comment %s", (_name, text, expected) => expect(reasons(text)).toEqual(expected));
});
