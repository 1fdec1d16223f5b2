import { append } from '../../engine/groups.ts';
import type { Target } from '../../engine/job.ts';
import type { Suite } from '../../engine/suite.ts';
import type { Mutant } from '../../model/mutant.ts';
import { asserts, writtenIn, type Dossier } from './dossier.ts';
import type { Change } from './findings.ts';

/**
 * How many changes one test meets at most. A test in which no known assertion runs gets only enough to show one of
 * an unknown library.
 */
const MOST = { asserting: 300, silent: 16 };
/** How likely a family is to give a near miss rather than a crash. The rest have 1. */
const PROMISE: Record<string, number> = {
  NearAnswer: 8,
  WrongReturn: 2,
  WrongField: 2,
  NearArgument: 2,
  DroppedCopy: 2,
  ConditionalExpression: 2,
  ForcedGuard: 2,
  DeletedStatement: 1.5,
  CallExpression: 1.5,
  BlockStatement: 1.5,
  Regex: 0.5,
  OptionalChaining: 0.2,
};
const WORD = /[\p{L}_$][\p{L}\d_$-]{2,}/gu;

const wordsIn = (text: string) => new Set(text.match(WORD));
export const ownName = ({ symbol }: Mutant) => symbol.slice(symbol.lastIndexOf('.') + 1);

/** The changes that can be switched on, by site. */
export class Catalogue {
  readonly #bySite = new Map<number, Mutant[]>();
  readonly #targets: Map<string, Target>;
  readonly #names: Set<string>;
  readonly #words = new Map<Mutant, string[]>();

  constructor(mutants: Mutant[], targets: Target[]) {
    this.#targets = new Map(targets.map((target) => [target.file, target]));
    this.#names = new Set([...new Set(mutants.map(({ symbol }) => symbol))].flatMap((symbol) => symbol.split('.')));
    for (const mutant of mutants) if (mutant.switch) append(this.#bySite, mutant.switch.site, mutant);
  }

  at(sites: Iterable<number>): Mutant[] {
    return [...sites].sort((a, b) => a - b).flatMap((site) => this.#bySite.get(site) ?? []);
  }

  /** Whether a mutated function, class or constant has this name. */
  declares(name: string): boolean {
    return this.#names.has(name);
  }

  source(file: string): Target {
    return this.#targets.get(file)!;
  }

  statementOf({ file, statement }: Mutant): string {
    return this.source(file).text.slice(statement.start, statement.end);
  }

  describe({ id, file, start, symbol, description }: Mutant): Change {
    const line = this.source(file)
      .text.slice(0, start)
      .split(/\r\n?|\n/).length;
    return { id, file, line, symbol, description };
  }

  /** Gives each test its changes. The choice rests on the test alone, so no other test has a say in its verdict. */
  deal(dossiers: Dossier[], suite: Suite): void {
    const onLoad = this.at(suite.loadSites);
    for (const dossier of dossiers) {
      const reached = new Set(this.at(dossier.sites));
      const ranked = this.#ranked(dossier, reached, onLoad);
      const most =
        MOST[asserts(dossier) || writtenIn(dossier).some(({ form }) => form === 'objection') ? 'asserting' : 'silent'];
      dossier.untried = new Set(ranked.slice(0, most));
      dossier.cutShort = ranked.length > most;
    }
  }

  /** Code that the test names, or that shares words with it, comes first, and no one function takes all the places. */
  #ranked({ code, block, ran, place }: Dossier, reached: Set<Mutant>, onLoad: Mutant[]): Mutant[] {
    const inTest = wordsIn(`${place.name} ${block ? code!.text.slice(block.start, block.end) : ''}`);
    const observed = new Set(ran.flatMap(({ operands }) => operands.flatMap(({ names }) => names)));
    const closeness = (name: string) =>
      observed.has(name) ? 12 : inTest.has(name) ? 6 : code?.names.has(name) ? 2 : 1;
    const scored = [...reached, ...onLoad.filter((mutant) => !reached.has(mutant))].map((mutant) => {
      const shared = this.#wordsOf(mutant).filter((word) => inTest.has(word)).length;
      const promise = (PROMISE[mutant.family] ?? 1) * (reached.has(mutant) ? 1 : 0.1);
      return { mutant, score: promise * (closeness(ownName(mutant)) + Math.min(shared, 4)) };
    });
    const byScore = (a: { score: number }, b: { score: number }) => b.score - a.score;
    const taken = new Map<string, number>();
    for (const entry of scored.sort(byScore)) {
      const earlier = taken.get(entry.mutant.symbol) ?? 0;
      taken.set(entry.mutant.symbol, earlier + 1);
      entry.score /= 1 + earlier / 3;
    }
    return scored.sort(byScore).map(({ mutant }) => mutant);
  }

  #wordsOf(mutant: Mutant): string[] {
    let words = this.#words.get(mutant);
    if (!words) this.#words.set(mutant, (words = [...wordsIn(this.statementOf(mutant).slice(0, 120))]));
    return words;
  }
}
