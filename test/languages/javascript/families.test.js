import { describe, expect, test } from 'vitest';
import { ValueKind } from '../../../src/model/mutant.ts';
import { language, mutate, programs } from './harness.js';

const EXAMPLES = [
  ['ArithmeticOperator', 'x = a + b', ['x = a - b']],
  ['ArithmeticOperator', 'x = a % b', ['x = a * b']],
  ['ArithmeticOperator', 'x = a+-b', ['x = a- -b']],
  ['ArithmeticOperator', 'x = "a" + b', []],
  ['ArrayDeclaration', 'x = [a]', ['x = []']],
  ['ArrayDeclaration', 'x = []', ['x = ["Stryker was here"]']],
  ['ArrayDeclaration', 'x = new Array(n)', ['x = new Array()']],
  ['ArrowFunction', 'x = (a) => a.b', ['x = (a) => undefined']],
  ['AssignmentOperator', 'a += b; c ??= d', ['a -= b; c ??= d', 'a += b; c &&= d']],
  ['BitwiseOperator', 'x = a | b | c', ['x = (a | b) & c', 'x = a & b | c']],
  ['BlockStatement', 'function f() { g(); }', ['function f() {}']],
  ['BlockStatement', 'if (a) { var b = c; }', ['if (a) { var b; }']],
  ['BooleanLiteral', 'x = [true, !a]', ['x = [false, !a]', 'x = [true, a]']],
  ['CallExpression', 'f(a); g(true);', ['; g(true);']],
  ['ConditionalExpression', 'if (a) b', ['if (true) b', 'if (false) b']],
  ['ConditionalExpression', 'while (a < b) c', ['while (false) c']],
  ['ConditionalExpression', 'for (;;) c', ['for (;false;) c']],
  ['ConditionalExpression', 'switch (a) { case b: c; default: }', ['switch (a) { case b: default: }']],
  ['ConditionalExpression', 'x = a < b && c', ['x = true', 'x = false', 'x = true && c']],
  ['EqualityOperator', 'x = a < b', ['x = a <= b', 'x = a >= b']],
  ['EqualityOperator', 'x = a === b', ['x = a !== b']],
  ['LogicalOperator', 'x = a && b && c', ['x = a && b || c', 'x = (a || b) && c']],
  ['LogicalOperator', 'x = a ?? b ?? c', ['x = (a ?? b) && c', 'x = (a && b) ?? c']],
  ['MethodExpression', 'x = a.trim()', ['x = a']],
  ['MethodExpression', 'x = Math.max(a, b)', ['x = Math.min(a, b)']],
  ['ObjectLiteral', 'x = { a }', ['x = {}']],
  ['OptionalChaining', 'a?.b?.[c]?.()', ['a?.b?.[c]()', 'a?.b[c]?.()', 'a.b?.[c]?.()']],
  [
    'Regex',
    String.raw`x = /^\d+$/`,
    [String.raw`x = /\d+$/`, String.raw`x = /^\d$/`, String.raw`x = /^\D+$/`, String.raw`x = /^\d+/`],
  ],
  ['Regex', 'x = /[a](?=b)/u', ['x = /[^a](?=b)/u', 'x = /[a](?!b)/u']],
  ['Regex', 'x = new RegExp("a*")', ['x = new RegExp("a")']],
  ['Regex', 'x = new RegExp("(a*")', []],
  ['Regex', 'x = /^/', ['x = /(?:)/']],
  ['StringLiteral', 'x = { "k": "a" }', ['x = { "k": "" }']],
  ['StringLiteral', 'x = `a${b}` + ""', ['x = `` + ""', 'x = `a${b}` + "Stryker was here!"']],
  ['UnaryOperator', 'x = [-a, ~b]', ['x = [+a, ~b]', 'x = [-a, b]']],
  ['UpdateOperator', 'a++', ['a--']],
  ['DeletedStatement', 'a.b = c; await d;', ['; await d;', 'a.b = c; ;']],
  ['DroppedArgument', 'f(a, b)', ['f(a)']],
  ['DroppedAwait', 'x = await a', ['x = a']],
  ['DroppedField', '() => ({ a, b: c.d })', ['() => ({  b: c.d })', '() => ({ a,  })']],
  ['DroppedOperand', 'x = total / days', ['x = total']],
  ['DroppedOperand', 'x = 2 * a', ['x = a']],
  ['DroppedOperand', 'x = a ?? b', ['x = a']],
  ['EnumValue', 'enum E { A = 1, B = "b" }', ['enum E { A = 2, B = "b" }', 'enum E { A = 1, B = "" }']],
  ['ForcedGuard', 'x = a ? b : c', ['x = true ? b : c', 'x = false ? b : c']],
  ['ForcedGuard', 'if (a || b) c', ['if (false || b) c', 'if (a || false) c']],
  [
    'NumberLiteral',
    'x = [30, 0.5, 0xff, 1n]',
    ['x = [31, 0.5, 0xff, 1n]', 'x = [30, 1.5, 0xff, 1n]', 'x = [30, 0.5, 0x100, 1n]', 'x = [30, 0.5, 0xff, 2n]'],
  ],
  ['UnwrappedCall', 'x = round(a + b) * c', ['x = (a + b) * c']],
  ['UnwrappedCall', 'x = a.replace(b, c)', ['x = a']],
  ['WrongArgument', 'f(a)', ['f(a + 1)', 'f(!a)', 'f(a + "x")']],
  ['WrongArgument', '(a: string) => f(a)', ['(a: string) => f(a + "x")']],
  ['WrongField', '(a: number) => ({ a })', ['(a: number) => ({ a: a + 1 })']],
  ['WrongReturn', '(): boolean => a || b', ['(): boolean => !(a || b)']],
  ['WrongReturn', '(): A[] => a', ['(): A[] => a?.slice(0, -1)']],
  ['WrongReturn', '() => "a"', ['() => "a" + "x"']],
];

