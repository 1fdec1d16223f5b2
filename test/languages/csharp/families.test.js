import * as fc from 'fast-check';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { csharp } from '../../../src/languages/csharp/language.ts';
import { changesOf, inClass, inMethod, mutate } from './harness.js';

const EXAMPLES = [
  [
    'ArithmeticOperator',
    inMethod('F(a % b, "n" + a, x - y - z);'),
    ['a % b → a * b', 'x - y - z → x - y + z', 'x - y → x + y'],
  ],
  ['AssignmentOperator', inMethod('a += 1; b ??= c; s += "x";'), ['a += 1 → a -= 1', 'b ??= c → b = c']],
  [
    'BitwiseOperator',
    inMethod('F(a | b | c, a ^ b);'),
    ['a | b | c → (a | b) & c', 'a | b → a & b', 'a ^ b → ~(a ^ b)'],
  ],
  [
    'BlockStatement',
    inClass('int M(out int n) { n = a; return b; } int N() { return a - b; }'),
    ['{ n = a; return b; } → { n = default; return default; }'],
  ],
  ['BooleanLiteral', inMethod('if (a < b) F(true, !c?.D);'), ['a < b → !(a < b)', 'true → false', '!c?.D → c?.D']],
  ['Checked', inMethod('F(checked(a + b) * c);'), ['checked(a + b) → (a + b)']],
  ['ConditionalExpression', inMethod('F(a ? b : c, x is int n ? n : d);'), ['a → true', 'a → false']],
  [
    'EqualityOperator',
    inMethod('F(a >= b, c is not null, d is < 3);'),
    [
      'a >= b → a > b',
      'a >= b → a < b',
      'c is not null → c is null',
      'd is < 3 → !(d is < 3)',
      '< 3 → <= 3',
      '< 3 → > 3',
    ],
  ],
  ['Initializer', inMethod('F(new List<int> { a }, new[] { b }, new int[1] { c });'), ['{ a } → { }']],
  ['Linq', inMethod('F(a.First(), a.Any(), a?.Any(p));'), ['First → FirstOrDefault', 'Any → All']],
  [
    'LogicalOperator',
    inMethod('F(a is null || b && c);'),
    ['a is null || b && c → a is null && (b && c)', 'b && c → (b || c)'],
  ],
  ['NullCoalescing', inMethod('F(a ?? b?.C);'), ['a ?? b?.C → a', 'a ?? b?.C → b?.C', 'a ?? b?.C → b?.C ?? a']],
  ['Statement', inClass('int M() { F(); a = b; if (c) throw e; throw f; }'), ['F(); → { }', 'throw e; → { }']],
  [
    'StringLiteral',
    inMethod('F("a", string.Empty, $"{b}", nameof(c), "d"u8);'),
    ['"a" → ""', 'string.Empty → "Stryker was here!"', '$"{b}" → $""'],
  ],
  ['UnaryOperator', inMethod('F(a+-b, ~c);'), ['-b → (+b)', '~c → c']],
  ['UpdateOperator', inMethod('a++; --b;'), ['a++ → a--', '--b → ++b']],
  ['CollectionExpression', inMethod('F([a]);'), ['[a] → []']],
  ['ConstantValue', inClass('const bool On = true;'), ['true → false']],
  ['DeletedBody', inClass('int N() { return a - b; }'), ['{ return a - b; } → { return default; }']],
  ['DeletedStatement', inMethod('F(); a = b; G(out var c);'), ['a = b; → { }']],
  ['DroppedAwait', inMethod('await F();'), ['await F() → _ = F()']],
  [
    'DroppedField',
    inMethod('F(new P { A = a, B = b });'),
    ['{ A = a, B = b } → { B = b }', '{ A = a, B = b } → { A = a }'],
  ],
  ['DroppedOperand', inMethod('F(total / days, (a) - b);'), ['total / days → total', '(a) - b → (a)']],
  ['EnumValue', 'enum E { A = 1, B }', ['1 → 2']],
  ['ForcedGuard', inMethod('F(a && b, c || d);'), ['a → true', 'b → true', 'c → false', 'd → false']],
  ['Math', inMethod('F(Math.Floor(a));'), ['Floor → Ceiling']],
  ['NullConditional', inMethod('F(a?.B, a?.C ?? 0);'), ['a?.B → a.B']],
  [
    'NumberLiteral',
    inMethod('F(30, 0.5m, 0x1F, 255, 1_000L);'),
    ['30 → 31', '0.5m → 1.5m', '0x1F → 0x20', '255 → 254', '1_000L → 1001L'],
  ],
  ['RegexPattern', inMethod('F(new Regex("^\\\\d"));'), ['"^\\\\d" → @"\\d"', '"^\\\\d" → @"^\\D"']],
  ['StringConstant', inClass('const string Name = "a";'), ['"a" → ""']],
  ['StringMethod', inMethod('F(a.StartsWith(b));'), ['StartsWith → EndsWith']],
  ['UnwrappedCall', inMethod('F(Math.Round(a + b) * c, d.Trim());'), ['Math.Round(a + b) → (a + b)', 'd.Trim() → d']],
  ['WrongArgument', inClass('void M(int n, bool b, P p) { F(n, b, p, ref n); }'), ['n → n + 1', 'b → !b']],
  ['WrongField', inClass('P M(string s) => new P { Name = s };'), ['s → s + "x"']],
  ['WrongReturn', inClass('async Task<int> M() => c ? a : b;'), ['c ? a : b → (c ? a : b) + 1']],
];

