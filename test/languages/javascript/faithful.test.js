import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expectFaithful, mutate } from './harness.js';
import { GENERATED_FROM, NOTE, program } from './programs.js';

const settings = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 30), endOnFailure: true };
const wanted = (_family, { start }) => start >= GENERATED_FROM;

describe('on generated programs', () => {
  test('switches off act as the original, and each switch on as its patch', async () => {
    await fc.assert(
      fc.property(program, async (text) => void (await expectFaithful(text, 'a.js', { wanted }))),
      settings,
    );
  });

  test('every line keeps its number', async () => {
    const notedLines = (code) => code.split('\n').map((line) => line.includes(NOTE));
    await fc.assert(
      fc.property(program, (text) => void expect(notedLines(mutate(text).instrumented)).toEqual(notedLines(text))),
      settings,
    );
  });

  test('switch numbers are unique and within the range that the file was given', async () => {
    await fc.assert(
      fc.property(program, fc.nat(1000), (text, firstNumber) => {
        const { mutants, nextNumber } = mutate(text, 'a.js', { firstNumber });
        const numbers = mutants.flatMap((mutant) => mutant.switch?.number ?? []);
        expect(new Set(numbers).size).toBe(numbers.length);
        expect(Math.min(...numbers)).toBe(firstNumber);
        expect(Math.max(...numbers)).toBeLessThan(nextNumber);
        expect(new Set(mutants.map(({ id }) => id)).size).toBe(mutants.length);
      }),
      settings,
    );
  });
});

const H = 'function h(tag, props, ...children) { return [tag, props, children] }\n';

test.each([
  ['a callee keeps its `this`', 'const o = { n: 1, f() { return this?.n } }; t((o?.f)()); t((o.f || t)()); t(o.f?.())'],
  [
    'functions and classes keep their names',
    'const f = (x) => x + 1, C = class {}; let g; g ??= () => 2; t([f, C, g, { k: () => 3 }])',
  ],
  ['`delete` works through a chain', 'const o = { a: { b: 1 } }; let n; t(delete o?.a.b); t(delete n?.a); t(o)'],
  ['a `var` outlives its emptied block', 'var x = 1; (function () { if (t(0)) { var x = 2 } t(x) })()'],
  [
    'sloppy mode lifts a function out of its block',
    'if (t(1)) { function f() { return 1 } } t(f()); with ({ a: 1 }) t(a + 010)',
  ],
  ['cases share a scope', 'let x = 0; switch (t(1)) { case 1: let x = 2; case 2: t(x) }'],
  ['a function and a `var` share a name', '"use strict"; function f() { var g; function g() {} return g } t(f())'],
  [
    'a directive stays first',
    '"use strict"\nt(function () { return this }()); t(function () { "use strict"\n return !this }())',
  ],
  [
    'statements end at line breaks',
    'let a = 1, b = [2]\nt(a)\nb.slice().length && t(1)\na = a && a++\n;[a].map(t)\na && a++\n(t)(a)\n!(a || b) && t(2)',
  ],
  [
    'tokens touch',
    'const a = 2, f = () => { return!a }, g = () => { return"a".trim() }; t([a+-a, a-+a, a-~-a, f(), g(), 5..toFixed(), a*/1+/.source, !""in[1]])',
  ],
  [
    'an object or function starts a statement or a body',
    'const f = () => !{ a: 1 }.a; !{ a: 1 }.a; !function () { t(1) }(); t(f())',
  ],
  ['`in` stands in the head of a loop', 'const o = { a: 1 }; for (let k = t("a" in o); k; k = false) t(k)'],
  ['a tag reads raw text', 'const tag = (parts, v) => parts.raw + v; t(t(1) && tag`a\n${1 + 2}\\n`)'],
  [
    'patterns have defaults',
    'let a, b; [a = 1 + 1, { b = "x" } = {}] = []; ({ ["k" + 1]: a = 3 } = { k1: a }); t([a, b])',
  ],
  [
    'an object has accessors and a prototype',
    'const p = { z: 1 }; function f(a) { return { __proto__: p, a, get b() { return t(super.z) } } } t(f(1).z)',
  ],
  [
    'a class has private and static parts',
    'class A { #n = 1; static s = 2; static { t(A.s + 1) } has(o) { return #n in o && o?.#n } } t(new A().has(new A()))',
  ],
])('instrumented JavaScript is faithful where %s', async (_name, text) => {
  expect(await expectFaithful(text)).not.toEqual([]);
});

test.each([
  [
    'a chain has `!`',
    'const f = (p?: { s?: string }) => p?.s!.trim().length; t(f()); t(f({ s: " a" })); const n = [1]; n[0]!++; t(n)',
  ],
  [
    'code is under casts',
    'const a = (1 + 2) as number, o = { k: "v" } satisfies object; t([a, o, <number>(a * 2), a + 1 as number, ["x"] as const])',
  ],
  [
    'a constructor has parameter properties',
    'class A { constructor(public a: number) { t(a) } } class B extends A { c = 1; constructor(public b = 2) { super(b + 1); t(this.b) } } t(new B())',
  ],
  [
    'there are enums and namespaces',
    'enum E { A = 1, B = "b" } const enum C { X = 1 << 2 } namespace N { export const n = E.A + C.X } t([E, N])',
  ],
  [
    'a declaration ends at a line break',
    'declare function d(): void\nfor (const x of [1]) t(x)\ntype T = number\nt(1) && t(2)',
  ],
  [
    'a type spans lines',
    'const o = { p: { f: t } }; o?.p?.f(() => { type T = number\n return 1 as T }, {} as {\n a: 1\n b: 2 })',
  ],
])('instrumented TypeScript is faithful where %s', async (_name, text) => {
  expect(await expectFaithful(text, 'a.ts')).not.toEqual([]);
});

test('instrumented JSX is faithful', async () => {
  const text = `${H}const n = 2, o = { p: { f: t } };
    o?.p?.f(n > 1 && <p title="a" id={n + 1} {...{ k: 1 }}>
      one  two
      {n ? 'x' : <b />} {/* note */}
      three
    </p>)`;
  expect(await expectFaithful(text, 'a.jsx')).not.toEqual([]);
});
