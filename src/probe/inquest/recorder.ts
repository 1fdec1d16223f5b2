import { types } from 'node:util';
import { ANY_SITE, type Outlet, type Sighting, type Testimony } from '../../model/cause.ts';
import type { Position } from '../../model/trial.ts';
import { captured, isPrimitive, type Data } from './data.ts';
import { digestCall, Digester, mix, type Ending } from './digest.ts';
import { BRIEFLY, showCall } from './show.ts';
import { lastName, Subjects, type Invocation, type Subject } from './subjects.ts';

const MOST = { callsOfTest: 200, innerCallsOfFunction: 60, shownOfSite: 100 };
const ROOM_OF_VALUE = 100;
const { then } = Promise.prototype;

/** A call that reached one of the kept sites. */
export interface Call {
  subject: Subject;
  constructs: boolean;
  /** Its arguments as they were before it, if they are plain data and it needs nothing else. */
  data: Data[] | undefined;
  /** It came from outside the mutated code. */
  entry: boolean;
  test: Position | undefined;
  /** The kept sites that it reached, each with the fewest calls that were under way at the time. */
  sites: Map<number, number>;
  /** It acted on something outside itself, or depended on chance. */
  acted: boolean;
  /** Of an entry that has ended. */
  outcome?: ReturnType<typeof digestCall>;
  text?: string;
}

interface OpenFootprint {
  results: number[];
  effects: Map<number, number>;
}

export const calleeOf = ({ subject, constructs }: Pick<Call, 'subject' | 'constructs'>) =>
  constructs ? `new ${subject.name}` : subject.name;