test.each(EXAMPLES)('%s makes the changes that the manual lists', (name, text, expected) => {
  expect(changesOf(text, ({ family }) => family === name)).toEqual(expected);
});

test('every family has an example here and a row in the manual', () => {
  const families = [...csharp.families.stryker, ...csharp.families.own];
  const manual = fs.readFileSync(new URL('../../../docs/csharp.md', import.meta.url), 'utf8');
  expect(EXAMPLES.map(([name]) => name)).toEqual(families);
  expect(families.filter((family) => !manual.includes(`| \`${family}\``))).toEqual([]);
});

test('a constant that other assemblies inline is a patch, and a local one has a switch', () => {
  const text = inClass('const int A = 1; int M() { const int b = 5; return b; }');
  expect(changesOf(text, (mutant) => !mutant.switch)).toEqual(['1 → 2']);
  expect(changesOf(text, (mutant) => mutant.switch)).toContain('5 → 6');
});

test("Stryker.NET's comments take its own names for families, and `once` covers a whole statement", () => {
  const text = inMethod('// Stryker disable once Arithmetic, string: agreed\nF(a - b,\n"c", d < 0);\nF(e - f);');
  expect(changesOf(text, ({ setAside }) => setAside === 'agreed')).toEqual(['a - b → a + b', '"c" → ""']);
});

test('logging and excluded code are set aside, and console output only if it survives', () => {
  const text = inClass(
    'void M() { _logger.LogInformation("a"); Console.WriteLine("b"); F("c"); }\n[ExcludeFromCodeCoverage] string N() => "d";',
  );
  const strings = mutate(text).mutants.filter(({ family }) => family === 'StringLiteral');
  expect(strings.map(({ setAside, arid }) => [Boolean(setAside), Boolean(arid)])).toEqual([
    [true, false],
    [false, true],
    [false, false],
    [true, false],
  ]);
});

test('mutants whose work outlives a test are sensitive to order', () => {
  const text = inClass('static int a = 1; int b = 2; static C() { F(3); } void M() { a += 4; } void N() { b += 5; }');
  expect(changesOf(text, ({ family, orderSensitive }) => family === 'NumberLiteral' && orderSensitive)).toEqual([
    '1 → 2',
    '3 → 4',
    '4 → 5',
  ]);
});

test('where warnings are errors, no mutant leaves a field unassigned', () => {
  const text = inClass('readonly P p; int n; C(P p) { this.p = p; n = G(); F(); } int M() => n = p.Get(n);');
  const deletions = (options) => changesOf(text, ({ family }) => family === 'DeletedStatement', options);
  expect(deletions({})).toEqual(['this.p = p; → { }', 'n = G(); → { }']);
  expect(deletions({ warningsAreErrors: true })).toEqual(['n = G(); → { }']);
});

test.each([
  ['Form.Designer.cs', ''],
  ['Api.g.cs', ''],
  ['Shop/obj/Debug/Made.cs', ''],
  ['Made.cs', '// <auto-generated />\n'],
])('%s is skipped as generated', (file, head) => {
  expect(mutate(head + inMethod('F(1);'), {}, file).reason).toMatch(/generated/);
});

test('an `#if` that cuts a statement in two costs only its member', () => {
  const cut = 'void M() {\n#if A\nif (a > 1)\n#else\nif (b > 2)\n#endif\n{ F(); }\nelse { G(); }\n}';
  const { mutants } = mutate(inClass(`int Before => a - b;\n${cut}\nint After => c - d;`));
  expect(new Set(mutants.map(({ symbol }) => symbol))).toEqual(new Set(['C.Before', 'C.After']));
});

const CLASSIC = fs.readFileSync(new URL('../../fixtures/csharp-syntax/Classic.cs', import.meta.url), 'utf8');

test('CRLF and a byte-order mark change no id, and shift no mutant off its code', () => {
  const marked = '\uFEFFclass A {\r\n  int M() => a % b;\r\n}';
  const { start, end, replacement } = mutate(marked).mutants.find(({ family }) => family === 'ArithmeticOperator');
  expect([marked.slice(start, end), replacement]).toEqual(['a % b', 'a * b']);

  const ids = (text) => mutate(text).mutants.map(({ id }) => id);
  expect(ids(`\uFEFF${CLASSIC.replaceAll('\n', '\r\n')}`)).toEqual(ids(CLASSIC));
});

test('a source with a piece missing still gives mutants that lie in it, each with a number of its own', () => {
  const property = fc.property(fc.nat(CLASSIC.length), fc.nat(60), fc.boolean(), (start, length, warningsAreErrors) => {
    const text = CLASSIC.slice(0, start) + CLASSIC.slice(start + length);
    const { mutants = [], nextNumber } = mutate(text, { warningsAreErrors });
    const numbers = mutants.flatMap((mutant) => mutant.switch?.number ?? []);
    expect(new Set(numbers).size).toBe(numbers.length);
    expect(numbers.every((number) => number < nextNumber)).toBe(true);
    expect(mutants.every(({ start: from, end, statement }) => statement.start <= from && end <= statement.end)).toBe(
      true,
    );
  });
  return fc.assert(property, { seed: 9, numRuns: 60 });
});
