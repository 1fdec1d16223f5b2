import { isDeepStrictEqual } from 'node:util';
import type { Advisor, Store } from '../../advisor/advisor.ts';
import type { Agreement } from '../../advisor/consensus.ts';
import { digestOf } from '../../host/digest.ts';
import { kindOf, type Eval, type Pin } from './declaration.ts';
import { opinionOn, rubricOf, type Opinion } from './judge.ts';
import { exampleSubject, type Subject } from './subjects.ts';

export type EvalVerdict = 'pass' | 'fail' | 'vacuous' | 'unsure' | 'unjudged';

export interface SubjectResult extends Partial<Agreement> {
  subject: string;
  verdict: Exclude<EvalVerdict, 'vacuous'>;
  reason: string;
  /** `check`: no model was needed. `nobody`: a model was needed, and none that could be trusted was there. */
  decidedBy: 'check' | 'promotion' | 'model' | 'nobody';
  score?: number;
  /** How many fresh runs in a row have given this verdict. */
  stableRuns?: number;
  /** Offered once the verdict is stable. */
  promotion?: Pin;
}

export interface EvalResult {
  id: string;
  verdict: EvalVerdict;
  threshold: number;
  /** Absent if there is none, or if the judge that it tries was not needed. */
  knownBad?: SubjectResult | undefined;
  subjects: SubjectResult[];
}

export interface Means {
  advisor: Advisor | undefined;
  history: Store;
}

const STABLE_RUNS = 3;

/** A promoted verdict holds only for the question that was asked. */
const basisOf = (declared: Eval) => digestOf(`${rubricOf(declared)} ${declared.threshold}`).slice(0, 12);

function withoutModel({ name: subject, settled, value }: Subject, declared: Eval): SubjectResult | undefined {
  if (settled) return { subject, ...settled, decidedBy: 'check' };
  if (!rubricOf(declared)) return { subject, verdict: 'pass', reason: 'The calls are as listed.', decidedBy: 'check' };
  const pins = (declared.promoted ?? []).filter((pin) => pin.subject === subject && pin.basis === basisOf(declared));
  const same = pins.find((pin) => isDeepStrictEqual(pin.value, value));
  if (same) return { subject, verdict: same.verdict, reason: 'It is as it was when promoted.', decidedBy: 'promotion' };
  const approved = pins.find(({ verdict }) => verdict === 'pass');
  // Tests are meant to be edited, so one that has changed is judged again.
  if (!approved || kindOf(declared) === 'test') return undefined;
  const reason = `It is now ${JSON.stringify(value)}, not the promoted ${JSON.stringify(approved.value)}. To have it judged again, remove its entry under "promoted".`;
  return { subject, verdict: 'fail', reason, decidedBy: 'promotion' };
}

/** Cached answers only repeat an earlier run, so they add nothing to the count. */
function stableRunsOf({ verdict }: Opinion, fresh: boolean, key: string, history: Store): number {
  const [, earlier, runs] = /^\["(\w+)",(\d+)\]$/.exec(history.get(key) ?? '') ?? [];
  const count = verdict === 'unsure' ? 0 : (earlier === verdict ? Number(runs) : 0) + Number(fresh);
  if (fresh) history.set(key, JSON.stringify([verdict, count]));
  return count;
}

const resultOf = ({ name }: Subject, opinion: Opinion): SubjectResult => ({
  subject: name,
  ...opinion,
  decidedBy: 'model',
});

async function withModel(subject: Subject, declared: Eval, advisor: Advisor, history: Store): Promise<SubjectResult> {
  const cachedBefore = advisor.usage.cached;
  const opinion = await opinionOn(subject, declared, advisor);
  if (advisor.shown) return resultOf(subject, opinion);
  const basis = basisOf(declared);
  const key = digestOf(JSON.stringify([advisor.usage.model, basis, subject.name, subject.material]));
  const stableRuns = stableRunsOf(opinion, advisor.usage.cached === cachedBefore, key, history);
  const { verdict } = opinion;
  const isStable = verdict !== 'unsure' && stableRuns >= STABLE_RUNS;
  return {
    ...resultOf(subject, opinion),
    stableRuns,
    ...(isStable && { promotion: { subject: subject.name, verdict, value: subject.value, basis } }),
  };
}

async function tryKnownBad(declared: Eval, advisor: Advisor | undefined): Promise<SubjectResult | undefined> {
  if (!declared.knownBad) return undefined;
  const subject = exampleSubject('known-bad example', declared.knownBad, declared);
  if (!rubricOf(declared) || subject.settled?.verdict === 'unjudged') return withoutModel(subject, declared);
  return advisor && resultOf(subject, await opinionOn(subject, declared, advisor));
}

/** Settles what it can with no model, makes the judge reject the known-bad example, and only then asks about the rest. */
export async function evaluation(
  declared: Eval,
  subjects: Subject[],
  { advisor, history }: Means,
): Promise<EvalResult> {
  const settled = subjects.map((subject) => withoutModel(subject, declared));
  const knownBad = await tryKnownBad(declared, settled.includes(undefined) ? advisor : undefined);
  const isTrusted = !knownBad || knownBad.verdict === 'fail';
  const reason = advisor
    ? 'Its judge did not reject the known-bad example.'
    : 'It needs a model, and none is configured.';

  const results: SubjectResult[] = [];
  for (const [index, subject] of subjects.entries()) {
    results.push(
      settled[index] ??
        (advisor && isTrusted
          ? await withModel(subject, declared, advisor, history)
          : { subject: subject.name, verdict: 'unjudged', reason, decidedBy: 'nobody' }),
    );
  }
  const found = new Set<EvalVerdict>(results.map(({ verdict }) => verdict));
  if (!isTrusted) found.add(knownBad.verdict === 'pass' ? 'vacuous' : knownBad.verdict);
  if (results.length === 0) found.add('unjudged');
  const verdict = (['vacuous', 'fail', 'unsure', 'unjudged'] as const).find((worst) => found.has(worst)) ?? 'pass';
  return { id: declared.id ?? 'eval', verdict, threshold: declared.threshold, knownBad, subjects: results };
}
