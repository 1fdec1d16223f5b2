import type { Position } from './trial.ts';

/** Arguments on which the original and the mutant were both run, and differed. Calls are written as source text. */
export interface SeparatingInput {
  call: string;
  /** Present if `call` lies on a boundary: the calls just below and above it, on which the two agree. */
  neighbours?: string[];
}

/** Why a mutant survived. It holds inputs only, never what the code made of them. */
export type Cause<TestRef = string> =
  | { kind: 'unreached' }
  | {
      kind: 'same-result';
      /** The first few of the calls by which the tests reach it, and how many different ones were seen. */
      calls: string[];
      callCount: number;
      /** Only some of the tests that reach it were compared. */
      sampled: boolean;
      /** `impossible`: nothing that reaches it was shown to be safe to call again. */
      search: 'found' | 'exhausted' | 'impossible';
      input?: SeparatingInput;
    }
  | {
      kind: 'unchecked';
      /** `value`: what a call returns, throws or leaves in an object. `effect`: a call outwards, or hidden state. */
      changes: 'value' | 'effect';
      /** The tests in which the change went by. None if it happens outside any test. */
      tests: TestRef[];
    }
  /** The code ran where it cannot be watched, or did not do the same twice. */
  | { kind: 'unknown'; occasion?: string };

/** A site in code that acts on something which no returned value shows. */
export interface Outlet {
  site: number;
  /** The name of the function that it calls. It is no outlet after all if that is one of the mutated code's own. */
  callee?: string;
  /** It acts on an argument or an enclosing call's variable, so a call with plain data keeps it to itself. */
  contained: boolean;
}

/** What the source offers as material for inputs, in rings around a mutant: the nearest ring comes first. */
export interface Hints {
  values: (string | number)[][];
  keys: string[][];
  /** The mutant may move a limit by one step, and so matter only on a boundary. */
  movesLimit: boolean;
}

/** What a search is given. */
export interface Brief {
  hints: Hints;
  /** The share of a whole budget that it may spend. */
  effort: number;
}

/** What a language can tell about one mutant from the source alone. */
export interface Clue {
  /** Present for a change outside any function: the sites at which the constant that it makes is used. */
  readers?: number[];
  /** The outlet that the mutant is sure to change whenever it is reached. */
  outlet?: Outlet;
  /** Sites that go unreported while the mutant is on, though their code runs. */
  hidden: number[];
  hints(): Hints;
}

/** Stands for the sites of a constant whose readers are not known: every call reaches it. */
export const ANY_SITE = -1;

/** What a trial is to find out besides its result. A worker that cannot gives no testimony. */
export type Inquiry =
  /** Watch the calls from the tests into the mutated code. With `keep`, remember those that reach these sites. */
  | { kind: 'watch'; outlets: Outlet[]; keep?: number[] }
  /**
   * Make the remembered calls of the unit that reach `sites` again, with and without the trial's mutant. The unit is
   * not run unless the mutant needs a `reload` to take effect. If no call differs, `search` near them.
   */
  | { kind: 'recall'; sites: number[]; reload: boolean; compare: boolean; search?: Brief };

/** Digests of what the mutated code did for one test, or outside any. */
export interface Footprint {
  test?: Position;
  /** One for each call, in order. */
  results: number[];
  effects: [outlet: number, digest: number][];
}

/** The remembered calls that reach one site. */
export interface Sighting {
  site: number;
  calls: string[];
  /** Making them again shows all that a change at the site does in these tests. */
  recallable: boolean;
  /** The fewest calls deep that the site lies under a call which may be safe to vary. Absent if none may be. */
  distance?: number;
}

export interface Testimony {
  footprints?: Footprint[];
  sightings?: Sighting[];
  /** Outlets that proved to call the mutated code's own functions. */
  inward?: number[];
  /** The tests, `null` for none, whose calls differ under the mutant. Absent if the calls did not repeat. */
  differing?: (Position | null)[];
  /** There were too many calls to compare them all. */
  sampled?: boolean;
  /** Absent if nothing was safe to search. */
  search?: { input?: SeparatingInput };
}
