import { relativePath } from '../host/paths.ts';
import type { Failure, Position, Recording, TestRecord, Trial } from '../model/trial.ts';
import type { TestIdentity } from './adapter.ts';
import { describeFailure } from './failures.ts';
import type { Switchboard } from './switchboard.ts';

const now = performance.now.bind(performance);

interface Running {
  began: number;
  callsBefore: number;
  milliseconds: number;
  calls: number;
  sites: Set<number>;
}

/** What the tests of one trial did. */
export class Journal {
  readonly failures: Failure[] = [];
  ran = 0;
  /** Whether the mutant had been reached when the first failure came. */
  hitBeforeFailure: boolean | undefined;
  isStuck = false;
  /** Brings in what other processes have reached. */
  hearGuests = () => {};

  readonly #trial: Trial;
  readonly #board: Switchboard;
  /** The selected tests, and the suites on the way to them. */
  readonly #only: Set<Position> | undefined;
  readonly #ancestors = new Set<Position>();
  readonly #found: TestIdentity[] = [];
  readonly #started = new Map<Position, Running>();
  readonly #running = new Set<Running>();
  readonly #loadSites = new Set<number>();

  constructor(trial: Trial, board: Switchboard) {
    this.#trial = trial;
    this.#board = board;
    board.witness.reset(trial);
    this.#only = trial.only && new Set(trial.only);
    for (const position of trial.only ?? [])
      for (const ancestor of ancestorsOf(position)) this.#ancestors.add(ancestor);
  }

  get settled(): boolean {
    return this.#board.runaway || this.isStuck || (this.failures.length > 0 && !this.#trial.exhaustive);
  }

  selects(position: Position): boolean {
    const only = this.#only;
    if (!only || only.has(position) || this.#ancestors.has(position)) return true;
    return ancestorsOf(position).some((ancestor) => only.has(ancestor));
  }

  testStarted(position: Position): void {
    this.ran += 1;
    this.#board.witness.testStarted(position);
    if (!this.#trial.record) return;
    this.#credit();
    const sites = this.#started.get(position)?.sites ?? new Set();
    const running = { began: now(), callsBefore: this.#board.calls, milliseconds: 0, calls: 0, sites };
    this.#started.set(position, running);
    this.#running.add(running);
  }

  testEnded(position: Position): void {
    this.#board.witness.testEnded(position);
    const running = this.#started.get(position);
    if (!running) return;
    this.#credit();
    running.milliseconds = now() - running.began;
    running.calls = this.#board.calls - running.callsBefore;
    this.#running.delete(running);
  }

  testFound(test: TestIdentity): void {
    this.#found.push(test);
  }

  failed(error: unknown, test?: Position, kind?: Failure['kind']): void {
    if (this.isStuck || (test !== undefined && this.#trial.excused?.includes(test))) return;
    if (this.failures.length > 0 && (!this.#trial.exhaustive || this.failures.some((known) => known.test === test)))
      return;
    this.hearGuests();
    this.hitBeforeFailure ??= this.#board.hits > 0;
    const described = describeFailure(error);
    this.failures.push({ test, kind: kind ?? described.kind, message: described.message });
  }

  /** The run would never end. What fails from here on does so only because it is being made to. */
  gotStuck(): void {
    this.hearGuests();
    this.hitBeforeFailure ??= this.#board.hits > 0;
    this.isStuck = true;
  }

  recording(root: string, reads: Iterable<string>): Recording {
    this.#credit();
    const failed = new Set(this.failures.map(({ test }) => test));
    const traces = this.#board.witness.traces();
    const tests = this.#found.map(({ position, file, titles, line }): TestRecord => {
      const { milliseconds = 0, calls = 0, sites } = this.#started.get(position) ?? {};
      const state = failed.has(position) ? 'failed' : sites ? 'passed' : 'skipped';
      const inCopy = relativePath(root, file);
      const trace = traces[position];
      return { position, file: inCopy, titles, line, state, milliseconds, calls, sites: [...(sites ?? [])], trace };
    });
    return { tests, loadSites: [...this.#loadSites], kinds: [...this.#board.kinds], reads: [...reads] };
  }

  /** Tests may overlap, and then each is credited with all that was reached meanwhile. */
  #credit(): void {
    this.hearGuests();
    const owners = this.#running.size > 0 ? [...this.#running].map(({ sites }) => sites) : [this.#loadSites];
    for (const site of this.#board.takeReach()) for (const sites of owners) sites.add(site);
  }
}

function ancestorsOf(position: Position): Position[] {
  const ancestors = [];
  for (let dot = position.indexOf('.'); dot >= 0; dot = position.indexOf('.', dot + 1))
    ancestors.push(position.slice(0, dot));
  return ancestors;
}
