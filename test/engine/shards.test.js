import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkShard, joinShards, shareOf } from '../../src/engine/shards.ts';
import { resultOf, testOf } from '../checks/results.js';

const mutants = fc.uniqueArray(
  fc.record({
    id: fc.string({ minLength: 3 }),
    file: fc.constantFrom('a.js', 'b.js'),
    symbol: fc.constantFrom('', 'cheap', 'dear'),
    switch: fc.constantFrom(undefined, { site: 1 }),
    setAside: fc.constantFrom(undefined, 'noise'),
    needs: fc.constantFrom(undefined, 4),
  }),
  { selector: ({ id }) => id, maxLength: 200, size: 'max' },
);

const sharesOf = (all, count) => Array.from({ length: count }, (_, index) => shareOf(all, { index: index + 1, count }));

test('every mutant falls to one shard, whatever order a machine lists them in', async () => {
  await fc.assert(
    fc.property(mutants, fc.integer({ min: 1, max: 9 }), (all, count) => {
      const idsOf = (some) => some.map(({ id }) => id).sort();
      const shares = sharesOf(all, count);
      expect(idsOf(shares.flat())).toEqual(idsOf(all));
      expect(sharesOf(all.toReversed(), count).map(idsOf)).toEqual(shares.map(idsOf));
    }),
    { seed: 5, numRuns: 30, endOnFailure: true },
  );
});

test('the shards differ by at most one in the real patches, and in the trials of each function, that they get', async () => {
  const isTrial = (mutant) => mutant.switch && !mutant.setAside;
  const groups = [
    (mutant) => !mutant.switch && !mutant.setAside,
    (mutant) => isTrial(mutant) && mutant.file === 'a.js' && mutant.symbol === 'dear' && !mutant.needs,
    (mutant) => isTrial(mutant) && mutant.needs,
    isTrial,
  ];
  await fc.assert(
    fc.property(mutants, fc.integer({ min: 2, max: 9 }), fc.constantFrom(...groups), (all, count, isInGroup) => {
      const sizes = sharesOf(all, count).map((share) => share.filter(isInGroup).length);
      expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
    }),
    { seed: 5, numRuns: 30, endOnFailure: true },
  );
});

test('a test that is red in only one shard is flaky in the whole', () => {
  const parts = ['passing', 'failing', 'passing'].map((state) =>
    resultOf('', [], { tests: [testOf('t', state), testOf('u')] }),
  );
  expect(joinShards(parts, () => 0).tests.map(({ state }) => state)).toEqual(['flaky', 'passing']);
});

test.each([
  ['failing', 'failing', 'failing'],
  ['skipped', 'passing', 'passing'],
  ['passing', 'skipped', 'passing'],
  ['skipped', 'failing', 'flaky'],
])('a test that is %s in one shard and %s in another is %s', (one, other, state) => {
  const parts = [one, other].map((own) => resultOf('', [], { tests: [testOf('t', own)] }));
  expect(joinShards(parts, () => 0).tests).toEqual([testOf('t', state)]);
});

test('joined shards have their mutants in order, each notice once, and the time of the slowest', () => {
  const part = (ranks, names, rest) =>
    resultOf(
      'text',
      ranks.map((rank) => ({ rank })),
      {
        brokenFiles: names.map((file) => ({ file })),
        notices: names.map((message) => ({ message })),
        ...rest,
      },
    );
  const parts = [part([2, 0], ['a', 'b'], { milliseconds: 5 }), part([1], ['b', 'c'], { milliseconds: 7, reused: 2 })];
  expect(joinShards(parts, ({ rank }) => rank)).toEqual(
    part([0, 1, 2], ['a', 'b', 'c'], { milliseconds: 7, reused: 2 }),
  );
});

test('shards count from 1, and there are at most 256', () => {
  const refusal = ([index, count]) => {
    try {
      return checkShard({ index, count });
    } catch ({ kind, message, remedy }) {
      return `${kind}: ${message} ${remedy}`;
    }
  };
  expect(
    [
      [1, 1],
      [256, 256],
    ].map(refusal),
  ).toEqual([undefined, undefined]);
  const bad = [
    [0, 2],
    [3, 2],
    [1, 257],
    [1.5, 2],
    [1, 2.5],
  ];
  expect(bad.map(refusal)).toEqual(
    bad.map(
      ([index, count]) =>
        `usage: There is no shard ${index} of ${count}. Shards count from 1, and there are at most 256.`,
    ),
  );
});
