import { distinct } from '../model/lists.ts';
import type { Mutant } from '../model/mutant.ts';
import { Problem } from '../model/problem.ts';
import { isRed, type Judged, type RunResult, type Test } from '../model/result.ts';

/** Part `index` of `count`, from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** GitHub's limit for a matrix. */
const MOST_SHARDS = 256;

export function checkShard({ index, count }: Shard): void {
  if (Number.isInteger(index) && Number.isInteger(count) && index >= 1 && index <= count && count <= MOST_SHARDS)
    return;
  throw new Problem(
    'usage',
    `There is no shard ${index} of ${count}.`,
    `Shards count from 1, and there are at most ${MOST_SHARDS}.`,
  );
}

/** Mutants of one kind cost about the same: nothing, a real patch, a trial if their type fits, or a trial. */
function kindOf({ setAside, switch: on, needs }: Mutant): string {
  if (setAside) return 'free';
  return on ? `switch ${needs ?? ''}` : 'patch';
}

/**
 * Deals the mutants like cards, kind by kind and function by function. The mutants of a function are run by the
 * same tests, so every shard gets an even part of each dear function, and no timing or coverage, which differ between
 * machines, has a say. Ordering by id keeps a family that often survives from falling to one shard.
 */
export function shareOf(mutants: readonly Mutant[], { index, count }: Shard): Mutant[] {
  const dealt = mutants
    .map((mutant) => ({ mutant, key: [kindOf(mutant), mutant.file, mutant.symbol, mutant.id].join('\0') }))
    .sort((a, b) => (a.key < b.key ? -1 : 1));
  const own = new Set(dealt.filter((_, turn) => turn % count === index - 1).map(({ mutant }) => mutant));
  return mutants.filter((mutant) => own.has(mutant));
}

/** A test that is red on one machine and not on another is flaky. */
function worseOf(one: Test, other: Test): Test {
  if (one.state === other.state) return one;
  const red = [one, other].find(isRed);
  if (red) return { ...red, state: 'flaky' };
  return one.state === 'passing' ? one : other;
}

/** The result of one whole run. `rankOf` gives a mutant's place in that run. */
export function joinShards(parts: RunResult[], rankOf: (mutant: Judged) => number): RunResult {
  const tests = new Map<string, Test>();
  for (const test of parts.flatMap((part) => part.tests)) tests.set(test.id, worseOf(tests.get(test.id) ?? test, test));
  return {
    ...parts[0]!,
    mutants: parts.flatMap(({ mutants }) => mutants).sort((a, b) => rankOf(a) - rankOf(b)),
    tests: [...tests.values()],
    brokenFiles: distinct(
      parts.flatMap(({ brokenFiles }) => brokenFiles),
      ({ file }) => file,
    ),
    notices: distinct(
      parts.flatMap(({ notices }) => notices),
      ({ message }) => message,
    ),
    reused: parts.reduce((sum, { reused = 0 }) => sum + reused, 0),
    milliseconds: Math.max(...parts.map(({ milliseconds }) => milliseconds)),
  };
}
