import path from 'node:path';
import { withoutFolder } from '../host/paths.ts';
import type { Copy } from '../host/scratch.ts';
import type { Session, Worker } from '../model/runner.ts';
import type { Observation, Trial } from '../model/trial.ts';
import type { Lab } from './lab.ts';
import { mayWait, noteInputs, type Suite } from './suite.ts';
import { passed } from './verdict.ts';

export interface Conditions {
  /** In a process of its own. */
  cold?: boolean;
  /** While no other trial is using anything outside its lane. */
  alone?: boolean;
  /** Running out of time will be taken as no evidence, so the trial may be given little. */
  hasty?: boolean;
}

export interface Result extends Observation {
  /** The worker that ran it. A later control vouches for the trial only if it runs in the same one. */
  worker: object;
  /** The worker had run nothing before, so nothing can have polluted it. */
  pristine: boolean;
}

/** Each runner and environment needs a worker of its own, and each holds its dependencies in memory. */
const MOST_WORKERS = 3;
const BASELINE_LIMIT = 20 * 60_000;

/** The clock is only a backstop. A warm worker gets little time, since a cold one will give the second opinion. */
function limitFor(suite: Suite, trial: Omit<Trial, 'unit'>, hasty: boolean): number {
  if (!trial.usual) return BASELINE_LIMIT;
  return hasty ? 4000 + 5 * suite.milliseconds : 12_000 + 5 * Math.max(suite.milliseconds, suite.usual.milliseconds);
}

/** A lane and the workers in it. It runs one trial at a time, and leaves the lane as it found it. */
export class Station {
  readonly #lab: Lab;
  readonly #copy: Copy;
  readonly #sessionOf: (runner: number) => Session;
  /** The most recently used comes last. */
  readonly #warm = new Map<string, { worker: Worker; suites: Set<Suite> }>();

  constructor(lab: Lab, copy: Copy, sessionOf: (runner: number) => Session) {
    this.#lab = lab;
    this.#copy = copy;
    this.#sessionOf = sessionOf;
  }

  run(suite: Suite, trial: Omit<Trial, 'unit'>, conditions: Conditions = {}): Promise<Result> {
    const { effects } = suite;
    const cold = conditions.cold ?? suite.depth !== 'reload';
    const isAlone = conditions.alone || effects.has('shared') || (cold && effects.has('port'));
    const work = () => this.#run(suite, { ...trial, movesPorts: !cold && !isAlone }, cold, conditions.hasty);
    const { outside } = this.#lab;
    if (isAlone) return outside.alone(work);
    return effects.has('process') || effects.has('port') || !trial.usual ? outside.together(work) : work();
  }

  /** The worker that would run the suite's next warm trial, if it has started. */
  workerFor(suite: Suite): object | undefined {
    return this.#warm.get(keyOf(suite))?.worker;
  }

  /** Ends the suite's warm worker, or all of them. */
  async retire(suite?: Suite): Promise<void> {
    await Promise.all((suite ? [keyOf(suite)] : [...this.#warm.keys()]).map((key) => this.#retire(key)));
  }

  async #retire(key: string): Promise<void> {
    const { worker } = this.#warm.get(key) ?? {};
    this.#warm.delete(key);
    await worker?.stop();
  }

  async #run(suite: Suite, trial: Omit<Trial, 'unit'>, cold: boolean, inHaste = false): Promise<Result> {
    this.#lab.signal.throwIfAborted();
    const key = keyOf(suite);
    const { worker, suites } = (cold ? undefined : this.#warm.get(key)) ?? {
      worker: this.#sessionOf(suite.runner).startWorker({ lane: this.#copy, group: suite.unit.group, warm: !cold }),
      suites: new Set<Suite>(),
    };
    if (!cold) {
      this.#warm.delete(key);
      this.#warm.set(key, { worker, suites });
      if (this.#warm.size > MOST_WORKERS) await this.#retire(this.#warm.keys().next().value!);
    }
    const pristine = suites.size === 0;
    const hasty = suites.has(suite) && (inHaste || !mayWait([...suite.effects]));
    suites.add(suite);

    const patience = trial.usual ? 6000 + 4 * this.#lab.plainMilliseconds : BASELINE_LIMIT;
    const observation = await worker.run({ ...trial, unit: suite.unit.id, patience }, limitFor(suite, trial, hasty));
    this.#lab.signal.throwIfAborted();
    noteInputs(suite, observation);
    // The user has never seen the copy, and two lanes must word one failure alike.
    const inCopy = path.resolve(this.#copy.root, this.#lab.inCopy(''));
    for (const failure of observation.failures) failure.message = withoutFolder(failure.message, inCopy);
    if (cold) await worker.stop();
    else if (observation.spoiled) await this.#retire(key);
    if (observation.inputs === 'all') this.#lab.ranPrograms = true;
    await this.#repair(observation);
    if (!passed(observation)) this.#lab.scratch.requireRoom();
    return Object.assign(observation, { worker, pristine: pristine || observation.fresh === true });
  }

  async #repair({ effects, written }: Observation): Promise<void> {
    const isUnwatched = effects.includes('process') || (effects.includes('files') && !written);
    const repair = () => {
      const lostFolder = isUnwatched && this.#copy.repair();
      return (written !== undefined && this.#copy.repair(written)) || lostFolder;
    };
    try {
      if (repair()) await this.retire();
    } catch {
      // A process is still writing there, or on Windows has a file open.
      await this.retire();
      repair();
    }
  }
}

const keyOf = ({ runner, unit }: Suite) => `${runner} ${unit.group}`;
