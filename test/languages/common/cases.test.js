import { expect, test } from 'vitest';
import { csharp } from '../../../src/languages/csharp/language.ts';
import { go } from '../../../src/languages/go/language.ts';
import { TABLE } from './variants.js';

const GO = `package p
func Total() {}
// Total charges over 30.
func (c *Cart[T]) Total(items [30]T, /* 30 */ rush bool) (int, error) { return 30, nil }`;
const CSHARP = `class Other { void Total() {} }
class Cart {
  /// <summary>Over 30.</summary>
  [Limit(30)] public static decimal Total<T>([Range(0, 30)] int kilos, int most = 30 /* 30 */) where T : class => 30;
}`;

test.each([
  [go, GO, 'func (c *Cart[T]) Total(items […]T, rush bool) (int, error)'],
  [csharp, CSHARP, 'public static decimal Total<T>( int kilos, int most = … ) where T : class'],
])('a signature shows no body, comment, attribute or number (%#)', ({ cases }, text, signature) => {
  expect(cases.signature({ file: 'a', text }, 'Cart.Total')).toBe(signature);
  expect(cases.signature({ file: 'a', text }, 'Cart.Missing')).toBeUndefined();
});

test.each([
  ['xunit.v3', '[InlineData(2.4d, false)]', '[Trait("Requirement", "ODD-1.2")]'],
  ['NUnit', '[TestCase(2.4d, false)]', '[Property("Requirement", "ODD-1.2")]'],
  ['MSTest', '[DataRow(2.4d, false)]', '[TestCategory("ODD-1.2")]'],
])('a project that refers to %s and has no test yet gets rows and a tag of that framework', (name, row, tag) => {
  const files = { 'src/A.csproj': '<Project />', 'tests/T.csproj': `<PackageReference Include="${name}" />` };
  const project = { list: () => Object.keys(files), read: (file) => files[file] };
  const file = csharp.cases.testFile('odd-1-2', undefined, project);
  expect(file).toBe('tests/Odd1_2CasesTests.cs');
  const text = csharp.cases.test(TABLE, { file, project });
  expect(text).toContain(row);
  expect(text).toContain(tag);
});
