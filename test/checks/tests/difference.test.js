import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { difference } from '../../../src/checks/tests/difference.ts';
import { nearMiss } from '../../../src/probe/near-miss.ts';
import { sketch } from '../../../src/probe/sketch.ts';

const SEEDED = { seed: 4, numRuns: 300 };
const gradeOf = (right, wrong) => difference(sketch(right), sketch(wrong))?.grade;

test.each([
  [175, 176, 'near'],
  [true, false, 'near'],
  ['Oka', 'Okb', 'near'],
  [undefined, {}, 'near'],
  [[1, 2], [1], 'near'],
  [175, 900, 'far'],
  [1, 0, 'far'],
  [0, -1, 'far'],
  [175, NaN, 'absurd'],
  ['$1.50', '$NaN', 'absurd'],
  [[1], [], 'absurd'],
  [{ a: 1, b: 2 }, { a: 2 }, 'absurd'],
])('%j turned into %j is %s', (right, wrong, grade) => {
  expect(gradeOf(right, wrong)).toBe(grade);
});

test('a near miss of any data differs from it, is never absurd, and leaves it as it was', () => {
  return fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 3 }), (value) => {
      const before = JSON.stringify(value);
      expect(['near', 'far']).toContain(gradeOf(value, nearMiss(value, 1, false)));
      expect(JSON.stringify(value)).toBe(before);
    }),
    SEEDED,
  );
});

test('looking at a value calls no getter and ends on a cycle', () => {
  let reads = 0;
  const value = {
    name: 'loop',
    get watched() {
      return ++reads;
    },
  };
  value.self = value;
  expect(gradeOf(value, nearMiss(value, 1, false))).toBe('near');
  expect(reads).toBe(0);
});
