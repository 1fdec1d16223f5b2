import { parseSync } from 'oxc-parser';
import { expect, test } from 'vitest';
import { testReader } from '../../../src/languages/javascript/tests/reader.ts';

const reader = testReader('/guest.cjs');
const read = (text) => reader.read({ file: 'a.test.ts', text }, 0);

test.each([
  ['expect(f(1)).toEqual({ a: 1 })', 'exact', ['f(1)']],
  ['expect.soft(x, "why").toBe(y)', 'exact', ['x', 'y']],
  ['await expect(p).resolves.toBeDefined()', 'loose', ['p']],
  ['expect(Array.isArray(x)).toBe(true)', 'loose', ['x']],
  ['expect(x).toEqual({ id: expect.any(String) })', 'loose', ['x']],
  ['expect(f(2)).toBeGreaterThan(f(1))', 'relation', ['f(2)', 'f(1)']],
  ['expect(() => f()).not.toThrow()', 'no-throw', ['f()']],
  ['x.should.have.length.above(2)', 'loose', ['x']],
  ['t.assert.strictEqual(x, 2, message)', 'exact', ['x']],
  ['import { ok as sure } from "node:assert"; sure(a < b)', 'relation', ['a', 'b']],
  ['if (!x) throw new Error("none")', 'objection', ['x']],
  ['screen.getByText("Hi")', 'query', []],
  ['await request(app).get("/").expect(200)', 'query', []],
])('%s is an assertion of the form %s about %j', (code, form, operands) => {
  const { assertions, traced } = read(`'use strict'\n${code}\n`);
  expect(assertions.map((found) => [found.line, found.form, found.operands.map(({ text }) => text)])).toEqual([
    [2, form, operands],
  ]);
  expect(parseSync('a.ts', traced).errors).toEqual([]);
  expect(traced.split('\n')).toHaveLength(3);
});

test.each(['expect(x)', 'expect(x).toBeTruthy', 'expect.any(Number)', 'expect.extend({})'])(
  '%s asserts nothing',
  (code) => expect(read(code).assertions).toEqual([]),
);

test('a test that declares a variable only for its type checks types', () => {
  const { blocks } = read("it('a', () => { const _s: Schema = f(); });\nit('b', () => { const s: Schema = f(); });");
  expect(blocks.map(({ checksTypes }) => checksTypes)).toEqual([true, false]);
});

test('a name is private unless it is exported, in either kind of module', () => {
  const privateIn = (text) => reader.privateNames({ file: 'a.ts', text });
  expect(privateIn('function a() {}\nconst b = 1;\nexport function c() {}\nexport { b };')).toEqual(['a']);
  expect(privateIn('function a() {}\nfunction b() {}\nmodule.exports = { b };')).toEqual(['a']);
  expect(privateIn('export class A { #b = 1; private c() {} d() {} }')).toEqual(['b', 'c']);
});
