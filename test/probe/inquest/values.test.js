import { IncomingMessage } from 'node:http';
import { Socket } from 'node:net';
import * as fc from 'fast-check';
import { createElement } from 'react';
import { expect, test } from 'vitest';
import { captured, revived } from '../../../src/probe/inquest/data.ts';
import { Digester } from '../../../src/probe/inquest/digest.ts';
import { BRIEFLY, IN_FULL, showCall } from '../../../src/probe/inquest/show.ts';
import { Variations } from '../../../src/probe/inquest/variations.ts';

const RUNS = { seed: 4, numRuns: 300 };
const data = fc.anything({ withBigInt: true, withDate: true, maxDepth: 2, maxKeys: 3, stringUnit: 'binary' });
const digest = (value) => new Digester(Infinity).of(value);
const shown = (value) => showCall('f', [value], BRIEFLY);

test('a call shows an element by its tag, and a key that cannot follow a dot in brackets', () => {
  const elements = [createElement('div', { id: 'a' }), createElement(function Price() {})];
  expect(showCall('policies.comment:delete', elements, BRIEFLY)).toBe('policies["comment:delete"](<div />, <Price />)');
});

test('a suggested call, pasted into a test, passes the very arguments that were tried', async () => {
  await fc.assert(
    fc.property(data, (value) => {
      const text = showCall('f', [value], IN_FULL);
      fc.pre(!/…|<hidden>/.test(text));
      expect(new Function('f', `return ${text}`)((passed) => passed)).toEqual(value);
    }),
    RUNS,
  );
});

test('whatever a test passes is shown as one short line with no control characters', async () => {
  const large = [Array.from({ length: 1e5 }, (_, index) => index), 'ab\n'.repeat(1e6), globalThis];
  const cycle = {};
  cycle.self = [cycle];
  const check = (value) => void expect(shown(value)).toMatch(/^\P{C}{3,100}$/u);
  [...large, cycle].forEach(check);
  await fc.assert(fc.property(fc.anything({ withMap: true, stringUnit: 'binary' }), check), RUNS);
});

test.each([
  [{ password: 'hunter2' }, 'hunter2'],
  ['postgres://app:s3cr3tvalue@db/main', 's3cr3t'],
  ['Bearer abcdefghijkl', 'abcdefgh'],
  ['/feed?token=abcdefghijkl&page=2', 'abcdefgh'],
  ['9f86d081884c7d659a2feaa0c55ad015', '9f86d081'],
])('what looks secret in %j is hidden', (value, secret) => {
  expect(shown(value)).toContain('<hidden>');
  expect(shown(value)).not.toContain(secret);
});

test('looking at a value runs none of its getters', () => {
  let reads = 0;
  const value = {
    get size() {
      return ++reads;
    },
  };
  expect([shown(value), captured([value]), digest(value), reads]).toEqual([
    'f({ size: <getter> })',
    undefined,
    expect.any(Number),
    0,
  ]);
});

test('only plain data is kept for calling again, and its copy has the same digest', async () => {
  for (const value of [() => {}, new Map(), [new (class Cart {})()], Array(1000).fill(0)])
    expect(captured([value])).toBeUndefined();
  await fc.assert(
    fc.property(data, (value) => digest(revived(captured([value])[0], globalThis)) === digest(value)),
    RUNS,
  );
});

test('digests tell apart what an assertion would, and pass over the order of keys', () => {
  const values = [1, '1', 1n, 1.5, [1], [[1]], { a: 1 }, { b: 1 }, null, undefined, new Set([1]), new Error('a'), /a/];
  expect(new Set(values.map(digest)).size).toBe(values.length);
  expect(digest({ a: 1, b: 2 })).toBe(digest({ b: 2, a: 1 }));
});

test('variations are the same every time, and leave the recorded arguments alone', async () => {
  const hints = { values: [[20, 'gold']], keys: [['tier']] };
  await fc.assert(
    fc.property(fc.array(data, { maxLength: 3 }), (values) => {
      const before = digest(values);
      const series = () => {
        const variations = new Variations(hints, [values]);
        return Array.from({ length: 20 }, (_, turn) => digest(variations.of(values, turn > 10)));
      };
      expect(series()).toEqual(series());
      expect(digest(values)).toBe(before);
    }),
    { ...RUNS, numRuns: 100 },
  );
});

test("a request's digest shows what the code has put on it, and not its port", () => {
  const digestOf = (fields) => new Digester(100).of(Object.assign(new IncomingMessage(new Socket()), fields));
  expect(digestOf({ rawHeaders: ['Host', 'localhost:1'] })).toBe(digestOf({ rawHeaders: ['Host', 'localhost:2'] }));
  expect(digestOf({ user: 'a' })).not.toBe(digestOf({ user: 'b' }));
});
