import { expect, test } from 'vitest';
import { mayBeCaughtBy } from '../../../src/engine/screening.ts';
import { idle, run, simple } from './project.js';

const BODY = 'return x ? «7 → 8» : «1 → 2 → +1»';
const SUSPECT = { suspect: 'same(f(), 1)' };
const slow = (milliseconds) => ({ slow: `same(f(true), 7); machine.takes(${milliseconds - 1})` });
const suspects = (count, milliseconds) => ({ ...SUSPECT, ...idle(count - 1, milliseconds, 'suspect') });

/** The replacements that are left to judge, where the tests named `suspect` are wanted. */
async function kept(tests, { body = BODY, preamble, traits, onProgress } = {}) {
  function choose(mutants, prepared) {
    const own = ({ tests: all }) => [...all.values()].filter((known) => known.test.titles.at(-1).startsWith('suspect'));
    const wanted = new Map(prepared.suites.map((suite) => [suite, own(suite)]));
    return mayBeCaughtBy(wanted, mutants, prepared, onProgress);
  }
  const { mutants } = await run(simple(body, tests, preamble), { traits, job: { choose } });
  return mutants.map(({ replacement }) => replacement).join(' ');
}

test.each([
  ['the other tests take 200 ms', { ...SUSPECT, ...slow(200) }, '2'],
  ['the other tests take less', { ...SUSPECT, ...slow(199) }, '2 +1'],
  ['the suspects are slow, but only half of the tests', { ...suspects(2, 900), ...slow(200), ...idle(1) }, '2'],
  ['the suspects are most of the tests, but take half of the time', { ...suspects(2, 299), ...slow(300) }, '2'],
  ['the suspects are most of the tests and of the time', { ...suspects(2, 300), ...slow(300) }, '2 +1'],
])('mutants are screened only where that saves time: %s', async (_, tests, left) => {
  expect(await kept(tests)).toBe(left);
});

test('a screen leaves out what only other tests catch', async () => {
  const tests = (milliseconds) => ({ suspect: 'f()', other: 'same(f(), 1)', ...slow(milliseconds) });
  expect([await kept(tests(300)), await kept(tests(1))]).toEqual(['', '2 +1']);
});

test('a suspect that needs an earlier test screens nothing', async () => {
  const tests = { ...slow(300), first: 'isReady = true', suspect: 'f(); if (isReady) same(f(), 1)' };
  expect(await kept(tests, { preamble: 'let isReady = false;' })).toBe('2 +1');
});

test('a mutant that shared state could hide is not screened, and one with no switch is left out', async () => {
  const traits = { '+1': { orderSensitive: true }, 2: { switch: undefined } };
  expect(await kept({ ...SUSPECT, ...slow(300) }, { traits })).toBe('+1');
});

test('what runs on load is reached by every suspect', async () => {
  expect(await kept({ ...SUSPECT, ...slow(300) }, { preamble: 'same(f(true), 7);' })).toBe('8 2');
});

test('progress counts the mutants that are screened, and those that get through the suspects', async () => {
  const steps = [];
  const onProgress = (step) => steps.push(Object.values(step).join(' '));
  await kept({ ...SUSPECT, ...slow(300) }, { body: 'return x ? 7 : «1 → +1 → 2»', onProgress });
  expect(steps).toEqual(['mutants 0 2 0', 'mutants 1 2 1']);
});
