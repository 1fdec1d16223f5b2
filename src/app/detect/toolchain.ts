import type { Language } from '../../model/language.ts';
import type { RunnerName } from '../runners.ts';
import type { Place } from './place.ts';

/** A compiled language with the one program that builds and tests it. */
export interface Toolchain {
  /** `PROGRAM test` runs its tests. */
  program: string;
  runner: RunnerName;
  /** Builds all in a folder. It keeps a failure to build from passing for a kill when a plain command runs the tests. */
  build: string;
  /** What to tell a user who lacks the program. */
  installation: string;
  /** The names of the files that declare a module, project or solution. */
  manifest: RegExp;
  /** The name of a file above the project that a copy of it cannot do without. */
  top?: RegExp;
  /** Chooses the project among the folder of the nearest manifest and those above it. By default, the first. */
  projectOf?(folders: string[], repository: string | undefined): string | undefined;
  /** Whether a change to a file with this name may keep tests from running. A side that is absent has no text. */
  selectsTests?(name: string, before: string | undefined, after: string | undefined): boolean;
  /** The subcommands that a gate runs in the place of `test`, for a project with no script of that name. */
  checks?: Record<string, string>;
  /** The step of a GitHub workflow that installs the program. Paths are relative to the root. */
  setUp?(manifests: string[], root: string): object;
  /** Always resolves with the same object. */
  language(): Promise<Language>;
  /** The commands that run all the tests. `manifests` are relative to the project, and `from` to the root. */
  commands(manifests: string[], place: Place): Promise<{ line: string; from: string }[]>;
}
