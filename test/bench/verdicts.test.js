import { expect, test } from 'vitest';
import { compareVerdicts, mutantsOf } from '../../bench/verdicts.js';

const at = (column, endColumn = 20) => ({ start: { line: 3, column }, end: { line: 3, column: endColumn } });
const mutant = (fields) => ({ file: 'a.ts', location: at(5), replacement: 'true', status: 'Killed', ...fields });
const matched = (left, right) => compareVerdicts([mutant(left)], [mutant(right)]).matched;

test.each([
  ['a+b', 'a +\r\n  b'],
  ["f('x')", 'f("x")'],
  ['(a || b)', 'a || b'],
  ['(a && b) || c', 'a && b || c'],
  ['f(a, /* why */ 1n,)', 'f(a, 1n) // why'],
  ['await (x as T)', 'await (x as  T)'],
  ["case 'a':", 'case  "a":'],
])('the replacements %j and %j are one mutant', (left, right) => {
  expect(matched({ replacement: left }, { replacement: right })).toBe(1);
});

test.each([
  ['a < b', 'a <= b'],
  ['""', '" "'],
  ['`a`', '`b`'],
  ['/a b/', '/ab/'],
  ['(a || b) && c', 'a || b && c'],
  ['case 1:', 'case 2:'],
])('the replacements %j and %j are two mutants', (left, right) => {
  expect(matched({ replacement: left }, { replacement: right })).toBe(0);
});

test.each([{ file: 'b.ts' }, { location: at(6) }, { location: at(5, 21) }])(
  'the same replacement at %j is left unmatched on both sides',
  (elsewhere) => {
    expect(compareVerdicts([mutant()], [mutant(elsewhere)])).toEqual({
      matched: 0,
      differences: [],
      onlyLeft: [mutant()],
      onlyRight: [mutant(elsewhere)],
    });
  },
);

test('a mutant is paired at most once', () => {
  expect(compareVerdicts([mutant(), mutant()], [mutant()])).toMatchObject({ matched: 1, onlyLeft: [mutant()] });
  expect(compareVerdicts([mutant()], [mutant(), mutant()])).toMatchObject({ matched: 1, onlyRight: [mutant()] });
});

test('every differing verdict is listed, those opposed on detection first', () => {
  const side = (...statuses) => statuses.map((status, column) => mutant({ status, location: at(column) }));
  const { differences } = compareVerdicts(
    side('Killed', 'Killed', 'Survived', 'Ignored', 'Survived'),
    side('Killed', 'Timeout', 'NoCoverage', 'Killed', 'Timeout'),
  );
  expect(differences.map(({ left, right, opposed }) => [left, right, opposed])).toEqual([
    ['Survived', 'Timeout', true],
    ['Killed', 'Timeout', false],
    ['Survived', 'NoCoverage', false],
    ['Ignored', 'Killed', false],
  ]);
});

test("a report's mutants carry the file they are listed under", () => {
  const listed = { mutatorName: 'BooleanLiteral', location: at(5), replacement: 'true', status: 'Killed' };
  expect(mutantsOf({ files: { 'a.ts': { mutants: [listed] }, 'b.ts': { mutants: [listed] } } })).toEqual([
    { ...listed, file: 'a.ts' },
    { ...listed, file: 'b.ts' },
  ]);
});

test('mutants of C# are one if they make the same file, whatever their spans', () => {
  const source = 'void M() {\r\n  Use(a\r\n    .First());\r\n}';
  const span = (line, column, endLine, endColumn) => ({
    start: { line, column },
    end: { line: endLine, column: endColumn },
  });
  const side = (...changes) =>
    mutantsOf({
      files: { 'A.cs': { source, mutants: changes.map(([location, replacement]) => ({ location, replacement })) } },
    });
  const ours = side([span(3, 6, 3, 11), 'Last'], [span(2, 3, 3, 15), '{ }'], [span(3, 6, 3, 11), 'Single']);
  const theirs = side([span(2, 7, 3, 13), '(a.Last())'], [span(2, 3, 3, 15), ';']);
  expect(compareVerdicts(ours, theirs)).toMatchObject({ matched: 2, onlyLeft: [{ replacement: 'Single' }] });
});