/** Watches one trial: the calls from outside into the mutated code, how they end, and what they do on the way. */
export class Recorder {
  readonly subjects = new Subjects((invocation, proceed) => this.#observe(invocation, proceed));
  readonly calls: Call[] = [];
  readonly outlets: Map<number, Outlet>;
  /** Kept sites that were reached by calls past the most that are remembered of one test. */
  readonly surplus = new Set<number>();
  readonly #kept: Set<number>;
  /** Kept sites that were reached outside any call that is remembered. */
  readonly #strays = new Set<number>();
  readonly #footprints = new Map<Position | undefined, OpenFootprint>();
  readonly #methodsCalled = new Set<string>();
  readonly #innerCalls = new Map<Subject, number>();
  readonly #stack: Call[] = [];
  /** Entries whose promises are not yet settled. Whatever runs meanwhile may be their work. */
  readonly #pending = new Set<Call>();
  readonly #running: Position[] = [];
  #depth = 0;
  #isSurplus = false;
  /** How many of the calls under way were given nothing through which they could act. */
  #sealed = 0;

  constructor(outlets: Outlet[], keep: number[] = []) {
    this.outlets = new Map(outlets.map((outlet) => [outlet.site, outlet]));
    this.#kept = new Set(keep);
  }

  testStarted(position: Position): void {
    if (this.#running.length === 0) this.#pending.clear();
    this.#isSurplus = false;
    this.#running.push(position);
  }

  testEnded(position: Position): void {
    const index = this.#running.lastIndexOf(position);
    if (index >= 0) this.#running.splice(index, 1);
  }

  reached(site: number, value?: unknown): void {
    if (this.#kept.has(site)) {
      const open = this.#open();
      if (!open[0]?.entry) (this.#isSurplus ? this.surplus : this.#strays).add(site);
      for (const call of open) call.sites.set(site, Math.min(this.#depth, call.sites.get(site) ?? Infinity));
    }
    const outlet = this.outlets.get(site);
    if (!outlet || this.#isSurplus || (outlet.contained && (this.#sealed > 0 || this.#open()[0]?.data))) return;
    if (this.leadsOut(outlet)) this.acted();
    const { effects } = this.#footprint();
    effects.set(site, mix(effects.get(site) ?? 0, new Digester(ROOM_OF_VALUE).of(value)));
  }

  acted(): void {
    for (const call of this.#open()) call.acted = true;
  }

  leadsOut({ callee }: Outlet): boolean {
    return callee === undefined || !(this.subjects.names.has(callee) || this.#methodsCalled.has(callee));
  }

  /** Ends the watch. */
  testimony(): Testimony {
    this.subjects.stopWatching();
    return {
      footprints: [...this.#footprints].map(([test, { results, effects }]) => ({
        test,
        results,
        effects: [...effects],
      })),
      sightings: [...this.#kept].map((site) => this.#sighting(site)),
      inward: [...this.outlets.values()].filter((outlet) => !this.leadsOut(outlet)).map(({ site }) => site),
    };
  }

  #sighting(site: number): Sighting {
    const calls = this.calls.filter(({ sites }) => sites.has(site));
    const entries = calls.filter(({ entry }) => entry);
    const texts = entries.slice(0, MOST.shownOfSite).map((call) => {
      return (call.text ??= showCall(calleeOf(call), call.data ?? [], BRIEFLY));
    });
    const distances = calls.filter(isSearchable).map(({ sites }) => sites.get(site)!);
    return {
      site,
      calls: [...new Set(texts)],
      recallable:
        !this.#strays.has(site) && entries.every(({ data, acted, outcome }) => data && !acted && outcome?.whole),
      distance: distances.length > 0 ? distances.reduce((least, each) => Math.min(least, each)) : undefined,
    };
  }

  #open(): Call[] {
    return this.#stack[0]?.entry || this.#pending.size === 0 ? this.#stack : [...this.#pending, ...this.#stack];
  }

  #footprint(): OpenFootprint {
    const test = this.#running.at(-1);
    if (!this.#footprints.has(test)) this.#footprints.set(test, { results: [], effects: new Map() });
    return this.#footprints.get(test)!;
  }

  #observe(invocation: Invocation, proceed: () => unknown): unknown {
    const { subject } = invocation;
    if (!subject.standalone) this.#methodsCalled.add(lastName(subject.name));
    // No test can call a private function: it is the rest of a call that was waiting, or part of loading.
    const isPrivate = subject.standalone && !subject.exported && (this.#pending.size > 0 || this.#running.length === 0);
    if (this.#depth === 0) this.#isSurplus = this.#footprint().results.length >= MOST.callsOfTest;
    if (this.#isSurplus) return proceed();
    const entry = this.#depth === 0 && !isPrivate;
    const call = entry || this.#wantsInner(subject) ? this.#begin(invocation, entry) : undefined;
    const end = call?.entry ? this.#ender(call, invocation) : undefined;
    const sealed = Number(subject.standalone && (call?.data !== undefined || invocation.values.every(isPrimitive)));
    this.#depth += 1;
    this.#sealed += sealed;
    try {
      const value = proceed();
      if (!end) return value;
      if (!types.isPromise(value)) {
        end({ threw: false, value });
        return this.subjects.handedOut(value, subject.name);
      }
      this.#pending.add(call!);
      const settle = (threw: boolean) => (result: unknown) => end({ threw, value: result });
      void then.call(value, settle(false), settle(true));
      return value;
    } catch (error) {
      end?.({ threw: true, value: error });
      throw error;
    } finally {
      this.#depth -= 1;
      this.#sealed -= sealed;
      if (call) this.#stack.pop();
      if (call && !entry && call.data && call.sites.size > 0) this.#remember(call);
    }
  }

  #wantsInner(subject: Subject): boolean {
    if (this.#kept.size === 0 || !subject.exported || !subject.standalone) return false;
    return (this.#innerCalls.get(subject) ?? 0) < MOST.innerCallsOfFunction;
  }

  #remember(call: Call): void {
    this.calls.push(call);
    this.#innerCalls.set(call.subject, (this.#innerCalls.get(call.subject) ?? 0) + 1);
  }

  #begin({ subject, values, constructs }: Invocation, entry: boolean): Call {
    const data = subject.standalone ? captured(values) : undefined;
    const sites = new Map(entry && this.#kept.has(ANY_SITE) ? [[ANY_SITE, 1]] : []);
    const call = { subject, constructs, data, entry, test: this.#running.at(-1), sites, acted: false };
    // Finding that arguments are not data costs as much as copying them.
    if (!entry && !data) this.#innerCalls.set(subject, (this.#innerCalls.get(subject) ?? 0) + 1);
    this.#stack.push(call);
    return call;
  }

  #ender(call: Call, { subject, receiver, values }: Invocation): (ending: Ending) => void {
    const { results } = this.#footprint();
    const index = results.push(0) - 1;
    if (this.#kept.size > 0) this.calls.push(call);
    return (ending) => {
      this.#pending.delete(call);
      call.outcome = digestCall(ending, subject.standalone ? values : [receiver, ...values]);
      results[index] = call.outcome.digest;
      if (!call.data && call.sites.size > 0) call.text = showCall(calleeOf(call), values, BRIEFLY);
    };
  }
}

/** Whether a test could make the call too, and nothing was seen that speaks against making it again. */
export function isSearchable({ subject, data, acted }: Call): boolean {
  return subject.exported && data !== undefined && !acted;
}
