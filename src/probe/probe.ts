import { isBuiltin, syncBuiltinESMExports } from 'node:module';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import type { Observation, Trial } from '../model/trial.ts';
import type { Adapter, TrialEvents } from './adapter.ts';
import { Clock, type Realm } from './clock.ts';
import { Effects, type LanePlaces } from './effects.ts';
import { guestListener, inviteGuests } from './guests.ts';
import type { InputLog } from './inputs.ts';
import type { Inquest } from './inquest/inquest.ts';
import { Journal } from './journal.ts';
import { Loopback } from './loopback.ts';
import { RUNNER_PACKAGE } from './packages.ts';
import { SWITCHBOARD_GLOBAL } from './switchboard-api.ts';
import { Switchboard } from './switchboard.ts';
import { Surroundings } from './surroundings.ts';

export interface ProbeOptions {
  warm: boolean;
  lane: LanePlaces;
}

interface Current {
  trial: Trial;
  journal: Journal;
  /** On the worker's clock, which runs ahead of the real one. */
  began: number;
  /** Those waiting for the process to have nothing left to do. */
  drains: (() => void)[];
  hasGuests: boolean;
  /** Ends the trial while the runner is still at work, which leaves the worker unfit for another. */
  abandon(end: Observation['end']): void;
}

const realNow = performance.now.bind(performance);
const realImmediate = setImmediate;
const nextTurn = () => new Promise((resolve) => realImmediate(resolve));
const { channel, getActiveResourcesInfo, getBuiltinModule } = process;
const realExit = process.exit.bind(process);

/** A worker whose heap has grown by this much since its first trials is replaced. */
const HEAP_GROWTH = 384 * 2 ** 20;

/** What every JavaScript worker does around its runner: it watches a trial, and then undoes it. */
export class Probe {
  readonly warm: boolean;
  readonly surroundings = new Surroundings();
  /** Emits an event of the process past the probe, which otherwise keeps `beforeExit` to itself. */
  readonly emit = process.emit.bind(process) as (event: string, ...values: unknown[]) => boolean;
  readonly #lane: ProbeOptions['lane'];
  readonly #board = new Switchboard();
  readonly #effects: Effects;
  readonly #clock: Clock | undefined;
  readonly #loopback: Loopback | undefined;
  #current: Current | undefined;
  #inquest: Inquest | undefined;
  #spoiled = false;
  #resources = 0;
  #trials = 0;
  #heapLimit = Infinity;

