import type { Mutant } from '../model/mutant.ts';
import { distrustFailures } from './baseline.ts';
import type { Result, Station } from './station.ts';
import { excusedIn, type Suite } from './suite.ts';
import { passed } from './verdict.ts';

/** How many kills may wait for one control: more where the suite touches nothing that a reload leaves behind. */
const BATCH = { sealed: 64, open: 16 };
/** A suite that depends on chance is repeated this often, or for this long, before its kills are believed. */
const VETTING = { runs: 8, milliseconds: 100 };
const RUNS_AFTER_A_SCARE = 6;

/**
 * A kill in a warm worker stands only once the same suite has passed there afterwards. Until then the failure may be
 * the work of an earlier mutant.
 */
export class Controls {
  readonly #station: Station;
  readonly #onDoubt: (mutants: Mutant[]) => void;
  readonly #onSure: (mutants: Mutant[]) => void;
  readonly #waiting = new Map<Suite, { worker: object; mutants: Mutant[] }>();

  /** `onDoubt` is given the mutants whose kills must be judged again, and `onSure` those whose kills stand. */
  constructor(station: Station, onDoubt: (mutants: Mutant[]) => void, onSure: (mutants: Mutant[]) => void) {
    this.#onSure = onSure;
    this.#station = station;
    this.#onDoubt = onDoubt;
  }

  /** A whole run that passes vouches for the worker, whichever mutant was on. */
  sawPass(suite: Suite, { worker }: Result): void {
    const waiting = this.#waiting.get(suite);
    if (waiting?.worker !== worker) return;
    this.#waiting.delete(suite);
    this.#onSure(waiting.mutants);
  }

  async sawKill(suite: Suite, mutant: Mutant, { worker, pristine }: Result, atOnce: boolean): Promise<void> {
    if (pristine) return this.#onSure([mutant]);
    if (this.#waiting.get(suite)?.worker !== worker) await this.#settle(suite);
    const waiting = this.#waiting.getOrInsert(suite, { worker, mutants: [] });
    const count = waiting.mutants.push(mutant);
    if (atOnce || suite.suspect || count >= BATCH[suite.effects.size > 0 ? 'open' : 'sealed'])
      await this.#settle(suite);
  }

  async settleAll(): Promise<void> {
    for (const suite of this.#waiting.keys()) await this.#settle(suite);
  }

  /** Looks for flaky tests, as far as that is cheap. */
  async vet(suite: Suite): Promise<void> {
    let spent = 0;
    for (let runs = 0; runs < VETTING.runs && spent < VETTING.milliseconds; runs++) {
      const began = performance.now();
      if (!passed(await this.#control(suite))) return this.investigate(suite);
      spent += performance.now() - began;
    }
  }

  /** After a failure that no mutant explains: is a test flaky, does the suite not repeat, or was the worker polluted? */
  async investigate(suite: Suite): Promise<void> {
    suite.suspect = true;
    await this.#station.retire(suite);
    for (let runs = 0; runs < RUNS_AFTER_A_SCARE && suite.broken === undefined; runs++) {
      const result = await this.#control(suite, true);
      if (passed(result)) continue;
      if (result.pristine) return distrustFailures(suite, result, 'flaky');
      await this.#station.retire(suite);
      suite.depth = 'restart';
      runs = 0;
    }
  }

  async #settle(suite: Suite): Promise<void> {
    const waiting = this.#waiting.get(suite);
    if (!waiting) return;
    this.#waiting.delete(suite);
    if (waiting.worker !== this.#station.workerFor(suite)) return this.#onDoubt(waiting.mutants);
    if (passed(await this.#control(suite))) return this.#onSure(waiting.mutants);
    this.#onDoubt(waiting.mutants);
    await this.investigate(suite);
  }

  #control(suite: Suite, alone = false): Promise<Result> {
    return this.#station.run(suite, { excused: excusedIn(suite), usual: suite.usual, exhaustive: true }, { alone });
  }
}
