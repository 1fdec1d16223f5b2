import type { Copy } from '../host/scratch.ts';
import { applyPatch, type Patch, type Source } from '../model/mutant.ts';
import type { Verdict } from '../model/result.ts';
import type { Session } from '../model/runner.ts';
import type { Trial } from '../model/trial.ts';
import { type Lab, Overtime } from './lab.ts';
import { type Conditions, type Result, Station } from './station.ts';
import { distrust, type Suite } from './suite.ts';
import { complaintOf, passed, sameFailure, verdictOf } from './verdict.ts';

export interface Change extends Patch {
  /** The text of the file that the patch applies to. */
  original: string;
}

export type RunPlain = (suite: Suite, trial: Omit<Trial, 'unit'>, conditions?: Conditions) => Promise<Result>;

const KILLS_PER_CONTROL = 4;

/** The build, the configuration or the global set-up failed. */
export class Unready extends Error {
  readonly verdict: Verdict;

  constructor(status: Verdict['status'], reason: string) {
    super(reason);
    this.verdict = { status, reason };
  }
}

/** Runs tests on the sources as the user has them, with at most one change really written in. */
export class PatchBench {
  readonly #lab: Lab;
  readonly #kills = new Map<Suite, number>();
  #copy: Copy | undefined;

  constructor(lab: Lab) {
    this.#lab = lab;
  }

  /** `traced` are test files that report to the witness, to be written in place of the user's. */
  async with<Result>(
    change: Change | undefined,
    work: (run: RunPlain) => Promise<Result>,
    traced: Source[] = [],
  ): Promise<Result> {
    const lab = this.#lab;
    const copy = (this.#copy ??= lab.freshCopy());
    const sessions = new Map<number, Session>();
    // The build and the global set-up may have written what the tests need, so the lane is repaired only afterwards.
    const station = new Station(lab, { ...copy, repair: () => false }, (runner) => sessions.get(runner)!);
    const written = change ? [lab.write(copy, change.file, applyPatch(change.original, change))] : [];
    const inTime = <Value>(step: () => Promise<Value>) => lab.within(change ? lab.startLimit : Infinity, copy, step);
    const open = async (runner: number) => {
      sessions.set(runner, await lab.open(runner, copy, traced.length > 0, change?.file));
      written.push(...traced.map(({ file, text }) => lab.write(copy, file, text)));
      if (traced.length > 0) await sessions.get(runner)!.compile?.(new Set());
      await sessions.get(runner)!.prepare?.();
    };
    try {
      const complaint = await inTime(() => lab.build(copy));
      if (complaint !== undefined) throw new Unready('CompileError', complaint);
      return await work(async (suite, trial, conditions) => {
        if (!sessions.has(suite.runner)) {
          await inTime(() =>
            open(suite.runner).catch((error: Error) => {
              throw change && !lab.signal.aborted ? new Unready('Killed', error.message) : error;
            }),
          );
        }
        return station.run(suite, trial, conditions);
      });
    } catch (error) {
      throw error instanceof Overtime
        ? new Unready('Timeout', 'The build or the set-up of the tests never ended.')
        : error;
    } finally {
      await station.retire();
      await lab.close([...sessions.values()]);
      if (!lab.signal.aborted) for (const paths of [undefined, written]) copy.repair(paths);
    }
  }

  /** Nothing if every suite passes. */
  async judge(change: Change, suites: Suite[]): Promise<Verdict | undefined> {
    let first = await this.#firstFailure(change, suites, {});
    // The clock depends on the machine, so a start that never ended gets a second chance.
    if (!first?.suite && first?.verdict?.status === 'Timeout') first = await this.#firstFailure(change, suites, {});
    if (!first) return undefined;
    const { suite, result } = first;
    if (!suite || !result) return first.verdict;
    const isCertain =
      result.end === 'unbuildable' ||
      (result.end === 'finished' && suite.effects.size === 0 && suite.sensitive.size === 0);
    if (isCertain) return first.verdict;

    const others = suites.slice(suites.indexOf(suite) + 1);
    const again = await this.#firstFailure(change, [suite], { cold: true, alone: true });
    const repeats = again?.result !== undefined && sameFailure(result, again.result);
    if (repeats && !this.#isControlDue(suite)) return again.verdict;
    const control = await this.with(undefined, (run) => run(suite, trialOf(suite), { cold: true, alone: true }));
    if (passed(control)) return again?.verdict ?? this.judge(change, others);
    distrust(suite, control.failures[0]?.test, 'flaky', complaintOf(control));
    return this.judge(change, [suite, ...others]);
  }

  /** A suite that reaches outside its lane may have begun to fail for reasons of its own, so now and then it must pass. */
  #isControlDue(suite: Suite): boolean {
    const kills = this.#kills.get(suite) ?? 0;
    this.#kills.set(suite, kills + 1);
    return kills % KILLS_PER_CONTROL === 0;
  }

  async #firstFailure(change: Change, suites: Suite[], conditions: Conditions) {
    const usable = suites.filter((suite) => hasEvidence(suite));
    if (usable.length === 0) return undefined;
    try {
      return await this.with(change, async (run) => {
        for (const suite of usable) {
          const result = await run(
            suite,
            trialOf(suite),
            suite.sensitive.size > 0 ? { ...conditions, cold: true } : conditions,
          );
          if (!passed(result)) return { suite, result, verdict: verdictOf(result, suite) };
        }
        return undefined;
      });
    } catch (error) {
      if (!(error instanceof Unready)) throw error;
      this.#lab.scratch.requireRoom();
      return { suite: undefined, result: undefined, verdict: error.verdict };
    }
  }
}

/** Whether a failure of the suite could be held against a mutant. */
export function hasEvidence({ broken, tests, unreliable }: Suite): boolean {
  return broken === undefined && (tests.size === 0 || tests.size > unreliable.size);
}

function trialOf({ unreliable, usual }: Suite): Omit<Trial, 'unit'> {
  return { excused: [...unreliable], usual };
}
