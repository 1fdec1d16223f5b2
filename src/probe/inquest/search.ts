import type { Brief, Hints, SeparatingInput } from '../../model/cause.ts';
import { isDate, isFields, partsOf, without, type Data, type Part } from './data.ts';
import { Digester, mix } from './digest.ts';
import type { Outcome, Rerun, Version } from './rerun.ts';
import { HIDDEN, IN_FULL, showCall } from './show.ts';
import { Variations, wordsOf } from './variations.ts';

/** For one survivor. Counts, so that a search ends at the same input on every machine. */
const BUDGET = { numeric: 300, varied: 600, shrinking: 120, work: 150_000 };
/** The share of the varied inputs that keep to the types which the tests used. */
const CAUTIOUS_SHARE = 0.6;
const MOST = { numbersOfCall: 6, hints: 6, halvings: 48 };
/** An input that is no longer than this stays as near to the test's own as it was found. */
const SHORT_ENOUGH = 90;

/** One function, with and without the mutant. */
export interface Pair {
  callee: string;
  original: Version;
  mutant: Version;
}

export interface Input {
  pair: Pair;
  data: Data[];
}

interface Trial {
  /** Of the original. */
  outcome?: Outcome | undefined;
  separates: boolean;
  /** The same for inputs that take the same way through both versions. */
  routes?: number;
  /** Whether each version threw. */
  manner?: string;
}

const textOf = ({ pair, data }: Input) => showCall(pair.callee, data, IN_FULL);
const isUnwieldy = (text: string) => text.length > SHORT_ENOUGH || text.includes(HIDDEN);
const numberIn = ({ value }: Part) => (isDate(value) ? value.getTime() : typeof value === 'number' ? value : NaN);
const withNumber = (part: Part, number: number) => part.replaced(isDate(part.value) ? new Date(number) : number);
/** Without the dust that binary fractions leave. */
const tidy = (number: number) => Number(number.toPrecision(15));

/** Looks near the calls that the tests made for one on which a mutant and the original differ. */
export class Search {
  readonly #rerun: Rerun;
  readonly #hints: Hints;
  /** A change to a constant may matter though no site is reached. */
  readonly #needsHit: boolean;
  readonly #workLimit: number;
  readonly #varied: number;
  #tried = 0;

  constructor(rerun: Rerun, { hints, effort }: Brief, needsHit: boolean) {
    this.#rerun = rerun;
    this.#hints = hints;
    this.#needsHit = needsHit;
    this.#workLimit = rerun.work + effort * BUDGET.work;
    this.#varied = effort * BUDGET.varied;
  }

