import fs from 'node:fs';
import path from 'node:path';
import { isInside, relativePath } from '../host/paths.ts';
import { stopProcessesIn } from '../host/process.ts';
import { type Copy, Scratch } from '../host/scratch.ts';
import { startShell } from '../host/shell.ts';
import { Problem } from '../model/problem.ts';
import type { Notice } from '../model/result.ts';
import type { Lane, Session } from '../model/runner.ts';
import { fewOf } from '../model/lists.ts';
import type { Project } from './job.ts';
import { Lock } from './lock.ts';

const TEARDOWN_MILLISECONDS = 10_000;

export class Overtime extends Error {}

/** The scratch copies and processes of one run. */
export class Lab {
  readonly project: Project;
  readonly scratch: Scratch;
  readonly signal: AbortSignal;
  /** Held by trials that reach outside their lane, where they could disturb each other. */
  readonly outside = new Lock();
  /** About how long the project's own command takes, from the suites that have been seen. */
  plainMilliseconds = 0;
  /** How long the build, the configuration and the global set-up may take under a mutant. */
  startLimit = Infinity;
  /** A build or a test has started a program, whose writes nobody sees. */
  ranPrograms = false;
  /** The project's folder, relative to the root of a copy. */
  readonly #folder: string;
  readonly #sessions = new Map<Session, Lane>();
  readonly #began = performance.now();

  private constructor(project: Project, signal: AbortSignal) {
    this.project = project;
    this.signal = signal;
    this.scratch = new Scratch(project.root);
    this.#folder = relativePath(project.root, project.folder);
  }

  /** Nothing of the lab is left when this settles, however the work ends. */
  static async use<Result>(
    project: Project,
    signal: AbortSignal | undefined,
    work: (lab: Lab) => Promise<Result>,
  ): Promise<Result> {
    signal?.throwIfAborted();
    const closing = new AbortController();
    const lab = new Lab(project, signal ? AbortSignal.any([signal, closing.signal]) : closing.signal);
    const aborted = new Promise<never>((_, reject) =>
      lab.signal.addEventListener('abort', () => reject(lab.signal.reason)),
    );
    try {
      return await Promise.race([work(lab), aborted]);
    } catch (error) {
      // A full disk shows as a failure of whatever wrote last: a build, a runner or the copying.
      lab.scratch.requireRoom(error);
      throw error;
    } finally {
      closing.abort();
      await lab.close([...lab.#sessions.keys()]);
      await lab.scratch[Symbol.asyncDispose]();
    }
  }

  /** From a path in the project to one in a copy. */
  inCopy(file: string): string {
    return path.posix.join(this.#folder, file);
  }

  inProject(file: string): string {
    return path.posix.relative(`/${this.#folder}`, `/${file}`);
  }

  /** A copy of the user's repository. */
  freshCopy(): Copy {
    this.signal.throwIfAborted();
    return this.scratch.copy(this.scratch.original);
  }

  /** Never through a link, which could lead to the user's own file. */
  write(lane: Lane, file: string, text: string): string {
    const place = path.join(lane.root, this.inCopy(file));
    const folder = fs.realpathSync.native(path.dirname(place));
    if (!isInside(lane.root, folder)) {
      throw new Problem(
        'usage',
        `${file} is reached through a link that leaves the project.`,
        'Run redcheck where the file really is, or leave it out.',
      );
    }
    const { mode } = fs.statSync(place);
    fs.rmSync(place);
    fs.writeFileSync(place, text, { mode });
    return place;
  }

  /** Runs the project's build, if it has one. Resolves with its output if it fails. */
  async build(lane: Lane): Promise<string | undefined> {
    if (!this.project.build) return undefined;
    this.signal.throwIfAborted();
    this.ranPrograms = true;
    const shell = startShell(lane, this.#folder, this.project.build);
    return (await shell.ended) === 0 ? undefined : shell.output() || 'It printed nothing.';
  }

  /** A copy in which the build has run on the user's own sources. */
  async builtCopy(): Promise<Copy> {
    const copy = this.freshCopy();
    const complaint = await this.build(copy);
    if (complaint === undefined) return copy;
    throw new Problem(
      'unjudged',
      `The build fails with no mutant on: ${this.project.build}\n${complaint}`,
      'Make it pass, or give another command with --build.',
    );
  }

  async open(runner: number, lane: Lane, instrumented: boolean, patched?: string): Promise<Session> {
    this.signal.throwIfAborted();
    const session = await this.project.runners[runner]!.open({
      lane,
      instrumented,
      patched: patched && this.inCopy(patched),
    });
    this.#sessions.set(session, lane);
    return session;
  }

  /** Call once the project has been built and its sessions are open, with no mutant on. */
  started(): void {
    this.startLimit = 30_000 + 5 * (performance.now() - this.#began);
  }

  /** Ask when the trials are over. */
  damage(): Notice[] {
    const changed = this.ranPrograms ? this.scratch.changedPackages() : [];
    if (changed.length === 0) return [];
    const names = fewOf(changed.map((place) => relativePath(this.project.folder, place)));
    return [
      {
        message: `Installed packages changed during the run, and the scratch copies share them with your project: ${names}`,
        remedy:
          'Unless you or your build meant to, a mutant did it through a program that a test started. Install them again.',
      },
    ];
  }

  async close(sessions: Session[]): Promise<void> {
    const closing = sessions.map((session) => {
      const lane = this.#sessions.get(session);
      this.#sessions.delete(session);
      return lane && this.within(TEARDOWN_MILLISECONDS, lane, () => session.close());
    });
    await Promise.allSettled(closing);
  }

  /** Ends the lane's processes if the work takes too long, and then rejects with `Overtime`. */
  async within<Result>(milliseconds: number, lane: Lane, work: () => Promise<Result>): Promise<Result> {
    if (milliseconds === Infinity) return work();
    let isLate = false;
    const timer = setTimeout(() => ((isLate = true), stopProcessesIn(lane.folder)), milliseconds);
    return work().finally(() => {
      clearTimeout(timer);
      if (isLate) throw new Overtime();
    });
  }
}
