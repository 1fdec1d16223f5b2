import type { Witness } from './witness.ts';

/** The global through which instrumented JavaScript finds the switchboard. */
export const SWITCHBOARD_GLOBAL = '__redcheck';

/** What a module calls while it loads, in a trial that watches its functions. */
export interface Tap {
  /** Gives what is to stand in for a top-level function or class. */
  wrap<Value>(value: Value): Value;
  /** At the module's end: its number, its top-level bindings, and its `module` if it is CommonJS. */
  loaded(module: number, exported: object, others: object, commonJs?: { exports: unknown } | false): void;
}

/** What instrumented JavaScript calls. The names are short because they are written into every mutated line. */
export interface SwitchboardApi {
  /** The number of the mutant that is on, or -1. */
  m: number;
  tap?: Tap;
  /** Notes that the site was reached. True if the mutant that is on belongs to it. */
  at(site: number): boolean;
  /**
   * As `at`, for a site whose mutants change a value after it is computed. Notes the value's kind. Returns the
   * value, or what `change` makes of it if the mutant that is on belongs to the site. `offset` is that
   * mutant's number less the site's, so that one function can serve a whole file.
   */
  v<Value>(site: number, value: Value, change: (value: Value, offset: number) => Value): Value;
  /** For traced tests and probing mutants. */
  witness: Witness;
  /** Counts a call of a function. Throws once the budget is spent. */
  step(): void;
  /** A run of a loop calls `spin` on every turn past this many. */
  turns: number;
  /**
   * Throws if the loop shows no sign of ending. A loop that runs while `low` is below `high` passes both, so that
   * one which closes the gap is given all the turns it needs.
   */
  spin(loop: number, turn: number, low?: unknown, high?: unknown): void;
}
