import type { Assertion } from '../../model/test-code.ts';
import type { Nudge, Sighting, Trace } from '../../model/trace.ts';
import type { Failure } from '../../model/trial.ts';
import { difference, type Difference } from './difference.ts';

/** What a test's failure under a mutant says about the test. */
export interface Objection {
  /**
   * - `sharp`: an assertion rejected a near miss.
   * - `blunt`: an assertion rejected an answer that is missing or absurd.
   * - `borrowed`: an assertion in a hook after the test did either.
   * - `crash`: no assertion had a say.
   */
  kind: 'sharp' | 'blunt' | 'borrowed' | 'crash';
  /** Absent for one that the language does not know, in a package perhaps. */
  assertion?: Assertion | undefined;
  changed?: Changed | undefined;
  /** The operands through which the assertion may yet prove to be sharp. */
  worthNudging?: Omit<Nudge, 'direction'>[];
}

export interface Changed extends Difference {
  operand: number;
}

/** Finds an assertion by its number, unless it belongs to another test and has only come late. */
type Own = (number: number) => Assertion | undefined;

const STRENGTHS: Objection['kind'][] = ['sharp', 'blunt', 'borrowed', 'crash'];
const CRASH: Objection = { kind: 'crash' };
/** What a runtime says of code that is broken, as opposed to code that refuses its input. */
const ACCIDENT =
  /Cannot (?:read|set|access|destructure|convert|use|assign)|is not (?:a \w+|iterable|defined)|Invalid (?:array|time|string)|Maximum call stack|redcheck stopped|runtime error|(?:NullReference|IndexOutOfRange|InvalidCast|DivideByZero)Exception/;

/** The same run of the assertion with no mutant on, or else the last one that passed. */
export function counterpart(
  { assertion, turn }: Pick<Sighting, 'assertion' | 'turn'>,
  usual: Trace,
): Sighting | undefined {
  const passed = usual.sightings.filter((other) => other.assertion === assertion && other.state !== 'open');
  return passed.find((other) => other.turn === turn) ?? passed.at(-1);
}

export function changesIn(sighting: Sighting, usual: Sighting): Changed[] {
  return [...sighting.values].flatMap((value, operand) => {
    const right = usual.values[operand];
    const found = right && value && difference(right, value);
    return found ? [{ ...found, operand }] : [];
  });
}

/** The assertion at which a failed test stopped. One that threw earlier may have been tried again, and passed. */
function culprit({ sightings }: Trace): Sighting | undefined {
  const last = sightings.at(-1);
  if (last?.state === 'raised' || last?.state === 'pending') return last;
  const open = sightings.findLast(({ state }) => state === 'open');
  const isRetried = sightings.findLast(({ assertion }) => assertion === open?.assertion) !== open;
  return isRetried ? undefined : open;
}

/** The runs of assertions that a test's failure is owed to. Where assertions let a test go on, there may be many. */
export function culprits(trace: Trace, usual: Trace): Sighting[] {
  // A test of a helper may fail an assertion on purpose, against a stand-in for itself.
  const failed = trace.sightings.filter((one) => one.state === 'failed' && counterpart(one, usual)?.state !== 'failed');
  return failed.length > 0 ? failed : [culprit(trace)].filter((one) => one !== undefined);
}

/** The right answer is one of several that another operand lists, so the others would pass too. */
export function isOneOfSeveral({ operand }: Changed, usual: Sighting): boolean {
  const right = usual.values[operand]!;
  return usual.values.some((other) => {
    const choices = other?.kind === 'list' ? Object.values(other.parts ?? {}) : [];
    return !right.parts && choices.length > 1 && choices.some((choice) => !difference(right, choice));
  });
}

function areAlike({ values: [one, other] }: Sighting): boolean {
  return Boolean(one && other && !difference(one, other));
}

