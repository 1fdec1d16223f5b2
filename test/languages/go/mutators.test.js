import { expect, test } from 'vitest';
import { go } from '../../../src/languages/go/language.ts';
import { applyPatch } from '../../../src/model/mutant.ts';

const program = (body, head = '') =>
  `package shop\n${head}\nfunc f(a, b int, ok bool, name string) (int, error) {\n${body}\nreturn 0, nil\n}\n`;
const mutate = (text, wanted = () => true) => go.mutate({ file: 'shop.go', text }, { wanted, firstNumber: 0 });

/** What each mutant of a family makes of a line of a function's body. */
function variants(family, body, head) {
  const text = program(body, head);
  const line = text.split('\n').indexOf(body.split('\n')[0]);
  const start = text.indexOf(body);
  return mutate(
    text,
    (name, span) => name === family && span.start >= start && span.start < start + body.length,
  ).mutants.map((mutant) => applyPatch(text, mutant).split('\n')[line].trim());
}

// The rows of the table in docs/go.md.
test.each([
  ['ArithmeticOperator', 'use(a % b)', ['use(a * b)']],
  ['ArithmeticOperator', 'use(name + "s")', []],
  ['AssignmentOperator', 'a <<= b', ['a >>= b']],
  ['BitwiseOperator', 'use(a &^ b)', ['use(a & b)']],
  [
    'BitwiseOperator',
    'use(a * (b | 1), a | b & 1)',
    ['use(a * (b & 1), a | b & 1)', 'use(a * (b | 1), a & (b & 1))', 'use(a * (b | 1), a | (b | 1))'],
  ],
  ['BooleanLiteral', 'use(!ok, true)', ['use(ok, true)', 'use(!ok, false)']],
  ['EqualityOperator', 'use(a < b)', ['use(a <= b)', 'use(a >= b)']],
  ['LogicalOperator', 'use(ok && a < b && ok)', ['use(ok && a < b || ok)', 'use((ok || a < b) && ok)']],
  ['UnaryOperator', 'use(-a)', ['use(a)']],
  ['UpdateOperator', 'a++', ['a--']],
  ['ConditionalExpression', 'switch { case a > b: }', ['switch { case true: }', 'switch { case false: }']],
  ['DroppedDefer', 'defer use(a)', ['']],
  ['DroppedErrorCheck', 'if err := g(); err != nil { a = 1 }', ['if err := g(); false && err != nil { a = 1 }']],
  ['DroppedErrorCheck', 'if err := g(); err != nil { use(err) }', ['if err := g(); false { use(err) }']],
  ['DroppedField', 'use(T{A: a, B: 0})', ['use(T{ B: 0})']],
  ['DroppedOperand', 'a += b / 2', ['a = b / 2', 'a += b']],
  [
    'LoopControl',
    'for ok { switch { case ok: break }; continue }',
    ['for ok { switch { case ok: continue }; continue }', 'for ok { switch { case ok: break }; break }'],
  ],
  ['LoopControl', 'switch { case ok: break }', []],
  ['NilError', 'if ok { return 1, errLate }', ['if ok { return 1, nil }']],
  ['NilError', 'if ok { return 1, save() }', ['if ok { _ = save(); return 1, nil }']],
  [
    'NumberLiteral',
    'use(1_000, 0.5, 0xff, make([]int, 0, 8))',
    [
      'use(1001, 0.5, 0xff, make([]int, 0, 8))',
      'use(1_000, 1.5, 0xff, make([]int, 0, 8))',
      'use(1_000, 0.5, 0xff, make([]int, 1, 8))',
    ],
  ],
  ['NumberLiteral', 'switch a { case 1: case 2: }', ['switch a { case 1: case 3: }']],
  ['UnwrappedCall', 'use(max(a, b))', ['use(a)']],
  ['WrongArgument', 'use(a, ok, name)', ['use(a + 1, ok, name)', 'use(a, !ok, name)', 'use(a, ok, name + "x")']],
  ['WrongReturn', 'if ok { return a, nil }', ['if ok { return a + 1, nil }']],
])('%s changes `%s`', (family, body, expected) => {
  expect(variants(family, body)).toEqual(expected);
});

test('a statement that holds the only use of a variable or an import stays in the text', () => {
  expect(variants('DeletedStatement', 'c := 1; use(c)')).toEqual(['c := 1; if false { use(c) }']);
  expect(variants('DeletedStatement', 'c := 1; c = 2; use(c); use(c)')).toEqual([
    'c := 1; ; use(c); use(c)',
    'c := 1; c = 2; ; use(c)',
    'c := 1; c = 2; use(c);',
  ]);
  expect(variants('DeletedStatement', 'sort.Ints(nil)', 'import "sort"')).toEqual(['if false { sort.Ints(nil) }']);
});

test('a changed condition says in which state it differs', () => {
  const { mutants } = mutate(program('if a+1 >= b { use() }'), (family) => /Equality|Conditional/.test(family));
  expect(mutants.map(({ replacement, occasion }) => [replacement, occasion])).toEqual([
    ['a+1 > b', '`a+1` equals `b`'],
    ['a+1 < b', undefined],
    ['true', '`a+1 >= b` is false'],
    ['false', '`a+1 >= b` is true'],
  ]);
});

test('a comment sets the next statement aside, and logging is listed only if a test reads it', () => {
  const { mutants } = mutate(program('// redcheck-ignore: tuned\na++\nb++\nlog.Print(a - b)'), (family) =>
    /Update|Arith/.test(family),
  );
  expect(mutants.map(({ setAside, arid }) => setAside ?? arid)).toEqual([
    'tuned',
    undefined,
    'it only changes what is logged',
  ]);
});

test('a byte-order mark and CRLF give the same mutants', () => {
  const text = program('if a < b {\n\tuse("é😀", a)\n}');
  const ids = (source) => mutate(source).mutants.map(({ id }) => id);
  expect(ids(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(ids(text));
});

test('a declaration that cannot be parsed costs only its own mutants', () => {
  const { mutants } = mutate(
    'package shop\n\nfunc broken(a int) int { return a + @ 1 }\n\nfunc whole(a int) int { return a + 1 }\n',
  );
  expect(new Set(mutants.map(({ symbol }) => symbol))).toEqual(new Set(['whole']));
});
