import type { Inquiry, Testimony } from '../../model/cause.ts';
import type { Effect, Position, Trial } from '../../model/trial.ts';
import type { Adapter, TrialEvents } from '../adapter.ts';
import type { Effects } from '../effects.ts';
import type { SwitchboardApi } from '../switchboard-api.ts';
import { recall } from './recall.ts';
import { Recorder } from './recorder.ts';
import { Rerun } from './rerun.ts';
import { Subjects } from './subjects.ts';

/** Ways out of the process that `Effects` does not watch. Every `process.kill` ends in `_kill`. */
const EXITS = ['exit', 'abort', '_kill', 'chdir'];

/** `Effects` notes each effect before it happens, so a listener that throws prevents it. */
class Overheard extends Set<Effect> {
  listener: ((effect: Effect) => void) | undefined;

  override add(effect: Effect): this {
    this.listener?.(effect);
    return super.add(effect);
  }
}

/** Gives an object other members for as long as `work` takes. */
async function withMembers<Result>(object: object, members: object, work: () => Promise<Result>): Promise<Result> {
  const before = Object.keys(members).map((key) => [key, Reflect.get(object, key)]);
  Object.assign(object, members);
  try {
    return await work();
  } finally {
    Object.assign(object, Object.fromEntries(before));
  }
}

/**
 * Runs the trials that ask why a mutant survived. It keeps modules of earlier trials alive and calls into them, so a
 * worker that has used it must judge no more mutants.
 */
export class Inquest {
  readonly #board: SwitchboardApi;
  readonly #effects: Effects;
  readonly #rerun: Rerun;
  /** By unit. */
  readonly #references = new Map<string, Recorder>();

  constructor(board: SwitchboardApi, effects: Effects) {
    this.#board = board;
    this.#effects = effects;
    this.#rerun = new Rerun(board);
  }

  conduct(trial: Trial, inquiry: Inquiry, adapter: Adapter, events: TrialEvents): Promise<Testimony> {
    const seen = (this.#effects.seen = new Overheard());
    this.#effects.onWrite = () => seen.listener?.('files');
    const run = (own: TrialEvents) => adapter.run(trial.unit, own);
    return inquiry.kind === 'watch'
      ? this.#watch(trial, inquiry, seen, (recorder) => run(tellingAlso(recorder, events)))
      : this.#recall(trial, inquiry, seen, () => run(events));
  }

  async #watch(
    trial: Trial,
    { outlets, keep }: Inquiry & { kind: 'watch' },
    seen: Overheard,
    run: (recorder: Recorder) => Promise<void>,
  ): Promise<Testimony> {
    const board = this.#board;
    const recorder = new Recorder(outlets, keep);
    const at = board.at.bind(board);
    const hooks: Partial<SwitchboardApi> = {
      tap: recorder.subjects,
      at: (site) => (recorder.reached(site), at(site)),
      v(site, value, change) {
        const passed = at(site) ? change(value, board.m - site) : value;
        recorder.reached(site, passed);
        return passed;
      },
    };
    seen.listener = (effect) => effect !== 'dependency' && recorder.acted();
    await withMembers(board, hooks, () => run(recorder));
    if (keep) this.#references.set(trial.unit, recorder);
    return recorder.testimony();
  }

  async #recall(
    trial: Trial,
    inquiry: Inquiry & { kind: 'recall' },
    seen: Overheard,
    load: () => Promise<void>,
  ): Promise<Testimony> {
    const reference = this.#references.get(trial.unit);
    if (!reference) return {};
    const mutated = inquiry.reload ? new Subjects() : undefined;
    if (mutated) await withMembers(this.#board, { tap: mutated }, load);

    const barred = [...reference.outlets.values()].filter((outlet) => !outlet.contained && reference.leadsOut(outlet));
    const rerun = this.#rerun;
    rerun.aim(inquiry.sites, new Set(barred.map(({ site }) => site)));
    // This holds to the end of the trial, for whatever a call has put off.
    seen.listener = (effect) => (effect === 'chance' ? rerun.discard() : effect !== 'dependency' && rerun.stop());
    const exits = Object.fromEntries(EXITS.map((name) => [name, () => rerun.stop()]));
    const work = () => recall({ inquiry, on: trial.switch!, rerun, reference, mutated });
    // Many varied inputs are rejected, and the stack is the dearest part of an error.
    const briefly = () => withMembers(Error, { stackTraceLimit: 0 }, work);
    return withMembers(process, exits, () => withMembers(this.#board, rerun.hooks, briefly));
  }
}

function tellingAlso(recorder: Recorder, events: TrialEvents): TrialEvents {
  return Object.assign(Object.create(events), {
    testStarted: (position: Position) => (recorder.testStarted(position), events.testStarted(position)),
    testEnded: (position: Position) => (recorder.testEnded(position), events.testEnded(position)),
  });
}
