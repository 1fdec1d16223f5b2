import type { CaseWriter } from './cases.ts';
import type { Charter, ProjectFiles } from './chart.ts';
import type { Clue, Outlet } from './cause.ts';
import type { Amendable } from './complaint.ts';
import type { Mutant, Source, Span } from './mutant.ts';
import type { Outline } from './outline.ts';
import type { TestReader } from './test-code.ts';

/** Asks for the families that only red-checking needs. */
export interface Probing {
  /** The names of the functions and methods that the tests replace by fakes. */
  fakes: ReadonlySet<string>;
}

export interface MutateOptions {
  /** Mutants for which this is false are left out altogether. */
  wanted(family: string, span: Span): boolean;
  /** The file numbers its switches, sites and loops from here on. */
  firstNumber: number;
  /** The instrumented text will pass through a compiler that checks types. */
  typeChecked?: boolean;
  /** The project's compiler rejects code that it would otherwise warn about. */
  warningsAreErrors?: boolean;
  probing?: Probing;
}

export interface Mutated extends Amendable {
  /** In source order. */
  mutants: Mutant[];
  /** The source with every switch written in. With all of them off it behaves like the original. */
  instrumented: string;
  /** The first number that the next file may use. */
  nextNumber: number;
}

/** A file that cannot be mutated. The run names it and goes on. */
export interface Skipped {
  file: string;
  line?: number;
  reason: string;
}

/** What the source of one file says about why its mutants might survive. */
export interface Clues {
  outlets: Outlet[];
  /** For a mutant that has a switch. */
  of(mutant: Mutant): Clue;
}

/**
 * Makes a function that gives the files which a source may import, or nothing if it may run any file. `files` are
 * those of the project in `folder`, and all paths are relative to it. With `namedOnly`, it may give the files that
 * the source names even then.
 */
export type ImportFinder = (
  folder: string,
  files: string[],
  isTestCode: (file: string) => boolean,
) => (source: Source, namedOnly?: boolean) => string[] | undefined;

/** What can change in a language, and how a change is switched on. */
export interface Language {
  /** File endings, without the dot, and the name that reports use for each. */
  extensions: Record<string, string>;
  /** The families that Stryker also has, and those that only redcheck has. */
  families: { stryker: readonly string[]; own: readonly string[] };
  /** Its files are mutated only for a session that lists them among its `sources`. */
  compiled?: boolean;
  mutate(source: Source, options: MutateOptions): Mutated | Skipped;
  /** Nothing if the source cannot be read. Without an outline, an audit compares line by line. */
  outline?(source: Source): Outline | undefined;
  /** The part of a component that holds logic but is not mutated, without its layout. Empty for other files. */
  templateOf?(source: Source): string;
  /** Without it, an audit runs every test. */
  importFinder?: ImportFinder;
  /** Without it, any failed assertion proves a test, and there are no tells. */
  tests?: TestReader;
  /** Without it, a table of cases has no signature and cannot be written as a test. */
  cases?: CaseWriter;
  /** Without it, requirements can have only find-and-replace controls, and their limits are not checked. */
  charter?(project: ProjectFiles): Promise<Charter>;
  /** `mutants` are all that `mutate` gave. Without it, no cause is found but `unreached`. */
  clues?(source: Source, mutants: Mutant[]): Clues;
}
