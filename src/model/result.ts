import type { Cause } from './cause.ts';
import type { Skipped } from './language.ts';
import type { Mutant, Source } from './mutant.ts';
import type { Failure } from './trial.ts';

/** The statuses of mutation-testing-report-schema. `RuntimeError` is a mutant that could not be judged. */
export type Status = 'Killed' | 'Timeout' | 'Survived' | 'NoCoverage' | 'CompileError' | 'RuntimeError' | 'Ignored';

export interface Test {
  /** Unique in the run. */
  id: string;
  /** Relative to the project. */
  file: string;
  /** The titles of its suites, then its own. */
  titles: string[];
  line?: number;
  /** With no mutant on. A `failing` or `flaky` test is never credited with a kill. */
  state: 'passing' | 'skipped' | 'failing' | 'flaky';
  /** Why it is failing or flaky. */
  message?: string;
}

export const isRed = ({ state }: Test) => state === 'failing' || state === 'flaky';

export interface Verdict {
  status: Status;
  /** The failure that killed it, or why it timed out, was set aside or could not be judged. */
  reason?: string;
  /** The id of the test that failed. Absent if an import, a hook or the whole process did. */
  killedBy?: string;
  killedHow?: Failure['kind'];
  /** For a survivor, if causes were asked for. */
  cause?: Cause;
}

export interface Judged extends Mutant, Verdict {
  /** Ids of the tests that reach it. Mutants of one site share the array. */
  reachedBy: readonly string[];
  /** It is reached while modules load or in a suite's hook. */
  loadTime: boolean;
}

/** Something that the user should know about a run, such as a fall back to a slower method. */
export interface Notice {
  message: string;
  remedy?: string;
}

export interface RunResult {
  sources: (Source & { language: string })[];
  mutants: Judged[];
  tests: Test[];
  /** Test files that fail to load, or fail outside any test, with no mutant on. They are set aside. */
  brokenFiles: { file: string; message: string }[];
  skipped: Skipped[];
  /** How many verdicts come from earlier runs. */
  reused?: number;
  notices: Notice[];
  milliseconds: number;
}

export type Progress =
  | { phase: 'preparing' }
  | { phase: 'step'; name: string }
  | { phase: 'baseline' | 'analysis' | 'tests' | 'controls' | 'causes'; done: number; total: number }
  | { phase: 'mutants'; done: number; total: number; survived: number };

/** A test as an answer names it. */
export interface TestName {
  file: string;
  line?: number | undefined;
  /** The titles of its suites, then its own, joined by ` > `. */
  name: string;
}

export function testName({ file, line, titles }: Test): TestName {
  return { file, line, name: titles.join(' > ') };
}
