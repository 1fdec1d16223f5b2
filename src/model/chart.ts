import type { Patch, Source, Span } from './mutant.ts';

/** A place in a source that some requirement ought to speak for. */
export interface Landmark extends Span {
  file: string;
  kind: 'decision' | 'function' | 'effect';
  /** The enclosing function, method or declaration. */
  symbol: string;
  /** A decision's code, a function's name, or an effect with its sort, such as `files: fs.rm`. */
  label: string;
}

/** An ordering of some value against a number that the source fixes. */
export interface Comparison {
  /** One number, or several where a table supplies them. */
  constants: number[];
  /** Whether a value equal to the constant is treated like the greater values or the lesser. */
  equalGoesWith: 'greater' | 'lesser';
  /**
   * Set where the value may be one short of what a rule counts.
   * - `before-adding`: the same function goes on to add one to it.
   * - `index`: it is an index or a loop's counter.
   * - `perhaps`: the function asks whether there is room for another, or stores something afterwards.
   */
  oneShort?: 'before-adding' | 'index' | 'perhaps';
  /** The constant is a 1 that is added to one of two variables, as in `i + 1 < length`. */
  isOffset?: boolean;
  /** Sends the equal value the other way. */
  shifted: Patch;
  withConstant(value: number): Patch;
}

export interface Condition extends Span {
  forced(value: boolean): Patch;
  negated: Patch;
}

/** One condition that has no smaller condition in it. */
export interface Decision extends Landmark, Condition {
  kind: 'decision';
  /** Where the whole condition starts. Decisions joined by "and" or "or" share it. */
  condition: number;
  /** The names and texts in it, with those of its values that are worked out elsewhere. */
  ownWords: string;
  /** The code that it chooses between. */
  branchWords: string;
  /** Every constant that it mentions. */
  numbers: number[];
  /** It orders two values, whether or not one is constant. */
  orders: boolean;
  comparison?: Comparison;
  /** It only asks whether a value is there. */
  isPresenceCheck: boolean;
  /** It keeps a loop going, so it cannot be always true. */
  loops: boolean;
  /** It is a guard: when it has the value `when`, the function refuses, with an error or with a bare "no". */
  refuses?: { when: boolean; by: 'error' | 'no' };
}

export interface Chart {
  decisions: Decision[];
  /** The whole conditions that the decisions make up. */
  conditions: Condition[];
  /** Exported functions, each spanning its body, and uses of the network, files and processes. */
  landmarks: Landmark[];
  /** The project's files that it imports. Absent where a file can use others without naming them. */
  imports?: string[];
  /**
   * Other ways to write a change that the chart offers, or a removal. One of them may be a mutant's. The last is taken
   * by a compiler that rejects unused or dead code.
   */
  spellings?(patch: Patch): Patch[];
}

/** What a language can say about the meaning of a source. */
export interface Charter {
  /** Nothing if the file cannot be parsed. */
  chart(source: Source): Chart | undefined;
  /** Whether a failure's message tells of a slip in the program, such as an unknown name, that an assertion passed on. */
  tellsOfCrash(message: string): boolean;
}

/** The text of a file of the project, or nothing if there is none. */
export type ReadFile = (file: string) => string | undefined;

export interface ProjectFiles {
  read: ReadFile;
  list(): string[];
}
