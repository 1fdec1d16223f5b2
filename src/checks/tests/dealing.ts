import type { Suite } from '../../engine/suite.ts';
import type { Mutant } from '../../model/mutant.ts';
import type { Assertion } from '../../model/test-code.ts';
import { ownName, type Catalogue } from './catalogue.ts';
import { asserts, writtenIn, type Dossier } from './dossier.ts';

/**
 * How many changes one test meets at most. Near misses handed straight to an assertion settle a `plain` one, so it
 * needs few. A `silent` test gets only enough to show an assertion of an unknown library.
 */
const MOST = { asserting: 300, plain: 80, silent: 16 };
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
/** Keywords are words too common to say anything. */
const WORD =
  /(?<![\p{L}\d_$-])(?!(?:const|let|var|return|function|async|await|new|this|true|false|null|undefined|the)\b)[\p{L}_$][\p{L}\d_$-]{2,}/gu;

const wordsIn = (text: string) => new Set(text.match(WORD));

interface Scored {
  mutant: Mutant;
  score: number;
}

const byScore = (a: Scored, b: Scored) => b.score - a.score;

/** The best first, but so that no one function takes all the first places. */
function spread(scored: Scored[]): Scored[] {
  const taken = new Map<string, number>();
  const damped = scored.sort(byScore).map(({ mutant, score }) => {
    const earlier = taken.get(mutant.symbol) ?? 0;
    taken.set(mutant.symbol, earlier + 1);
    return { mutant, score: score / Math.sqrt(1 + earlier / 3) };
  });
  return damped.sort(byScore);
}

function allowanceOf(dossier: Dossier): number {
  const { ran, usual } = dossier;
  if (dossier.partlyHidden || writtenIn(dossier).some(({ form }) => form === 'objection')) return MOST.asserting;
  if (!asserts(dossier)) return MOST.silent;
  const isPlain = ({ number, form }: Assertion) => {
    const kinds = usual.sightings.find(({ assertion }) => assertion === number)!.values.map((value) => value?.kind);
    return (form === 'loose' || form === 'no-throw') && !/^(?:function|element|nothing)$/.test(kinds[0] ?? 'nothing');
  };
  return ran.every(isPlain) ? MOST.plain : MOST.asserting;
}

/** Chooses the changes that each test is to meet. */
export class Dealer {
  readonly #catalogue: Catalogue;
  readonly #words = new Map<Mutant, string[]>();
  /** For each file, how often each word stands in it. */
  readonly #counts = new Map<string, Map<string, number>>();

  constructor(catalogue: Catalogue) {
    this.#catalogue = catalogue;
  }

  /** Which changes a test gets rests on the test alone. Other tests have a say only in their order. */
  deal(dossiers: Dossier[], suite: Suite): void {
    const onLoad = this.#catalogue.at(suite.loadSites);
    const rarity = ({ switch: on }: Mutant) => 1 / Math.sqrt(suite.reach.get(on!.site)?.length || suite.tests.size);
    for (const dossier of dossiers) {
      const scored = this.#scored(dossier, onLoad);
      const most = allowanceOf(dossier);
      const own = scored.length > most ? spread(scored).slice(0, most) : spread(scored);
      // What sets a test apart from its neighbours is most likely what it is about.
      const ordered = own.map(({ mutant, score }) => ({ mutant, score: score * rarity(mutant) })).sort(byScore);
      dossier.untried = new Set(ordered.map(({ mutant }) => mutant));
      dossier.cutShort = scored.length > most;
    }
  }

  /** Code that the test names scores high, and so does a line that shares an uncommon word with it. */
  #scored({ code, block, ran, place, sites }: Dossier, onLoad: Mutant[]): Scored[] {
    const reached = new Set(this.#catalogue.at(sites));
    const inTest = wordsIn(`${place.name} ${block ? code!.text.slice(block.start, block.end) : ''}`);
    const observed = new Set(ran.flatMap(({ operands }) => operands.flatMap(({ names }) => names)));
    const asserted = wordsIn(ran.map(({ text }) => text).join(' '));
    const closeness = (name: string) =>
      observed.has(name) ? 12 : inTest.has(name) ? 6 : code?.names.has(name) ? 2 : 1;
    return [...reached, ...onLoad.filter((mutant) => !reached.has(mutant))].map((mutant) => {
      let likeness = 0;
      for (const word of this.#wordsOf(mutant)) {
        if (!inTest.has(word) && !asserted.has(word)) continue;
        likeness += (asserted.has(word) ? 24 : 12) / Math.sqrt(this.#countsIn(mutant.file).get(word) ?? 1);
      }
      const promise = (PROMISE[mutant.family] ?? 1) * (reached.has(mutant) ? 1 : 0.2);
      return { mutant, score: promise * (closeness(ownName(mutant)) + likeness) };
    });
  }

  /** Those of the line on which the change begins. */
  #wordsOf(mutant: Mutant): string[] {
    return this.#words.getOrInsertComputed(mutant, () => {
      const { text } = this.#catalogue.source(mutant.file);
      const start = text.lastIndexOf('\n', mutant.start) + 1;
      const [line = ''] = text.slice(start, start + 200).split('\n', 1);
      return [...wordsIn(line)];
    });
  }

  #countsIn(file: string): Map<string, number> {
    return this.#counts.getOrInsertComputed(file, () => {
      const counts = new Map<string, number>();
      for (const [word] of this.#catalogue.source(file).text.matchAll(WORD))
        counts.set(word, (counts.get(word) ?? 0) + 1);
      return counts;
    });
  }
}
