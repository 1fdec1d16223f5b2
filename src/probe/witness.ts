import { types } from 'node:util';
import type { Nudge, Sighting, Sketch, Trace } from '../model/trace.ts';
import type { Position, Trial } from '../model/trial.ts';
import { describeFailure } from './failures.ts';
import { nearMiss, withAdded } from './near-miss.ts';
import { sketch } from './sketch.ts';

/** An assertion in a loop is remembered this many times, and after that only if it fails. */
const TURNS_KEPT = 12;

// A test may take these away for a while.
const { Map, Set } = globalThis;
const sourceOf = Function.prototype.call.bind(Function.prototype.toString) as (value: unknown) => string;

function nudged(value: unknown, { adding, direction }: Nudge): unknown {
  return adding === undefined ? nearMiss(value, direction, true) : withAdded(value, adding);
}

/** The notes on one test. */
class Notes {
  readonly sightings: Sighting[] = [];
  readonly faked = new Set<string>();
  overlapped?: boolean;
  caught: Trace['caught'];
  readonly #nudge: Nudge | undefined;
  readonly #latest = new Map<number, Sighting>();
  /** Operands that were evaluated ahead of their assertion, in a declaration. */
  readonly #early = new Map<number, (Sketch | null)[]>();

  constructor(nudge: Nudge | undefined) {
    this.#nudge = nudge;
  }

  begin(assertion: number): Sighting {
    const turn = (this.#latest.get(assertion)?.turn ?? -1) + 1;
    const sighting: Sighting = { assertion, turn, values: this.#early.get(assertion) ?? [], state: 'open' };
    this.#early.delete(assertion);
    this.#latest.set(assertion, sighting);
    const last = this.sightings.at(-1);
    if (last && last.turn >= TURNS_KEPT && last.state !== 'open') this.sightings.pop();
    this.sightings.push(sighting);
    return sighting;
  }

  see(assertion: number, operand: number, value: unknown, isEarly: boolean): unknown {
    const latest = this.#latest.get(assertion);
    const turn = (latest?.turn ?? -1) + (isEarly ? 1 : 0);
    const nudge = this.#nudge;
    const isNudged = nudge?.assertion === assertion && nudge.turn === turn && nudge.operand === operand;
    const seen = isNudged ? nudged(value, nudge) : value;
    if (isEarly && !this.#early.has(assertion)) this.#early.set(assertion, []);
    const values = isEarly ? this.#early.get(assertion) : latest?.values;
    if (values) values[operand] = sketch(seen);
    return seen;
  }

  raise(assertion: number): void {
    const last = this.sightings.at(-1);
    (last?.assertion === assertion && last.state === 'passed' ? last : this.begin(assertion)).state = 'raised';
  }
}

/** What traced tests call, and the probing mutants too. It notes what each test's assertions see. */
export class Witness {
  #watching = false;
  #nudges: Trial['nudges'];
  #notes = new Map<Position, Notes>();
  #running: Position[] = [];
  #current: Notes | undefined;

  reset({ record, trace, nudges }: Pick<Trial, 'record' | 'trace' | 'nudges'>): void {
    this.#watching = Boolean(record || trace);
    this.#nudges = nudges;
    this.#notes = new Map();
    this.#running = [];
    this.#current = undefined;
  }

  testStarted(position: Position): void {
    if (!this.#watching) return;
    this.#notes.set(position, (this.#current = new Notes(this.#nudges?.[position])));
    for (const other of this.#running.filter((running) => !position.startsWith(`${running}.`)))
      this.#current.overlapped = this.#notes.get(other)!.overlapped = true;
    this.#running.push(position);
  }

  testEnded(position: Position): void {
    if (!this.#watching) return;
    this.#running = this.#running.filter((other) => other !== position);
    this.#current = this.#notes.get(this.#running.at(-1)!);
  }

  /** For each test that started. */
  traces(): Record<Position, Trace> {
    return Object.fromEntries(
      Array.from(this.#notes, ([position, { sightings, faked, overlapped, caught }]) => [
        position,
        { sightings, faked: [...faked], overlapped, caught },
      ]),
    );
  }

  begin(assertion: number): Sighting | undefined {
    return this.#current?.begin(assertion);
  }

  end<Value>(sighting: Sighting | undefined, value: Value, isPending = false): Value {
    if (sighting) sighting.state = isPending ? 'pending' : 'passed';
    return value;
  }

  see(assertion: number, operand: number, value: unknown, isEarly = false): unknown {
    return this.#current ? this.#current.see(assertion, operand, value, isEarly) : value;
  }

  /** For an assertion on what a promise resolves with. */
  seeLater(assertion: number, operand: number, value: unknown): unknown {
    const notes = this.#current;
    if (!notes || !types.isPromise(value)) return this.see(assertion, operand, value);
    return value.then((result) => notes.see(assertion, operand, result, false));
  }

  raise<Thrown>(assertion: number, error: Thrown): Thrown {
    this.#current?.raise(assertion);
    return error;
  }

  caught(error: unknown): void {
    const notes = this.#current;
    if (notes) notes.caught = { failure: describeFailure(error), after: notes.sightings.length };
  }

  /** For the handler of a promise's rejection. */
  catching(handler: (error: unknown) => unknown): typeof handler {
    return (error) => (this.caught(error), handler(error));
  }

  /** What a function returns instead of its answer. */
  near(value: unknown): unknown {
    return types.isPromise(value) ? value.then((result) => this.near(result)) : nearMiss(value, 1, false);
  }

  /** An argument of a call whose callee has the name of a fake. */
  pass(value: unknown, isOn: boolean, callee: unknown, place: string): unknown {
    const notes = this.#current;
    if (notes && !notes.faked.has(place) && isFake(callee) && !Object.is(nearMiss(value, 1, false), value))
      notes.faked.add(place);
    return isOn ? nearMiss(value, 1, false) : value;
  }
}

/** The project's own functions count their calls, and those of the platform have no text. */
function isFake(callee: unknown): boolean {
  if (typeof callee !== 'function') return false;
  return (
    Boolean(Reflect.get(callee, 'mock')) ||
    'isSinonProxy' in callee ||
    !/\.step\(\)|\[native code]/.test(sourceOf(callee))
  );
}
