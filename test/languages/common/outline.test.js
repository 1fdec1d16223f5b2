import { describe, expect, test } from 'vitest';
import { LANGUAGES } from '../../../src/app/languages.ts';
import {
  alteredHelpers,
  altersSelection,
  endangeredTests,
  writtenTests,
} from '../../../src/checks/audit/test-changes.ts';
import { codebaseOf } from '../../../src/checks/requirements/codebase.ts';
import { requireKnownTags, tier } from '../../../src/checks/requirements/ties.ts';
import { csharp } from '../../../src/languages/csharp/language.ts';
import { go } from '../../../src/languages/go/language.ts';
import { comparisonOf, judgedLines } from '../../checks/audit/changes.js';

LANGUAGES.push(go, csharp);

const SOURCES = {
  'a.go': `package p

type Cart struct{ sum int }

func (c *Cart) Add(n int) {
	c.sum += n
}

func Pace(m, d int) int {
	s := m * 60
	if d < 1 {
		return 0
	}
	return s / d
}

func Fill() *Cart {
	cart := &Cart{sum: 1}
	cart.Add(Pace(2, 3))
	return cart
}
`,
  'A.cs': `namespace P;

public class Cart
{
    private int sum = 1;
    public void Add(int n) { sum += n; }
    public int Twice() { return sum * 2; }
    public static int Pace(int m, int d)
    {
        var s = m * 60;
        if (d < 1) return 0;
        return s / d;
    }
    public void Fill() { Add(Pace(2, 3)); }
}
`,
};

const renamed = (names) => (text) => text.replaceAll(/\w+/g, (word) => names[word] ?? word);
const swapped = (from, to) => (text) => {
  expect(text).toContain(from);
  return text.replace(from, to);
};

describe.each(Object.entries(SOURCES))('in %s', (file, text) => {
  const judged = (edit) => judgedLines({ [file]: text }, { [file]: edit(text) });
  const lineOf = (code) => text.split('\n').findIndex((line) => line.includes(code)) + 1;

  test.each([
    ['renamed parameters and variables', renamed({ m: 'minutes', s: 'seconds' })],
    ['renamed functions, types and members', renamed({ Pace: 'Tempo', Cart: 'Basket', sum: 'total', Add: 'Put' })],
    [
      'comments, parentheses and line ends',
      (code) => `\uFEFF${code.replace('60', '(60) /* s */').replaceAll('\n', '\r\n')}`,
    ],
    [
      'a new parameter',
      (code) => code.replace(/(Add\(\w+ \w+)\)/, file === 'a.go' ? '$1, _ ...int)' : '$1, string why = null)'),
    ],
  ])('%s make no changed line', (_, edit) => expect(judged(edit)).toEqual([]));

  test('code that moves to another file makes no changed line', () => {
    expect(judgedLines({ [file]: text }, { [`b/${file}`]: text })).toEqual([]);
  });

  test.each([
    ['d < 1', 'd <= 1'],
    ['s / d', 'd / s'],
    ['m * 60', 'm * 61'],
    ['m * 60', 'd * 60'],
    ['sum += n', 'sum -= n'],
  ])('`%s` becoming `%s` is a changed line', (from, to) => expect(judged(swapped(from, to))).toEqual([lineOf(from)]));
});

test.each([
  ['a.go', 's := m * 60', 'var s int = m * 60'],
  ['A.cs', 'var s', 'int s'],
  ['A.cs', '{ return sum * 2; }', '=> sum * 2;'],
  ['A.cs', '{ sum += n; }', '=> sum += n;'],
  ['A.cs', 'return 0;', '{ return 0; }'],
  ['A.cs', 'sum * 2', 'this.sum * 2'],
  ['A.cs', 'public int Twice', 'internal virtual int Twice'],
])('in %s, `%s` is the same as `%s`', (file, from, to) => {
  expect(judgedLines({ [file]: SOURCES[file] }, { [file]: swapped(from, to)(SOURCES[file]) })).toEqual([]);
});

const TESTS = {
  'a_test.go': `package p

import "testing"

func same(t *testing.T, got, want int) { if got != want { t.Fatal(got) } }

// Guards REQ-1.
func TestOne(t *testing.T) { // one
	same(t, Pace(1, 2), 30)
}

func TestTable(t *testing.T) { // table
	for _, row := range []struct{ name string; m, want int }{
		{"a", 1, 60},
		{"b", 2, 120},
	} {
		t.Run(row.name, func(t *testing.T) { same(t, Pace(row.m, 1), row.want) })
	}
}

func TestGroup(t *testing.T) {
	// [REQ-2]
	t.Run("inner", func(t *testing.T) { // inner
		same(t, Pace(0, 0), 0)
	})
}
`,
  'ATests.cs': `using Xunit;
[Trait("Requirement", "REQ-3")]
public class ATests
{
    private static void Same(int got, int want) { Assert.Equal(want, got); }

    /// <summary>Guards REQ-1.</summary>
    [Fact]
    public void One() // one
    {
        Same(Cart.Pace(1, 2), 30);
    }

    [Theory(DisplayName = "REQ-2"), Trait("Bug", "GH-7")]
    [InlineData(1, 60)]
    [InlineData(2, 120)]
    public void Table(int m, int want) => Same(Cart.Pace(m, 1), want); // table
}
`,
};

/** The lines of a file's tests, by the comments that name them. */
const testsIn = (text) =>
  text.split('\n').flatMap(
    (line, index) =>
      /\S \/\/ (\w+)$/
        .exec(line)
        ?.slice(1)
        .map((name) => [name, index + 1]) ?? [],
  );