  /** `examples` are further arguments that the tests passed, from which parts are borrowed. */
  async near(seeds: Input[], examples: Data[][]): Promise<SeparatingInput | undefined> {
    const found = (await this.#alongNumbers(seeds)) ?? (await this.#byVariation(seeds, examples));
    if (!found) return undefined;
    const input = await this.#shrunk(found);
    return { call: textOf(input), neighbours: this.#hints.movesLimit ? await this.#neighbours(input) : undefined };
  }

  /** A difference counts only if each version does the same again, and the original does not merely crash. */
  async #try({ pair: { original, mutant }, data }: Input): Promise<Trial> {
    this.#tried += 1;
    const outcome = await this.#rerun.call(original, data);
    if (!outcome || outcome.crashed || (this.#needsHit && !outcome.hit)) return { outcome, separates: false };
    const changed = await this.#rerun.call(mutant, data);
    if (!changed) return { outcome, separates: false };
    const repeats = async (version: Version, { digest }: Outcome) =>
      (await this.#rerun.call(version, data))?.digest === digest;
    const separates =
      changed.digest !== outcome.digest &&
      (await repeats(mutant, changed)) &&
      (await repeats(original, outcome)) &&
      (await repeats(original, outcome));
    return {
      outcome,
      separates,
      routes: mix(outcome.route, changed.route),
      manner: `${outcome.threw} ${changed.threw}`,
    };
  }

  #spent(limit: number): boolean {
    return this.#tried >= limit || this.#rerun.work > this.#workLimit;
  }

  async #alongNumbers(seeds: Input[]): Promise<Input | undefined> {
    for (const seed of seeds) {
      if ((await this.#try(seed)).separates) return seed;
      const parts = partsOf(seed.data).filter((part) => Number.isFinite(numberIn(part)));
      for (const part of parts.slice(0, MOST.numbersOfCall)) {
        const found = await this.#alongNumber(seed.pair, part, parts.slice(0, MOST.numbersOfCall).map(numberIn));
        if (found) return found;
      }
    }
    return undefined;
  }

  /** Tries likely values of one number, and then closes in on each point at which the original changes its way. */
  async #alongNumber(pair: Pair, part: Part, siblings: number[]): Promise<Input | undefined> {
    const own = numberIn(part);
    const hints = [...new Set(this.#hints.values.slice(0, 2).flat())].filter((hint) => typeof hint === 'number');
    const near = hints.slice(0, MOST.hints).flatMap((hint) => [hint, hint + 1, hint - 1]);
    const far = isDate(part.value) ? [own - 4e10, own + 4e10] : [0, own * 2, own * 100 + 100, 1, -1];
    const points: { at: number; outcome: Outcome }[] = [];
    let found: Input | undefined;
    const visit = async (at: number) => {
      if (found || this.#spent(BUDGET.numeric)) return undefined;
      const input = { pair, data: withNumber(part, at) };
      const { outcome, separates } = await this.#try(input);
      if (separates) found = input;
      return outcome && { at, outcome };
    };
    const likely = [...new Set([own, ...(isDate(part.value) ? [] : near), own + 1, own - 1, ...siblings, ...far])];
    // Zero and the other sign separate almost anything, but make a poor example.
    for (const at of likely.sort((a, b) => Number(a * own <= 0) - Number(b * own <= 0))) {
      const point = await visit(at);
      if (point) points.push(point);
    }

    points.sort((a, b) => a.at - b.at);
    // Where the way through the code never changes, as in `return a < b`, only a result that jumps shows the edge.
    const hasFewResults = new Set(points.map(({ outcome }) => outcome.digest)).size <= points.length / 2;
    const sideOf = ({ route, digest }: Outcome) => (hasFewResults ? mix(route, digest) : route);
    const gaps = points.slice(1).map((high, index) => ({ low: points[index]!, high, depth: 0 }));
    for (let gap = gaps.pop(); gap; gap = gaps.pop()) {
      const { low, high, depth } = gap;
      const half = Math.floor((low.at + high.at) / 2);
      if (sideOf(low.outcome) === sideOf(high.outcome) || half <= low.at || depth > MOST.halvings) continue;
      const middle = await visit(half);
      if (middle) gaps.push({ low, high: middle, depth: depth + 1 }, { low: middle, high, depth: depth + 1 });
    }
    return found;
  }

  /** An input that takes a new way to the mutant is varied further. */
  async #byVariation(seeds: Input[], examples: Data[][]): Promise<Input | undefined> {
    const variations = new Variations(this.#hints, examples);
    const pool = [...seeds];
    const [inputs, routes] = [new Set<number>(), new Set<number>()];
    const limit = this.#tried + this.#varied;
    for (let turn = 0; turn < 2 * this.#varied && !this.#spent(limit); turn++) {
      const daring = limit - this.#tried < this.#varied * (1 - CAUTIOUS_SHARE) || turn > this.#varied;
      const { pair, data: parent } = variations.pick(variations.below(3) ? pool : seeds);
      let data = parent;
      do data = variations.of(data, daring);
      while (turn > this.#varied / 8 && variations.below(5) < 2);
      const digest = new Digester(Infinity).of([pair.callee, data]);
      if (inputs.has(digest)) continue;
      inputs.add(digest);
      const trial = await this.#try({ pair, data });
      if (trial.separates) return { pair, data };
      if (trial.routes === undefined || routes.has(trial.routes)) continue;
      routes.add(trial.routes);
      pool.push({ pair, data });
    }
    return undefined;
  }

  async #shrunk(found: Input): Promise<Input> {
    const limit = this.#tried + BUDGET.shrinking;
    const { manner } = await this.#try(found);
    let best = found;
    for (let index = 0; isUnwieldy(textOf(best)) && this.#tried < limit;) {
      const part = partsOf(best.data)[index];
      if (!part) break;
      const before = best;
      for (const value of smaller(part.value)) {
        if (this.#tried >= limit) break;
        const input = { pair: found.pair, data: part.replaced(value) };
        const trial = await this.#try(input);
        if (!trial.separates || trial.manner !== manner) continue;
        best = input;
        break;
      }
      if (best === before) index += 1;
    }
    return best;
  }

  /** The input lies on a boundary if one step to either side along some number or length ends the difference. */
  async #neighbours({ pair, data }: Input): Promise<string[] | undefined> {
    for (const part of partsOf(data).slice(0, 2 * MOST.numbersOfCall)) {
      const sides = adjacent(part).map((side) => ({ pair, data: side }));
      const trials: Trial[] = [];
      for (const side of sides) trials.push(await this.#try(side));
      const [below, above] = trials.map(({ outcome, separates }) =>
        separates || outcome?.crashed ? undefined : outcome,
      );
      if (below && above && (below.route !== above.route || below.digest !== above.digest)) return sides.map(textOf);
    }
    return undefined;
  }
}

/** The largest cuts first. */
function* smaller(value: Data): Generator<Data> {
  if (isFields(value)) for (const key of Object.keys(value)) yield without(value, key);
  if (typeof value !== 'string' && !Array.isArray(value)) return;
  const items: Data[] = typeof value === 'string' ? wordsOf(value) : value;
  for (let size = items.length >> 1; size >= Math.max(1, items.length >> 4); size >>= 1) {
    for (let start = 0; start < items.length; start += size) {
      const rest = items.toSpliced(start, size);
      yield typeof value === 'string' ? rest.join('') : rest;
    }
  }
}

/** The arguments with a number one step lower and higher, or with a run of like items one shorter and longer. */
function adjacent(part: Part): Data[][] {
  const { value, replaced } = part;
  const number = numberIn(part);
  if (Number.isFinite(number)) {
    const step = 10 ** -(String(number).split('.')[1]?.length ?? 0);
    return [number - step, number + step].map((side) => withNumber(part, tidy(side)));
  }
  if (typeof value === 'string' && value.endsWith('xx')) return [value.slice(0, -1), `${value}x`].map(replaced);
  const isRun = Array.isArray(value) && value.length > 1 && value.at(-1) === value.at(-2);
  return isRun ? [value.slice(0, -1), [...value, value.at(-1)]].map(replaced) : [];
}
