import { types } from 'node:util';
import type { Switch } from '../../model/mutant.ts';
import type { Realm } from '../clock.ts';
import type { SwitchboardApi } from '../switchboard-api.ts';
import { revived, type Data } from './data.ts';
import { digestCall, mix, type Ending } from './digest.ts';

const { apply, construct, getPrototypeOf } = Reflect;

/** For one call. They are counts, so that the same calls are given up on every machine. */
const BUDGET = { steps: 50_000, turns: 3000, microtasks: 200 };
/** In steps. */
const WORK = { ofCall: 40, ofPart: 8, ofError: 400 };
const STOP = new Error('redcheck stopped a call that it had made itself.');
/** What the engine throws when code is given a value that it was never meant for. */
const CRASH =
  /^Cannot (?:read|set|use|convert|destructure|create|assign)|is not (?:a function|iterable|defined|a constructor)|call stack|^Invalid (?:array|string) length|called on|argument must be of type/;

/** A function to call, and the mutant to have on meanwhile. */
export interface Version {
  target: Function;
  constructs: boolean;
  on?: Switch | undefined;
}

export interface Outcome {
  digest: number;
  threw: boolean;
  /** It threw, and not on purpose. */
  crashed: boolean;
  /** It reached one of the sites of interest. */
  hit: boolean;
  /** The same for calls that reach the same set of sites. */
  route: number;
}

const realms = new WeakMap<object, Realm>();

function realmOf(target: Function): Realm {
  let root: object = target;
  for (let above = getPrototypeOf(root); above; above = getPrototypeOf(root)) root = above;
  if (!realms.has(root)) realms.set(root, root.constructor.constructor('return this')());
  return realms.get(root)!;
}

/** Nothing if the promise waits for more than other promises. */
async function settled(promise: Promise<unknown>): Promise<Ending | undefined> {
  let ending: Ending | undefined;
  promise.then(
    (value) => (ending = { threw: false, value }),
    (value) => (ending = { threw: true, value }),
  );
  for (let turn = 0; !ending && turn < BUDGET.microtasks; turn++) await Promise.resolve();
  return ending;
}

/** Calls the mutated code on behalf of no test. It stands in for the switchboard, and stops a call before it acts. */
export class Rerun {
  /** Sites reached, functions called and data handled, over all calls. */
  work = 0;
  /** They are made once for a worker, so that the mutated code stays optimised for them. */
  readonly hooks: Pick<SwitchboardApi, 'at' | 'v' | 'step' | 'spin' | 'turns'>;
  readonly #board: SwitchboardApi;
  #sought: number[] = [];
  #barred: ReadonlySet<number> = new Set();
  /** The call in which each site was last reached. */
  #rounds = new Uint32Array(1024);
  #round = 0;
  #site = -1;
  #limit = -1;
  #stopped = false;
  #hit = false;
  #route = 0;

  constructor(board: SwitchboardApi) {
    this.#board = board;
    const at = (site: number) => {
      this.work += 1;
      if (this.#rounds[site] !== this.#round) this.#reached(site);
      return site === this.#site;
    };
    this.hooks = {
      at,
      v: (site, value, change) => (at(site) ? change(value, board.m - site) : value),
      step: () => void (++this.work > this.#limit && this.stop()),
      spin: () => this.stop(),
      turns: BUDGET.turns,
    };
  }

  /** `barred` are the sites of outlets. */
  aim(sought: number[], barred: ReadonlySet<number>): void {
    this.#sought = sought;
    this.#barred = barred;
  }

  #reached(site: number): void {
    if (this.#barred.has(site)) this.stop();
    if (site >= this.#rounds.length)
      this.#rounds = Uint32Array.from({ length: 2 * site }, (_, at) => this.#rounds[at] ?? 0);
    this.#rounds[site] = this.#round;
    this.#route = (this.#route + mix(1, site)) | 0;
    this.#hit ||= this.#sought.includes(site);
  }

  /** The call under way gives no outcome. */
  discard(): void {
    this.#stopped = true;
  }

  /** Every later step of the call throws too, so that code which catches the error gets no further. */
  stop(): never {
    this.discard();
    this.#limit = -1;
    throw STOP;
  }

  /** Nothing if the call was stopped, or did not end by itself. */
  async call({ target, constructs, on }: Version, data: Data[]): Promise<Outcome | undefined> {
    const realm = realmOf(target);
    const values = data.map((value) => revived(value, realm));
    this.#board.m = on?.number ?? -1;
    this.#site = on?.site ?? -1;
    this.#limit = this.work + BUDGET.steps;
    this.#stopped = this.#hit = false;
    this.#route = 0;
    this.#round += 1;
    let ending: Ending | undefined;
    try {
      ending = { threw: false, value: constructs ? construct(target, values) : apply(target, undefined, values) };
    } catch (error) {
      ending = { threw: true, value: error };
    }
    if (typeof ending.value === 'object' && types.isPromise(ending.value)) ending = await settled(ending.value);
    // Whatever the call has left to do later is stopped at its first step.
    this.#limit = -1;
    if (!ending || this.#stopped) return undefined;
    const { threw, value } = ending;
    const crashed = threw && types.isNativeError(value) && CRASH.test(value.message);
    const { digest, size } = digestCall(ending, values);
    this.work += WORK.ofPart * size + (threw ? WORK.ofError : WORK.ofCall);
    return { digest, threw, crashed, hit: this.#hit, route: this.#route };
  }
}