function byValues(assertion: Assertion, sighting: Sighting, usual: Sighting): Objection {
  const { form } = assertion;
  const changes = changesIn(sighting, usual);
  const [changed] = changes;
  if (areAlike(sighting) && changed) {
    // Two values that must differ have become one.
    if (form === 'relation' && !areAlike(usual)) return { kind: 'sharp', assertion, changed };
    // Two equal values have become one that is not equal to itself, or two copies of an object.
    if (areAlike(usual) && !usual.values[0]!.parts) return CRASH;
  }
  // With nothing changed that can be seen, it is an effect that is missing or added: a call, a throw, a node.
  if (form === 'exact' || !changed) return { kind: 'sharp', assertion, changed };
  if (changes.length === 1 && isOneOfSeveral(changed, usual)) return { kind: 'blunt', assertion, changed };
  const worst = changes.find(({ grade }) => grade === 'absurd' || (grade === 'far' && form !== 'relation'));
  if (!worst) return { kind: 'sharp', assertion, changed };
  const worthNudging = changes.map(({ operand }) => ({ assertion: assertion.number, turn: sighting.turn, operand }));
  return { kind: 'blunt', assertion, changed: worst, worthNudging };
}

/** Whether the assertion itself objected, rather than something in it crashed. */
export function isObjection({ state }: Sighting, failure: Failure): boolean {
  return failure.kind === 'assertion' || state === 'raised' || state === 'failed';
}

function byAssertion(failure: Failure, assertion: Assertion, sighting: Sighting, whole: Trace, own: Own): Objection {
  const { form, operands, within, refusal } = assertion;
  const usual = counterpart(sighting, whole);
  if (form === 'no-throw') {
    // Code that returns nothing and throws on purpose gives its answer by throwing.
    // An error that is checked on the way to other assertions only guards them.
    const isAnswer = refusal
      ? whole.sightings
          .slice(usual ? whole.sightings.indexOf(usual) : 0)
          .every((later) => own(later.assertion)?.form === 'no-throw')
      : (usual?.values[sighting.values.length] ?? usual?.values.at(-1))?.value === 'undefined';
    const isRefusal = isAnswer && (!refusal || isObjection(sighting, failure));
    return isRefusal && !ACCIDENT.test(failure.message) ? { kind: 'sharp', assertion } : CRASH;
  }
  if (usual?.state === 'raised') return CRASH;
  const isAsserted =
    isObjection(sighting, failure) || (form === 'query' && /^(?:Error: )?expected /.test(failure.message));
  if (!isAsserted) {
    // Some matchers throw a plain error at a value of the wrong type.
    const objection = usual && sighting.state === 'open' && byValues({ ...assertion, form: 'loose' }, sighting, usual);
    if (!objection || objection.kind === 'blunt') return objection || CRASH;
    // Others crash while they word their complaint.
    const { changed } = objection;
    const target = changed && { assertion: assertion.number, turn: sighting.turn, operand: changed.operand };
    return { kind: 'crash', assertion, worthNudging: target && [target] };
  }
  // An assertion that runs only when the code is wrong counts if getting there is what it forbids.
  if (!usual) return operands.length === 0 && within !== 'catch' ? { kind: 'sharp', assertion } : CRASH;
  if (usual.values[0] && !sighting.values[0]) return CRASH;
  return byValues(assertion, sighting, usual);
}

export function objectionIn(failure: Failure, trace: Trace, usual: Trace, own: Own): Objection {
  if (failure.kind === 'timeout') {
    const assertion = own(trace.sightings.at(-1)?.assertion ?? -1);
    return assertion?.patient && !assertion.within ? { kind: 'sharp', assertion } : CRASH;
  }
  const objections = culprits(trace, usual).map((sighting): Objection => {
    const assertion = own(sighting.assertion);
    if (!assertion || assertion.within === 'set-up') return CRASH;
    const { caught } = trace;
    if (caught && assertion.within === 'catch' && assertion.form === 'objection' && !counterpart(sighting, usual)) {
      // The handler only passes on what went wrong before it.
      const before = { ...trace, sightings: trace.sightings.slice(0, caught.after), caught: undefined };
      return objectionIn(caught.failure, before, usual, own);
    }
    const objection = byAssertion(failure, assertion, sighting, usual, own);
    return assertion.within === 'tear-down' && objection.kind !== 'crash' ? { kind: 'borrowed', assertion } : objection;
  });
  const [strongest] = objections.toSorted((a, b) => STRENGTHS.indexOf(a.kind) - STRENGTHS.indexOf(b.kind));
  return strongest ?? (failure.kind === 'assertion' ? { kind: 'sharp' } : CRASH);
}