  constructor({ warm, lane }: ProbeOptions) {
    this.warm = warm;
    this.#lane = lane;
    this.#effects = new Effects(lane);
    this.#effects.onGuest = () => this.#admitGuests();
    if (warm) {
      // Each reload leaves its modules as garbage, and V8 would let the heap grow fourfold before collecting it.
      setFlagsFromString('--heap-growing-percent=60');
      this.#clock = new Clock();
      this.#clock.onRead = this.#clock.queue.onFire = () => void this.#effects.seen.add('chance');
      const isClosedOff = () => this.#current?.hasGuests === false && !this.#effects.readsOutside;
      this.#effects.loopback = this.#loopback = new Loopback(this.#clock, isClosedOff);
    }
    Object.defineProperty(globalThis, SWITCHBOARD_GLOBAL, { value: this.#board, configurable: true });
    this.#interceptEndings();
    syncBuiltinESMExports();
  }

  /** A loader that serves modules from a cache of its own says here which it serves. */
  get inputs(): InputLog {
    return this.#effects.inputs;
  }

  /** For a runner that can hand the tests a file's text without their reading it. The path is absolute. */
  readAsText(file: string): void {
    this.inputs.used(file);
    this.#effects.readAsText(file);
  }

  /** Makes a vm context fit to run the project's code. */
  enter(realm: Realm): void {
    Object.defineProperty(realm, SWITCHBOARD_GLOBAL, { value: this.#board, configurable: true });
    this.#clock?.shiftDates(realm);
    this.#watchChance(realm);
  }

  /** The worker cannot be put back as it was, and will be replaced after this trial. */
  spoil(): void {
    this.#spoiled = true;
  }

  /** Ends the trial with an error that would have ended the process. */
  abandon(error: unknown): void {
    this.#current?.journal.failed(error);
    this.#current?.abandon('finished');
  }

  /** Waits for a turn of the event loop, whatever a test has done to the timers. */
  readonly nextTurn = nextTurn;

  /** Called once the runner has loaded: the process is now as every trial should find it. */
  settle(): void {
    this.#watchChance(globalThis);
    this.#effects.watchEvaluation();
    if (this.warm) this.surroundings.settle();
  }

  /** For a runner that goes on to wait for the process to end. */
  testsAreOver(): void {
    this.#loopback?.release();
  }

  /** `lastWords` gets the observation instead if the trial ends the process. */
  async run(trial: Trial, adapter: Adapter, lastWords: (observation: Observation) => void): Promise<Observation> {
    if (trial.inquiry) this.#inquest ??= new (await import('./inquest/inquest.ts')).Inquest(this.#board, this.#effects);
    const started = realNow();
    const journal = new Journal(trial, this.#board);
    let end: Observation['end'] = 'finished';
    const observe = () => this.#observe(current, end, realNow() - started);
    const current: Current = {
      trial,
      journal,
      began: performance.now(),
      drains: [],
      hasGuests: false,
      abandon: (how) => {
        end = how;
        lastWords({ ...observe(), spoiled: true });
        // A large message may still be on its way, and nothing more of the project's may run meanwhile.
        this.#clock?.reset();
        this.#current = undefined;
        channel?.ref();
      },
    };
    this.#current = current;
    this.#board.begin(trial);
    this.#effects.begin(trial);
    this.inputs.begin(trial.unit);
    channel?.unref();
    this.#resources = getActiveResourcesInfo().length;

    const events = this.#events(current, () => (end = 'unbuildable'));
    const testimony = trial.inquiry && (await this.#inquest!.conduct(trial, trial.inquiry, adapter, events));
    if (!testimony) await adapter.run(trial.unit, events);
    // Rejections that nobody handles are announced only after this turn.
    await nextTurn();
    if (this.#current !== current) return new Promise(() => {});
    const observation: Observation = { ...observe(), testimony };
    this.#current = undefined;
    if (!this.warm || !(await this.#cleanUp())) observation.spoiled = true;
    channel?.ref();
    return observation;
  }

  #events(current: Current, onUnbuildable: () => void): TrialEvents {
    const { trial, journal } = current;
    return {
      recording: trial.record === true,
      get settled() {
        return journal.settled;
      },
      selects: (position) => journal.selects(position),
      testStarted: (position) => journal.testStarted(position),
      testEnded: (position) => journal.testEnded(position),
      testFound: (test) => journal.testFound(test),
      failed: (error, position, kind) => journal.failed(error, position, kind),
      unbuildable(message) {
        journal.failed(message);
        onUnbuildable();
      },
      imported: (specifier) => this.#imported(specifier),
      drained: () => new Promise((resolve) => current.drains.push(resolve)),
    };
  }

  #imported(specifier: string): void {
    if (!isBuiltin(specifier)) {
      if (!RUNNER_PACKAGE.test(specifier)) this.#effects.seen.add('dependency');
    } else if (specifier.endsWith('crypto')) this.#effects.seen.add('chance');
    if (this.warm && /^(node:)?(fs|fs\/promises|os|path|child_process|crypto|https?|dns|util)$/.test(specifier)) {
      this.surroundings.guard(getBuiltinModule(specifier)!);
    }
  }

  #observe({ trial, journal, began }: Current, end: Observation['end'], milliseconds: number): Observation {
    const board = this.#board;
    const { seen, written, reads, usesAnyFile } = this.#effects;
    if (usesAnyFile) {
      seen.add('files');
      this.inputs.usedAnything();
    }
    journal.hearGuests();
    return {
      end: board.runaway ? 'runaway' : journal.isStuck ? 'stuck' : end,
      failures: journal.failures,
      ran: journal.ran,
      hit: journal.hitBeforeFailure ?? board.hits > 0,
      milliseconds,
      effort: { ...board.effort, milliseconds: (this.#clock?.queue.now() ?? realNow()) - began },
      effects: [...seen],
      written: written.size > 0 && !usesAnyFile ? [...written] : undefined,
      inputs: this.inputs.take(trial.record === true || !this.warm),
      readsOutside: this.#effects.readsOutside || undefined,
      traces: trial.trace ? board.witness.traces() : undefined,
      recording: trial.record ? journal.recording(this.#lane.root, reads ?? []) : undefined,
    };
  }

  /** False if the worker is not as it was. */
  async #cleanUp(): Promise<boolean> {
    this.#board.begin({});
    const restored = this.surroundings.restore();
    this.#loopback?.close();
    this.#effects.closeLeftovers();
    await this.#effects.threads.end(getActiveResourcesInfo().includes('MessagePort'));
    // Closing takes a turn or two, and so may a write that was under way.
    const busy = () => getActiveResourcesInfo().length > this.#resources;
    for (const deadline = realNow() + 20; busy() && realNow() < deadline;) await nextTurn();
    this.#clock?.reset();
    if (++this.#trials % 32 === 0) {
      const used = getHeapStatistics().used_heap_size;
      this.#heapLimit = Math.min(this.#heapLimit, used + HEAP_GROWTH);
      if (used > this.#heapLimit) return false;
    }
    return restored && !busy() && !this.#spoiled;
  }

  #admitGuests(): void {
    const current = this.#current;
    if (!current || current.hasGuests) return;
    current.hasGuests = true;
    inviteGuests(this.#lane, current.trial);
    current.journal.hearGuests = guestListener(this.#lane.folder, this.#board);
  }

  /** The runner has already taken its own references, so only the project's calls come through these. */
  #watchChance({ Math: math, Date: date }: Realm): void {
    const [random, now] = [math.random, date.now];
    math.random = () => (this.#effects.seen.add('chance'), random());
    date.now = () => (this.#effects.seen.add('chance'), now());
  }

  #interceptEndings(): void {
    process.emit = ((event: string, ...values: unknown[]) => {
      const current = this.#current;
      if (event === 'beforeExit') return (current && this.#idle(current), true);
      if (event !== 'uncaughtException') return this.emit(event, ...values);
      if (!current) return (this.#spoiled = true);
      try {
        if (this.emit(event, ...values)) return true;
      } catch {
        // Mocha throws an error again if it comes after the last test.
      }
      this.abandon(values[0]);
      return true;
    }) as typeof process.emit;

    process.exit = (code = process.exitCode) => {
      const current = this.#current;
      if (!current) return realExit(code);
      process.exitCode = code ?? 0;
      this.emit('exit', process.exitCode);
      if (Number(process.exitCode) !== 0)
        current.journal.failed(new Error(`The process exits with code ${process.exitCode}.`));
      current.abandon('finished');
      // Nothing after an exit may run, and the controller ends this process once it has read the observation.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5000);
      return realExit(code);
    };
  }

  /** The event loop has nothing left but, in a warm worker, timers. */
  #idle(current: Current): void {
    const { drains, journal, trial, began, hasGuests } = current;
    const queue = this.#clock?.queue;
    if (this.#loopback?.resumes()) return;
    const isHeld = queue?.holds || this.#loopback?.holds;
    const overdue = queue !== undefined && queue.nextDue - began > (trial.patience ?? Infinity);
    if (drains.length > 0 && (!isHeld || (overdue && journal.settled))) {
      realImmediate(() => drains.splice(0).forEach((resolve) => resolve()));
    } else if (!queue) channel?.ref();
    else if (overdue) this.#unstick(current);
    // A process or thread that does not hold the loop may still be at work, in real time.
    else if (hasGuests) queue.waitForNext();
    else queue.skipToNext();
  }

  /** Takes away all that a run which would never end can be waiting for. If it then ends, the worker is saved. */
  #unstick({ journal, abandon }: Current): void {
    if (journal.isStuck) return abandon('stuck');
    journal.gotStuck();
    this.#clock!.queue.reset();
    this.#loopback!.close();
    this.#effects.closeLeftovers();
    // Without another turn, the loop would not fall idle again.
    realImmediate(() => {});
  }
}
