import type { Span } from './mutant.ts';

/** A function with all that is nested in it, a test, or the top level of a file. */
export interface Scope {
  name: string;
  /** Its parameters and variables. */
  declares: Set<string>;
}

/** A piece of code without its layout, comments and types, and without the statements nested in it. */
export interface Statement extends Span {
  /**
   * - `test`: it declares a test or a group of tests.
   * - `signature`: the parameters of a function.
   * - `row`: an entry of a table of data.
   * - `declaration`: it only gives something a name.
   * - `step`: anything else.
   */
  kind: 'test' | 'signature' | 'row' | 'declaration' | 'step';
  /** Its syntax, with a blank for each name. */
  shape: string;
  names: string[];
  /** The offsets of its own tokens. */
  marks: number[];
  parent: Statement | undefined;
  scope: Scope;
  /** It keeps other tests from running. */
  exclusive?: boolean;
  /** For a test, the comments above it, and its traits and categories in square brackets. */
  labels?: string[];
}

/** A comment that sets mutants aside. */
export interface IgnoreComment extends Span {
  covers: Span;
}

/** What is needed to tell new code from code that was only renamed, moved or laid out anew. */
export interface Outline {
  /** In source order, each before those nested in it. */
  statements: Statement[];
  /** The names that other code can use: those of the top level, of members and of tests. */
  declares: Set<string>;
  ignores: IgnoreComment[];
}
