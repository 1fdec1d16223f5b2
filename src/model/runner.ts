import type { Complaint } from './complaint.ts';
import type { Patch } from './mutant.ts';
import type { Notice } from './result.ts';
import type { Observation, Trial, Unit } from './trial.ts';

/** A scratch copy of the repository with its own throwaway home folder. One worker uses it at a time. */
export interface Lane {
  /** Holds the copy, the home folder and the lane's own files. The paths of all lanes differ only in this prefix. */
  folder: string;
  /** The root of the copy. */
  root: string;
  /** The root of the user's own repository, which nothing in the lane may change. */
  original: string;
  /** A folder that all lanes of the run share, for caches. */
  cache: string;
  /** The environment for every process started in the lane. */
  env: Record<string, string | undefined>;
}

/** A process that runs trials, one at a time. */
export interface Worker {
  /** Never rejects. A worker that passes the time limit, outgrows its memory or dies is ended, and says so in `end`. */
  run(trial: Trial, limitMilliseconds: number): Promise<Observation>;
  /** Ends the worker and every process that it started. */
  stop(): Promise<void>;
}

export interface WorkerOptions {
  lane: Lane;
  group: string;
  /**
   * A warm worker reloads the project's modules for each trial. A cold one runs a single trial, as close to
   * the project's own command as it can: native module loading and the real clock.
   */
  warm: boolean;
}

export interface SessionOptions {
  /** Read, not written: the lanes of the workers are copies of it. */
  lane: Lane;
  /** The lane will hold instrumented code, so type checks must be off. Otherwise they run as the project has them. */
  instrumented: boolean;
  /** The one file of the lane that is not as the user has it, relative to the root of the copy. */
  patched?: string | undefined;
}

/** How a test command checks TypeScript's types. Paths are absolute. */
export interface TypeRules {
  /** The compiler's module. */
  compiler: string;
  /** The compiler's options, as it has parsed them. */
  options: object;
  files: string[];
  /** The files whose errors fail the command. */
  reported: string[];
  ignoredCodes: number[];
}

/** Checks that the project's build makes of real sources, and that instrumented ones cannot be put to. */
export interface Analysis {
  /** The files that they could reject a change to, relative to the root of the copy. */
  files: ReadonlySet<string>;
  /**
   * Tells of each patch, in any order, the complaint that would fail the build. The lane holds the sources as the user
   * has them. Rejects if the checks cannot be made.
   */
  run(
    lane: Lane,
    patches: Patch[],
    concurrency: number,
    tell: (patch: Patch, complaint: string | undefined) => void,
  ): Promise<void>;
}

/** A runner that has read the project's configuration. */
export interface Session {
  units: Unit[];
  /** Set-up files, environments and the like, relative to the root of the copy. They are never mutated. */
  supportFiles: string[];
  /** Files that the configuration imports, relative to the root of the copy. No switch reaches them there. */
  configFiles?: string[];
  /** For a compiled language: the files that it builds, tests aside, relative to the root of the copy. */
  sources?: ReadonlySet<string>;
  /** It cannot switch mutants or see reach, so every mutant is a real patch. */
  patchesOnly?: boolean;
  /** `prepare` runs some of the project's code. */
  hasGlobalSetup?: boolean;
  /** What the user should know about how the tests are run. `prepare` may add to them. */
  notices?: Notice[];
  /** The project's compiler rejects code that it would otherwise warn about. */
  warningsAreErrors?: boolean;
  analysis?: Analysis;
  /** The project's test command fails on type errors. */
  checksTypes?: boolean;
  /** Where it `checksTypes`: the checks that the units which have run would have met, with the paths of this lane. */
  typeRules?(lane: Lane): Promise<TypeRules[]>;
  /**
   * Builds the instrumented sources and these units in the session's lane, and is called again after each amendment.
   * Any other unit, and any in a session that is not instrumented, may be built for its first trial. One that does not
   * build answers `unbuildable`.
   */
  compile?(units: ReadonlySet<Unit>): Promise<Complaint[]>;
  /** Called once, after the sources are in place and before the lane is copied: runs the global set-up. */
  prepare?(): Promise<void>;
  startWorker(options: WorkerOptions): Worker;
  close(): Promise<void>;
}

/** A test runner as one package of the project uses it. */
export interface Runner {
  name: string;
  /** The package's folder, relative to the root of the repository. Empty for the root. */
  folder: string;
  /** Rejects with a `Problem` if the configuration cannot be loaded. */
  open(options: SessionOptions): Promise<Session>;
}

/** How a package's test script starts a runner. */
export interface Invocation {
  /** The package's folder, relative to the root of the repository. */
  folder: string;
  /** The words after the runner's name. For node:test, all of Node's own. */
  args: string[];
  /** Flags for Node itself, as in `node --experimental-vm-modules node_modules/.bin/jest`. */
  nodeArgs: string[];
  /** Variables that the script sets. */
  env: Record<string, string>;
}