const chosen = (choice, text) =>
  testsIn(text)
    .flatMap(([name, line]) => (choice?.(line) ? name : []))
    .join(' ');

function changeOf(file, from, to) {
  const after = swapped(from, to)(TESTS[file]);
  const comparison = comparisonOf({ [file]: TESTS[file] }, { [file]: after });
  return { after, change: [comparison, comparison.revisions[0]] };
}

test.each([
  ['a_test.go', 'TestOne', 'TestPace', '', ''],
  ['a_test.go', '"inner"', '"at rest"', '', ''],
  ['a_test.go', '{"b", 2, 120},', '{"b", 2, 120},\n{"c", 3, 180},', '', 'table'],
  ['a_test.go', '30)\n', '30)\nsame(t, Pace(2, 2), 60)\n', '', 'one'],
  ['a_test.go', '{"b", 2, 120},', '', 'table', 'table'],
  ['a_test.go', '// one\n', '// one\nt.Skip()\n', 'one', 'one'],
  ['a_test.go', 'TestOne', 'testOne', 'one', ''],
  ['a_test.go', 'Pace(0, 0), 0', '0, 0', 'inner', 'inner'],
  ['a_test.go', 'got != want', 'got < want', 'one table inner', ''],
  ['a_test.go', 'package p', '//go:build slow\n\npackage p', 'one table inner', ''],
  ['ATests.cs', 'One()', 'Paces()', '', ''],
  ['ATests.cs', '[Fact]', '[Fact(DisplayName = "Paces"), Trait("Speed", "quick")]', '', ''],
  ['ATests.cs', 'using Xunit;', 'using System;\nusing Xunit;', '', ''],
  ['ATests.cs', '[InlineData(2, 120)]', '[InlineData(2, 120)]\n[InlineData(3, 180)]', '', 'table'],
  ['ATests.cs', '[InlineData(2, 120)]', '', 'table', 'table'],
  ['ATests.cs', '[Fact]', '[Fact(Skip = "later")]', 'one', 'one'],
  ['ATests.cs', '[Fact]', '', 'one', ''],
  ['ATests.cs', 'Assert.Equal(want, got)', 'Assert.True(got > 0)', 'one table', ''],
])('in %s, to change %j to %j endangers "%s" and writes "%s"', (file, from, to, endangered, written) => {
  const { after, change } = changeOf(file, from, to);
  expect(chosen(endangeredTests(...change), TESTS[file])).toBe(endangered);
  expect(chosen(writtenTests(...change), after)).toBe(written);
});

test('a changed helper is offered under the names by which other files could use it', () => {
  const names = (...edit) => alteredHelpers(...changeOf(...edit).change);
  expect(names('a_test.go', 'got != want', 'got < want')).toContain('same');
  expect(names('ATests.cs', 'Assert.Equal', 'Assert.NotSame')).toEqual(['ATests']);
  expect(names('ATests.cs', '30', '31')).toEqual([]);
});

test('a new TestMain may keep any test from running', () => {
  expect(altersSelection(...changeOf('a_test.go', '// Guards', 'func TestMain(m *testing.M) {}\n//').change)).toBe(
    true,
  );
  expect(altersSelection(...changeOf('a_test.go', '30', '31').change)).toBe(false);
});

describe('ids that tie a test to a rule', () => {
  const files = {
    ...TESTS,
    'a.test.js':
      "// [REQ-2]\ndescribe('a', () => {\n  /* REQ-1 */\n  it('b', () => {}); // one\n  // REQ-3\n\n  it('c', () => {}); // table\n});",
  };
  const codebase = codebaseOf(
    (file) => files[file],
    () => undefined,
    (source) => LANGUAGES.find(({ extensions }) => source.file.split('.').at(-1) in extensions).outline(source),
  );
  const testsOf = (file) => testsIn(files[file]).map(([name, line]) => ({ file, line, titles: [name] }));
  const tied = (tests, id) =>
    [...tier(tests, codebase)({ id, tests: [] }).tied].map(({ titles }) => titles.at(-1)).join(' ');

  test.each([
    ['a_test.go', ['one', 'inner', '']],
    ['ATests.cs', ['one', 'table', 'one table']],
    ['a.test.js', ['one', 'one table', '']],
  ])('are read from comments and attributes in %s', (file, expected) => {
    expect(['REQ-1', 'REQ-2', 'REQ-3'].map((id) => tied(testsOf(file), id))).toEqual(expected);
  });

  test.each([
    ['[REQ-1]_rejects', 'REQ-1', true],
    ['[REQ-1,_REQ-2]_rejects', 'REQ-2', true],
    ['REQ-1:_rejects', 'req-1', true],
    ['REQ-1_rejects', 'REQ-1', true],
    ['Ship_REQ_1_rejects', 'REQ_1', true],
    ['REQ-12_rejects', 'REQ-1', false],
    ['REQ-1.2 rejects', 'REQ-1', false],
    ['rejects a login', 'login', false],
  ])('the title %s and the id %s: %s', (title, id, isTied) => {
    expect(tied([{ file: 'a_test.go', titles: [title] }], id)).toBe(isTied ? title : '');
  });

  test("a trait with the ledger's prefix and no rule is an error, and one that cites a ticket is not", () => {
    const check =
      (...ids) =>
      () =>
        requireKnownTags(
          ids.map((id) => ({ id })),
          testsOf('ATests.cs'),
          codebase,
        );
    expect(check('REQ-1', 'REQ-2', 'REQ-3')).not.toThrow();
    expect(check('REQ-1', 'REQ-2')).toThrow('[REQ-3]');
  });
});
