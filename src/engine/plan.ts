import type { Amendable } from '../model/complaint.ts';
import type { Skipped } from '../model/language.ts';
import { type Mutant, ValueKind } from '../model/mutant.ts';
import type { Position } from '../model/trial.ts';
import type { Target } from './job.ts';
import { type KnownTest, positionsOf, type Suite, timeOf } from './suite.ts';

export interface Mutations {
  /** The files that have mutants, each with its instrumented text. */
  files: ({ target: Target; instrumented: string; firstNumber: number } & Amendable)[];
  mutants: Mutant[];
  skipped: Skipped[];
}

export function mutateAll(targets: Target[], typeChecked: boolean, warningsAreErrors = false): Mutations {
  const all: Mutations = { files: [], mutants: [], skipped: [] };
  let firstNumber = 0;
  for (const target of targets) {
    const { wanted, probing } = target;
    const mutated = target.language.mutate(target, { wanted, probing, firstNumber, typeChecked, warningsAreErrors });
    if ('reason' in mutated) all.skipped.push(mutated);
    else if (mutated.mutants.length > 0) {
      all.files.push({ target, instrumented: mutated.instrumented, amend: mutated.amend, firstNumber });
      for (const mutant of mutated.mutants) all.mutants.push(mutant);
      firstNumber = mutated.nextNumber;
    }
  }
  return all;
}

/** Drops the guesses at a wrong value that do not fit what the baseline saw. */
export function fitting(mutants: Mutant[], suites: Suite[]): Mutant[] {
  const seen = new Map<number, number>();
  for (const suite of suites) for (const [site, kinds] of suite.kinds) seen.set(site, (seen.get(site) ?? 0) | kinds);
  return mutants.filter(
    ({ needs, switch: on }) => !needs || ((seen.get(on?.site ?? -1) ?? 0) & ~ValueKind.nullish) === needs,
  );
}

export interface Killer {
  suite: Suite;
  position: Position | undefined;
}

/** Leaving tests out is worth its further trials only if it saves this much, or with fewer tests a long time. */
const WORTH_SKIPPING = { tests: 8, milliseconds: 10, longTime: 500 };

/** Guesses where a mutant will be killed. A wrong guess costs time and changes no verdict. */
export class Guide {
  readonly #reaching = new Map<number, Suite[]>();
  /** By statement, by symbol and by file, the latest first. */
  readonly #killers = new Map<string, Killer[]>();

  constructor(suites: Suite[]) {
    for (const suite of suites) {
      for (const site of suite.reach.keys()) this.#reaching.getOrInsert(site, []).push(suite);
    }
  }

  reaching({ switch: on }: Mutant): Suite[] {
    return this.#reaching.get(on?.site ?? -1) ?? [];
  }

  /** The suites that reach the mutant, the likeliest to kill it cheaply first. */
  suitesFor(mutant: Mutant): Suite[] {
    const suites = this.reaching(mutant);
    if (suites.length < 2) return suites;
    const killers = this.#killersNear(mutant).map(({ suite }) => suite);
    const stem = stemOf(mutant.file);
    const promise = (suite: Suite) => {
      const rank = killers.indexOf(suite);
      if (rank >= 0) return 1e6 - rank;
      const named = suite.unit.files.some((file) => stemOf(file) === stem);
      return ((named ? 100 : 1) * (1 + suite.reach.get(mutant.switch!.site)!.length)) / (5 + suite.milliseconds);
    };
    return suites
      .map((suite) => ({ suite, promise: promise(suite) }))
      .sort((a, b) => b.promise - a.promise)
      .map(({ suite }) => suite);
  }

  /** Selections of tests to try before the whole suite, the cheapest first. */
  shortcuts(mutant: Mutant, suite: Suite): Position[][] {
    // A unit that starts a process for each trial loads no slower for a selection, so one slow test is worth skipping.
    const fewest = suite.fresh ? 1 : WORTH_SKIPPING.tests;
    if (mutant.orderSensitive || suite.depth !== 'reload' || suite.tests.size <= fewest) return [];
    const { site } = mutant.switch!;
    const all = [...suite.tests.values()];
    const usable = ({ standsAlone, test }: KnownTest) => standsAlone !== false && test.state === 'passing';
    const reaching = (suite.loadSites.has(site) ? all : suite.reach.get(site)!).filter(usable);
    const neighbour = this.#killersNear(mutant).find(
      (killer) => killer.suite === suite && reaching.includes(suite.tests.get(killer.position!)!),
    );
    const selections =
      neighbour && reaching.length > 1 ? [[suite.tests.get(neighbour.position!)!], reaching] : [reaching];
    return selections
      .filter((tests) => {
        const before = all.slice(0, all.indexOf(tests.at(-1)!) + 1);
        const saved = timeOf(before) - timeOf(tests);
        const least = before.length - tests.length >= fewest ? WORTH_SKIPPING.milliseconds : WORTH_SKIPPING.longTime;
        return saved >= Math.max(least, 2 * timeOf(tests));
      })
      .map(positionsOf);
  }

  killed(mutant: Mutant, killer: Killer): void {
    for (const key of neighbourhoods(mutant)) {
      const others = (this.#killers.get(key) ?? []).filter(
        ({ suite, position }) => suite !== killer.suite || position !== killer.position,
      );
      this.#killers.set(key, [killer, ...others.slice(0, 4)]);
    }
  }

  #killersNear(mutant: Mutant): Killer[] {
    return neighbourhoods(mutant).flatMap((key) => this.#killers.get(key) ?? []);
  }
}

const neighbourhoods = ({ file, symbol, statement }: Mutant) => [
  `${file}:${statement.start}`,
  `${file} ${symbol}`,
  file,
];

export const stemOf = (file: string) =>
  file
    .slice(file.lastIndexOf('/') + 1)
    .replace(/[._-](test|spec)|\..*/g, '')
    .toLowerCase();
