import type { Amendable } from './complaint.ts';
import type { Mutant, Source, Span } from './mutant.ts';

/** A value that an assertion looks at: `total` in `typeof total === 'number'`. Literals are not operands. */
export interface Operand {
  text: string;
  /** Every name that it is worked out from, through the file's own declarations. Imports have their exported names. */
  names: string[];
  /** It comes from the test file alone: no import has a part in it. */
  local: boolean;
  /** It is an object that the test handed to other code, which could have changed it. */
  handedOver: boolean;
  /** It is worked out without calling anything that was imported, as an expected value is. */
  spelledOut: boolean;
  /** A calculation has a part in it. */
  computed: boolean;
  /** It is the difference of two readings of the clock. */
  timed: boolean;
}

export interface Assertion extends Span {
  /** Unique in the run. */
  number: number;
  file: string;
  line: number;
  text: string;
  /**
   * - `exact`: it compares whole values for equality.
   * - `relation`: it orders two values, or looks at a sign or at a count of calls, so any other number is a wrong answer.
   * - `loose`: anything else. Only a run can show what it rejects.
   * - `no-throw`: it says that the code does not throw.
   * - `objection`: the test throws an error of its own, if its operands say so or just by getting there.
   * - `query`: it fails with no value to show, as a search that finds nothing or a count of assertions does.
   */
  form: 'exact' | 'relation' | 'loose' | 'no-throw' | 'objection' | 'query';
  operands: Operand[];
  /** The last text that is written out in it, which may be what it says is absent. */
  literal?: string;
  /** It waits for something to happen, and fails only by running out of time. */
  patient?: boolean;
  /** It says exactly how many assertions are to run. */
  counts?: boolean;
  /** Where it stands, if not in plain test code. */
  within?: 'catch' | 'set-up' | 'tear-down';
  /** It stands in a branch that the test's own data or the platform chooses, and not the code under test. */
  optional?: boolean;
  /** Its outcome comes later, and the test waits for it or does not. */
  later?: 'awaited' | 'dropped';
  /** For `no-throw`: whether it fails is the only answer that the code gives. Otherwise a run must show that. */
  refusal?: boolean;
  /** What the witness is not told, because the compiler would not have it or the library is not known. */
  hidden?: 'values' | 'runs';
}

/** A call or declaration that could be a test. The runner says which are, by their lines. */
export interface Block extends Span {
  title?: string;
  /** The name of its function or method, if it is declared as one. */
  name?: string;
  line: number;
  /** Where its body starts. A runner may give any line from `line` to this. */
  bodyLine: number;
  endLine: number;
  /** The functions and methods that it calls itself, each with the name that it is called on. */
  calls: { name: string; receiver?: string }[];
  /** It uses something that was imported, other than the runner and its assertions. */
  usesImports: boolean;
  /** It has assertions that only a compiler evaluates. */
  checksTypes: boolean;
}

export interface TestCode extends Source, Amendable {
  /** The text with every assertion reporting to the witness, as last amended. */
  traced: string;
  /** Types keep most changes from giving an absurd answer, so its witness can hand an assertion one. */
  typed?: boolean;
  assertions: Assertion[];
  blocks: Block[];
  /** The names of the functions and methods for which it makes stand-ins. */
  fakes: string[];
  /** Every name in its code, leaving out texts and comments. */
  names: Set<string>;
  /** For each file of the project that it imports, the paths that may be meant, the likeliest first. */
  imports: string[][];
}

/** A name that a source gives to a number or a text, or to something made of them. */
export interface Constant {
  name: string;
  /** It is one of a set of names, like the member of an enum. */
  isMember: boolean;
}

/** What a language knows about tests written in it. */
export interface TestReader {
  /** Nothing if the file cannot be parsed. Its assertions are numbered from `firstNumber`. */
  read(source: Source, firstNumber: number): TestCode | undefined;
  /** The functions, constants and members of a source that other files cannot use. */
  privateNames(source: Source): string[];
  /** The constant in whose declaration the mutant changes a literal, if it does. */
  constantOf(source: Source, mutant: Mutant): Constant | undefined;
  /** Whether a source has a template, which holds logic and is not mutated. */
  hasTemplate?(file: string): boolean;
  /** Whether code in a test file can use another test file without importing it. */
  sharesScope?(file: string, other: string): boolean;
}
