import { ValueKind } from '../model/mutant.ts';
import type { Effort, Trial } from '../model/trial.ts';
import type { SwitchboardApi } from './switchboard-api.ts';
import { Witness } from './witness.ts';

export type SwitchSettings = Pick<Trial, 'switch' | 'record' | 'usual'>;

/**
 * How far a trial may go past the unit's usual effort. A loop is watched once it passes `watch`, and is endless if
 * it then takes `turns` more, or `cpu` milliseconds, without closing the gap between its bounds. A loop whose
 * condition shows no gap may well be on its way to an end, so it gets more, and most of all if the mutant is not
 * in it and can only have set it a longer way to go.
 */
const LOOP = {
  watch: (usual: number) => usual * 10 + 1000,
  stalled: { turns: 100_000, cpu: 300 },
  mutated: { turns: 5_000_000, cpu: 250 },
  opaque: { turns: 100_000_000, cpu: 750 },
};
const CALLS = { watch: (usual: number) => usual * 100 + 1_000_000, cpu: 3000, between: 50_000 };

const { cpuUsage } = process;
const { getPrototypeOf } = Object;
const { isArray } = Array;
const tagOf = Function.prototype.call.bind(Object.prototype.toString) as (value: unknown) => string;

function cpuMilliseconds(): number {
  const { user, system } = cpuUsage();
  return (user + system) / 1000;
}

function kindOf(value: unknown): number {
  if (value === null || value === undefined) return ValueKind.nullish;
  const type = typeof value;
  if (type === 'boolean' || type === 'number' || type === 'string' || type === 'bigint') return ValueKind[type];
  if (type !== 'object') return ValueKind.other;
  try {
    if (isArray(value)) return ValueKind.array;
    const prototype: unknown = getPrototypeOf(value);
    if (prototype === null || getPrototypeOf(prototype) === null) return ValueKind.record;
    const tag = tagOf(prototype);
    if (tag === '[object Promise]') return ValueKind.promise;
    return 'getTime' in (prototype as object) ? ValueKind.date : ValueKind.other;
  } catch {
    return ValueKind.other;
  }
}

interface LoopWatch {
  turn: number;
  gap: number;
  /** Turns since the gap was last smaller than ever, and the processor time when they began to be many. */
  idle: number;
  since: number;
  /** How often the mutant had been reached when the watch began. */
  hits: number;
}

/** Turns one mutant on, notes what is reached, and ends runs that would never end. */
export class Switchboard implements SwitchboardApi {
  readonly witness = new Witness();
  m = -1;
  turns = Infinity;
  calls = 0;
  hits = 0;
  runaway = false;
  /** Since the last `takeReach`, while recording. */
  reach = new Set<number>();
  kinds = new Map<number, number>();
  /** For a process that may be killed at any moment, and so cannot wait to report. */
  onNews?: (site: number | 'runaway', kinds: number) => void;

  #site = -1;
  #recording = false;
  #budgeted = false;
  #callLimit = Infinity;
  #callsSince = 0;
  #loops = new Map<number, LoopWatch>();
  /** The round in which each site was last reached, which is cheaper to ask than the set. */
  #rounds = new Uint32Array(1024);
  #round = 1;

  begin({ switch: on, record = false, usual }: SwitchSettings): void {
    this.m = on?.number ?? -1;
    this.#site = on?.site ?? -1;
    this.#recording = record;
    this.#budgeted = usual !== undefined;
    this.turns = usual ? LOOP.watch(usual.turns) : 64;
    this.#callLimit = usual ? CALLS.watch(usual.calls) : Infinity;
    this.calls = this.hits = this.#callsSince = 0;
    this.runaway = false;
    this.#loops.clear();
    this.kinds = new Map();
    this.takeReach();
  }

  get effort(): Omit<Effort, 'milliseconds'> {
    return { calls: this.calls, turns: this.#budgeted ? 0 : this.turns };
  }

  takeReach(): Set<number> {
    const { reach } = this;
    if (reach.size > 0) this.reach = new Set();
    this.#round += 1;
    return reach;
  }

  at(site: number): boolean {
    if (this.#recording && this.#rounds[site] !== this.#round) this.#reached(site);
    if (site !== this.#site) return false;
    if (++this.hits === 1) this.onNews?.(site, 0);
    return true;
  }

  v<Value>(site: number, value: Value, change: (value: Value, offset: number) => Value): Value {
    if (this.#recording) this.noteKinds(site, kindOf(value));
    return this.at(site) ? change(value, this.m - site) : value;
  }

  noteKinds(site: number, kinds: number): void {
    const known = this.kinds.get(site) ?? 0;
    if ((known | kinds) === known) return;
    this.kinds.set(site, known | kinds);
    this.onNews?.(site, kinds);
  }

  step(): void {
    if (++this.calls > this.#callLimit) this.#manyCalls();
  }

  spin(loop: number, turn: number, low?: unknown, high?: unknown): void {
    if (this.runaway) this.#stop();
    if (!this.#budgeted) return void (this.turns = turn * 2);
    let watch = this.#loops.get(loop);
    if (!watch || turn <= watch.turn)
      this.#loops.set(loop, (watch = { turn, gap: Infinity, idle: 0, since: 0, hits: this.hits }));
    watch.turn = turn;
    const measurable = (typeof low === 'number' || typeof low === 'bigint') && typeof high === typeof low;
    const gap = measurable ? Number(high) - Number(low) : NaN;
    if (gap >= 0 && gap < watch.gap) {
      watch.gap = gap;
      watch.idle = watch.since = this.#callsSince = 0;
    } else if (++watch.idle % 1024 === 0) {
      const unmeasured = this.hits > watch.hits ? LOOP.mutated : LOOP.opaque;
      const allowed = measurable && gap !== Infinity ? LOOP.stalled : unmeasured;
      const now = cpuMilliseconds();
      watch.since ||= now;
      if (watch.idle > allowed.turns || now - watch.since > allowed.cpu) this.#stop();
    }
  }

  #reached(site: number): void {
    if (site >= this.#rounds.length) {
      const larger = new Uint32Array(site * 2);
      larger.set(this.#rounds);
      this.#rounds = larger;
    }
    this.#rounds[site] = this.#round;
    this.reach.add(site);
    this.onNews?.(site, 0);
  }

  #manyCalls(): void {
    if (this.runaway) this.#stop();
    const now = cpuMilliseconds();
    this.#callsSince ||= now;
    if (now - this.#callsSince > CALLS.cpu) this.#stop();
    this.#callLimit += CALLS.between;
  }

  /** Every later call and turn throws too, so that code which catches the error still comes to an end. */
  #stop(): never {
    if (!this.runaway) this.onNews?.('runaway', 0);
    this.runaway = true;
    this.turns = this.#callLimit = -1;
    throw new Error('redcheck stopped a run that showed no sign of ending.');
  }
}
