import { describe, expect, test } from 'vitest';
import { tests as csharp } from '../../../dist/languages/csharp/tests/reader.js';
import { tests as go } from '../../../dist/languages/go/tests/reader.js';

const IMPORTS = ['testing', 'github.com/stretchr/testify/assert', 'github.com/stretchr/testify/require'];
const inGo = (code) =>
  `package a\nimport (\n${IMPORTS.map((path) => `"${path}"\n`).join('')})\nfunc TestA(t *testing.T) {\n${code}\n}\n`;
const inCSharp = (code) => `class A {\n[Test]\npublic void B() {\n${code}\n}\n}\n`;
const readGo = (code) => go.read({ file: 'a_test.go', text: inGo(code) }, 0);
const readCSharp = (code) => csharp.read({ file: 'A.cs', text: inCSharp(code) }, 0);
const summary = ({ assertions }) =>
  assertions.map(({ form, operands }) => [form, ...operands.map(({ text }) => text)].join(' ')).join('; ');

describe('an assertion is known by what it says, with its subject first', () => {
  test.each([
    ['if Want != F() { t.Fail() }', 'exact F() Want'],
    ['if F() == 3 { t.Log() } else { t.Fatal() }', 'exact F()'],
    ['if diff := cmp.Diff(Want, F()); diff != "" { t.Error(diff) }', 'exact F() Want'],
    ['if F() < 0 || F() > Most { t.Fail() }', 'loose F() F() Most'],
    ['if F(1) >= F(2) { t.Fail() }', 'relation F(1) F(2)'],
    ['if F() != 1 { if Verbose { t.Error(1) } else { t.Error(2) } }', 'exact F()'],
    ['if F() != 1 { t.Log("wrong") }', ''],
    ['if _, err := F(); err != nil { log.Fatal(err) }', ''],
    ['if caught := catchPanic(F); caught == nil { t.Fail() }', 'exact caught'],
    ['assert.Equalf(t, Want, F(), "for %d", G())', 'exact F() Want'],
    ['require.True(t, len(F()) > 0)', 'loose len(F())'],
    ['is := assert.New(t)\nis.NotNil(F())', 'loose F()'],
    ['_, err := F()\nrequire.Nil(t, err)', 'no-throw err'],
    ['golden.Assert(t, F(), "a.txt")', 'query'],
  ])('in Go: %s', (code, said) => {
    expect(summary(readGo(code))).toBe(said);
  });

  test.each([
    ['ClassicAssert.AreEqual(Want, F());', 'exact F() Want'],
    ['Assert.IsTrue(F() == 3, "why");', 'exact F()'],
    ['Assert.IsFalse(string.IsNullOrEmpty(F()));', 'loose F()'],
    ['Assert.True(F() is not null);', 'loose F()'],
    ['Assert.That(F(), Is.EqualTo(Want).Within(0.1));', 'exact F() Want'],
    ['Assert.That(F(), Is.Not.Null);', 'loose F()'],
    ['Assert.That(F(2), Is.GreaterThan(F(1)));', 'relation F(2) F(1)'],
    ['Assert.That(() => F(), Throws.Nothing);', 'no-throw () => F()'],
    ['Assert.Multiple(() => { Assert.That(F(), Is.Empty); });', 'exact F()'],
    ['StringAssert.StartsWith(F(), "a");', 'loose F()'],
    ['F().Should().BeEquivalentTo(Want, why);', 'exact F() Want'],
    ['F().ShouldBeGreaterThan(0);', 'loose F()'],
    ['try { F(); } catch { Assert.Fail(); }', 'no-throw F()'],
    ['store.Received(1).Save(Want);', 'query'],
    ['signer.Verify(F());', ''],
    ['await Verify(F());', 'query'],
    ['return Assert.ThrowsAsync<E>(() => F());', 'exact () => F()'],
    ['result.ShouldHaveValidationErrorFor(x => x.Name);', 'query'],
    ['response.EnsureSuccessStatusCode();', 'no-throw response'],
  ])('in C#: %s', (code, said) => {
    expect(summary(readCSharp(code))).toBe(said);
  });
});

test.each(['null', 'default', 'new(1)', '[1]', 'x => x', 'a ? 1 : null', 'out var x'])(
  'in C#, `%s` takes its type from where it stands and is left alone',
  (argument) => {
    expect(readCSharp(`Assert.Equal(F(), ${argument});`).traced).toContain(`, ${argument});`);
  },
);

describe.each([
  ['Go', go, inGo('if F() !=\nMost+\n1 {\nt.Fail()\n}\nif G() != 2 { t.Fail() }'), 8],
  ['C#', csharp, inCSharp('Assert.Equal(\nMost +\n1, F());\nAssert.Equal(2, G());'), 4],
])('tracing %s', (_, reader, text, line) => {
  test('keeps every line where it was, with CRLF and a byte-order mark too', () => {
    const code = reader.read({ file: 'a', text: `\uFEFF${text.replaceAll('\n', '\r\n')}` }, 0);
    const lineOf = (some) => some.split('\n').findIndex((one) => one.includes('G()'));
    expect(lineOf(code.traced)).toBe(lineOf(text));
    expect(code.assertions[0]).toMatchObject({ line, form: 'exact' });
  });

  test('is withdrawn step by step from an assertion that the compiler rejects, and from no other', () => {
    const code = reader.read({ file: 'a', text }, 0);
    const steps = [1, 2, 3].map(() => {
      const amended = code.amend([{ file: 'a', line, column: 1, message: 'no' }]);
      return [/See\(0/.test(amended), /Begin\(0/.test(amended), code.assertions[0].hidden];
    });
    expect(steps).toEqual([
      [true, true, undefined],
      [false, true, 'values'],
      [false, false, 'runs'],
    ]);
    expect(code.traced).toContain('See(1,0,G())');
  });

  test('ends with the text as it was if the compiler never stops complaining', () => {
    const code = reader.read({ file: 'a', text }, 0);
    while (code.amend([{ file: 'a', line: 1, column: 1, message: 'no' }]) !== undefined);
    expect(code.traced).toBe(text);
  });
});
