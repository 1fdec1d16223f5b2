import type { Amendable } from '../model/complaint.ts';
import type { Language, Probing } from '../model/language.ts';
import type { Mutant, Patch, Source, Span } from '../model/mutant.ts';
import type { Progress } from '../model/result.ts';
import type { Lane, Runner, TypeRules } from '../model/runner.ts';
import type { Lab } from './lab.ts';
import type { Prepared } from './preparation.ts';
import type { Memory } from './reuse-memory.ts';

/** Where a project is, and how its tests run. */
export interface Project {
  /** Absolute and real. Paths in results are relative to it. */
  folder: string;
  /** Absolute and real: the folder that is copied. The top of the repository or workspace, or else `folder`. */
  root: string;
  runners: Runner[];
  /** A shell command that must run in `folder` before the tests can see a change to the sources. */
  build?: string;
  /** How the runners are started, as text that differs whenever that does. */
  plan?: string;
}

export interface Target extends Source {
  language: Language;
  wanted(family: string, span: Span): boolean;
  probing?: Probing;
}

/** What to mutate, and with what means. */
export interface Job {
  project: Project;
  /**
   * Chooses the sources, once the runners have said which files are tests or support them.
   * The paths are relative to the project.
   */
  targets(testFiles: ReadonlySet<string>): Target[];
  /** Test files to put in place of the project's own, after any build. It is asked after `targets`. */
  tracedTests?(): (Source & Amendable)[];
  /** Chooses the units that the baseline runs, by their files, which are relative to the project. All by default. */
  surveys?(files: string[], supportFiles: string[]): boolean;
  /** Leaves out the units that are known to run none of the targets. */
  skipsUnrelated?: boolean;
  /** Picks the mutants to judge once the baseline has run, as it then does even if there are none. */
  choose?(mutants: Mutant[], prepared: Prepared, lab: Lab): Promise<Mutant[]>;
  /** Which sources these test files could run, as far as their text says. All paths are relative to the project. */
  mayRun?(testFiles: string[]): (file: string) => boolean;
  concurrency: number;
  /**
   * For each patch, the compiler's complaint if it rejects it. The lane holds the sources as the user has them, and
   * the patches' files are relative to its root. It is asked only about mutants that no test notices, and only if a
   * runner checks types or `checkTypes` is set. `rules` say how the runners check them.
   */
  typeCheck?(lane: Lane, patches: Patch[], rules: TypeRules[]): Promise<(string | undefined)[]>;
  checkTypes?: boolean;
  /** Where verdicts are kept from run to run. */
  memory?: Memory;
  /** Give each survivor its `cause`. */
  causes?: boolean;
  onProgress?(progress: Progress): void;
  /** Aborting ends every process and removes the scratch copies before the run rejects. */
  signal?: AbortSignal;
}

/** One change to write into the source and run the tests against, in fresh processes. */
export interface ReplayJob {
  project: Project;
  patch: Patch;
  /** Relative to the project. Without them, every test runs. */
  testFiles?: string[];
  /** The tests are likely to pass, and those that do with the change need no run without it. */
  isLikelySurvivor?: boolean;
  /** How many units of a likely survivor may run at once. */
  concurrency?: number;
  signal?: AbortSignal;
}
