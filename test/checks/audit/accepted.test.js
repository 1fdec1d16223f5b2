import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatAccepted, parseAccepted, standingOf } from '../../../src/checks/audit/accepted.ts';
import { newlyAccepted } from '../../../src/checks/audit/exceptions.ts';
import { refusalOf } from '../refusal.js';

test('the list is sorted by file, function and id, with each entry once and on a line of its own', () => {
  const entries = [
    { id: 'a', file: 'b.ts', symbol: '', line: 3 },
    { id: 'b', file: 'a.ts', symbol: 'total', description: 'd', reason: 'a fast path' },
    { id: 'd', file: 'a.ts' },
    { id: 'c', file: 'a.ts', symbol: '' },
    { id: 'e', file: 'a.ts', symbol: 'Cart' },
    { id: 'd', file: 'a.ts' },
  ];
  expect(formatAccepted(entries)).toBe(`{
  "version": 1,
  "survivors": [
    {"id":"c","file":"a.ts"},
    {"id":"d","file":"a.ts"},
    {"id":"e","file":"a.ts","symbol":"Cart"},
    {"id":"b","file":"a.ts","symbol":"total","description":"d","reason":"a fast path"},
    {"id":"a","file":"b.ts"}
  ]
}
`);
});

test('what is written is read back, also with a byte-order mark and CRLF', async () => {
  const entry = fc.record({ id: fc.stringMatching(/^[a-z\d]{4}$/), file: fc.constantFrom('a.ts', '\uFEFF"b".ts') });
  const property = fc.property(
    fc.uniqueArray(entry, { selector: ({ id }) => id }),
    fc.constantFrom('', '\uFEFF'),
    (entries, mark) => {
      expect(new Set(parseAccepted(mark + formatAccepted(entries).replaceAll('\n', '\r\n')))).toEqual(new Set(entries));
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 20, endOnFailure: true });
  expect(parseAccepted('{"version":1,"survivors":[{"id":" K3F ","file":"a"}]}')).toEqual([{ id: 'k3f', file: 'a' }]);
});

test.each([
  ['{', /is not valid JSON: .*\| Correct it/],
  ['null', /needs a "version" and a list of "survivors"/],
  ['{"version":1}', /needs a "version"/],
  ['{"survivors":[]}', /needs a "version"/],
  ['{"version":2,"survivors":[]}', /is of version 2, and this redcheck reads version 1\. \| Update redcheck/],
  ['{"version":1,"survivors":[null]}', /has no "id" or no "file" in entry 1\./],
  ['{"version":1,"survivors":[{"id":"a","file":"a"},{"id":"b"}]}', /has no "id" or no "file" in entry 2\./],
])('%s is refused', (text, cause) => {
  expect(refusalOf(() => parseAccepted(text))).toMatch(new RegExp(`^usage: redcheck-accepted.json ${cause.source}`));
});

test('an entry is fixed once it is caught, or in a whole run once its code is gone', () => {
  const statuses = {
    lives: 'Survived',
    unreached: 'NoCoverage',
    caught: 'Killed',
    unjudged: 'RuntimeError',
    fresh: 'Survived',
  };
  const result = {
    mutants: Object.entries(statuses).map(([id, status]) => ({ id, status })),
    skipped: [{ file: 'x' }, { file: 'unread' }],
  };
  const [lives, unreached, caught, unjudged, gone, unread] = 'lives unreached caught unjudged gone unread'
    .split(' ')
    .map((id) => ({ id, file: id }));
  const list = [lives, unreached, caught, unjudged, gone, unread];
  expect(standingOf(list, result, true)).toEqual({ survivors: 2, unlisted: 1, fixed: [caught, gone] });
  expect(standingOf(list, result, false).fixed).toEqual([caught]);
});

test('an entry that the base did not have is an exception, at its line', () => {
  const entries = [
    { id: 'old' },
    { id: 'k3f', file: 'a.ts', description: '`>` can change', reason: 'fast' },
    { id: 'z9', file: 'b.ts' },
  ];
  const place = { kind: 'accepted-survivor', file: 'redcheck-accepted.json' };
  expect(newlyAccepted(entries, '[\n"old",\n"K3F"\n]', new Set(['old']))).toEqual([
    { ...place, line: 3, message: 'a newly accepted survivor in a.ts: `>` can change (fast)' },
    { ...place, line: 1, message: 'a newly accepted survivor in b.ts: z9' },
  ]);
});
