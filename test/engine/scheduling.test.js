import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Docket } from '../../src/engine/docket.ts';
import { Lock } from '../../src/engine/lock.ts';
import { Queue } from '../../src/engine/queue.ts';

const SEEDED = { seed: 7, numRuns: 100, endOnFailure: true };

const ticks = async (count) => {
  for (let tick = 0; tick < count; tick++) await undefined;
};

test('every item is worked on exactly once, however long each takes', () =>
  fc.assert(
    fc.property(fc.array(fc.nat(20)), fc.integer({ min: 1, max: 5 }), async (durations, workers) => {
      const items = durations.map((duration, index) => ({ duration, index }));
      const done = [];
      await Queue.share(items, Array.from({ length: workers }), async ({ duration, index }) => {
        await ticks(duration);
        done.push(index);
      });
      expect(done.sort((a, b) => a - b)).toEqual(items.map(({ index }) => index));
    }),
    SEEDED,
  ));

test('nothing else holds the lock while one holds it alone', () =>
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom('alone', 'together'), fc.nat(20))), async (requests) => {
      const lock = new Lock();
      const holders = [];
      await Promise.all(
        requests.map(([how, duration]) =>
          lock[how](async () => {
            holders.push(how);
            if (holders.includes('alone')) expect(holders).toEqual(['alone']);
            await ticks(duration);
            holders.splice(holders.indexOf(how), 1);
          }),
        ),
      );
    }),
    SEEDED,
  ));

test('every hearing is finished, and an adjourned one while no other is going on', () =>
  fc.assert(
    fc.property(
      fc.array(fc.record({ adjourns: fc.nat(2), duration: fc.nat(20) }), { size: 'medium' }),
      fc.integer({ min: 1, max: 4 }),
      async (hearings, workers) => {
        const recess = new Lock();
        const dockets = Array.from({ length: workers }, () => new Docket(recess));
        const [busy, finished] = [new Set(), new Set()];
        async function work(hearing, isAlone) {
          busy.add(hearing);
          await ticks(hearing.duration);
          if (isAlone) expect(busy.size).toBe(1);
          busy.delete(hearing);
        }
        await Queue.share(hearings, dockets, (hearing, docket) =>
          docket.open(async (adjourn) => {
            await work(hearing, false);
            for (let turn = 0; turn < hearing.adjourns; turn++) await adjourn().then(() => work(hearing, true));
            finished.add(hearing);
          }),
        );
        await Promise.all(dockets.map((docket) => docket.finish()));
        expect(finished.size).toBe(hearings.length);
      },
    ),
    SEEDED,
  ));

test('adjourned hearings are finished sixteen at a time, and the failure of one is not lost', async () => {
  const docket = new Docket(new Lock());
  const counts = [];
  let finished = 0;
  for (let opened = 0; opened < 17; opened++) {
    await docket.open((adjourn) => adjourn().then(() => void (finished += 1)));
    counts.push(finished);
  }
  expect(counts).toEqual([...Array(15).fill(0), 16, 16]);
  await docket.open((adjourn) => adjourn().then(() => Promise.reject(new Error('lost worker'))));
  await expect(docket.finish()).rejects.toThrow('lost worker');
});

test('each worker starts with a stretch of its own, and an idle one takes the far half of the longest', () => {
  const queue = new Queue([...'abcdefghijk'], 3);
  const taken = (...workers) => workers.map((worker) => queue.take(worker) ?? '-').join('');
  expect([taken(0, 0, 1, 2, 2, 2), taken(2, 2, 1), taken(0, 0, 0)]).toEqual(['abeijk', 'ghf', 'cd-']);
});

test('holders overlap when they may, and a failure frees the lock', async () => {
  const lock = new Lock();
  const events = [];
  const hold = (how, name) =>
    lock[how](async () => {
      events.push(name);
      await ticks(5);
      events.push(name.toUpperCase());
      throw name;
    });
  const ended = await Promise.allSettled([
    hold('together', 'a'),
    hold('together', 'b'),
    hold('alone', 'c'),
    hold('together', 'd'),
  ]);
  expect([events.join(''), ended.map(({ reason }) => reason).join('')]).toEqual(['abABcCdD', 'abcd']);
});