test.each(EXAMPLES)('%s changes `%s`', (family, text, expected) => {
  expect(programs(family, text, 'a.ts')).toEqual(expected);
});

test('the examples show every family', () => {
  const { stryker, own } = language.families;
  expect(new Set(EXAMPLES.map(([family]) => family))).toEqual(new Set([...stryker, ...own]));
});

test('a value of unknown type gets one guess for each kind, all at one site', () => {
  const guesses = mutate('function f() { return a }').mutants.filter(({ family }) => family === 'WrongReturn');
  const { number, boolean, string, bigint, array } = ValueKind;
  expect(guesses.map(({ needs }) => needs)).toEqual([number, boolean, string, bigint, array]);
  expect(new Set(guesses.map((guess) => guess.switch.site))).toEqual(new Set([guesses[0].switch.number]));
});

test('code under `as` and `satisfies` is mutated, and types are not', () => {
  const text = 'const a: 1 | "x" = (b + c) as 2; const d = true satisfies true';
  expect(mutate(text, 'a.ts').mutants.map(({ start, end }) => text.slice(start, end))).toEqual([
    'b + c',
    'b + c',
    'true',
  ]);
});

test.each([
  'import a from "a" with { type: "json" }; export * from "b"; export { c as "d" } from "c"',
  '"use strict"; function f() { "use strict" }',
  'const a = require("a"), b = import(`./${c}.js`), d = Symbol("d"), e = process.env["E"]',
  'vi.mock("a", () => ({ b: 1 + 2 })); jest.mock("c", () => { return true }); const d = await vi.hoisted(() => 1)',
  'if (import.meta.vitest) { it("a", () => 1 + 2) }',
  'const a = import.meta.glob("./*.js", { eager: true }), b = new URL("./b.png", import.meta.url)',
  'const a = new Worker(new URL("./a.js", import.meta.url), { type: "module" })',
  'declare const a = 1; type B = "b"; interface C { c: true } @D({ d: 1 }) class E {}',
])('`%s` is left as it is', (text) => {
  const { mutants, instrumented } = mutate(text, 'a.ts');
  expect(mutants).toEqual([]);
  expect(instrumented).not.toMatch(/__rc\.(?:at|v)\(/);
});

describe('a mutant', () => {
  const text = 'class Cart {\n  total(days) {\n    if (days > 30) return this.sum / days;\n  }\n}\n';
  const find = (source, family, file) => mutate(source, file).mutants.find((mutant) => mutant.family === family);

  test('names its symbol, its statement and its change', () => {
    const { symbol, statement, description } = find(text, 'DroppedOperand');
    expect([symbol, text.slice(statement.start, statement.end), description]).toEqual([
      'Cart.total',
      'return this.sum / days;',
      'the division can be deleted',
    ]);
    const condition = find(text, 'NumberLiteral').statement;
    expect(text.slice(condition.start, condition.end)).toBe('days > 30');
  });

  test('keeps its id through edits elsewhere, CRLF and a byte-order mark, but not in another file', () => {
    const { id } = find(text, 'DroppedOperand');
    expect(find(`\uFEFFconst other = 1;\n${text}`.replaceAll('\n', '\r\n'), 'DroppedOperand').id).toBe(id);
    expect(find(text, 'DroppedOperand', 'src/b.js').id).not.toBe(id);
  });

  test('keeps its id when its twin is not wanted', () => {
    const twins = 'f(1); f(1);';
    const wanted = (family, { start }) => family === 'NumberLiteral' && start > 5;
    const last = mutate(twins).mutants.at(-1);
    expect(mutate(twins, 'src/a.js', { wanted }).mutants.map(({ id }) => id)).toEqual([last.id]);
  });
});

test.each([
  [false, 'function f(a) { const out = []; out.push(a * 2); return out }'],
  [false, 'const LIMIT = "a"; function f(a) { let b = a; b += 2; return b + LIMIT }'],
  [true, 'let count; function f() { return count * 2 }'],
  [true, 'const cache = new Map(); function f(a) { return cache.get(a * 2) }'],
  [true, 'function f(a) { if (a > 2) return; this.b = a }'],
  [true, 'function f(a) { save(() => a * 2) }'],
  [true, 'function f(a) { return a.slice(2).sort() }'],
  [true, 'let count = 2; export const next = () => count++'],
  [false, '(function (exports) { function double(n) { return n * 2; } exports.double = double; })(this)'],
])('order sensitivity is %s in `%s`', (expected, text) => {
  const mutant = mutate(text).mutants.find(({ family }) => family === 'NumberLiteral');
  expect(mutant.orderSensitive ?? false).toBe(expected);
});
