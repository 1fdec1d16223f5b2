import type { TestName } from '../../model/result.ts';
import type { Control, Origin } from './ledger.ts';

export type State =
  'verified' | 'vacuous' | 'contradicted' | 'failing' | 'incomplete' | 'uncontrolled' | 'untested' | 'stale';

export interface ControlResult extends Control {
  /** The change to the source, if the control applied. */
  edit?: { line: number; from: string; to: string };
  outcome: 'caught' | 'unnoticed' | 'incomplete';
  /** Why it is incomplete. */
  cause?: 'does-not-apply' | 'does-not-build' | 'hangs' | 'crashes' | 'unsteady';
  /** The test that went red. */
  test?: TestName;
  /** That test's failure, or the details of the cause. Receipts leave it out, since it can vary between runs. */
  message?: string | undefined;
}

/** A number of the rule's sentence, held against the code. */
export interface LimitResult {
  phrase: string;
  outcome: 'agrees' | 'contradicted' | 'not-checked';
  /** Why it is not checked, or how the two differ. */
  reason?: string;
  comparison?: Origin & { code: string };
  /** The tests that go red when the comparison is made to agree with the rule. */
  pinnedBy?: TestName[];
}

/** What is known about one requirement. */
export interface Judgement {
  id: string;
  rule: string;
  critical: boolean;
  state: State;
  /** Why it is not verified. */
  reason?: string | undefined;
  /** Its controls were found by redcheck, not declared in the ledger. */
  proposed: boolean;
  /** The model that proposed them. */
  suggestedBy?: string;
  tests: TestName[];
  controls: ControlResult[];
  limits: LimitResult[];
  /** The failure of its tests on the code as written. Receipts leave it out. */
  message?: string | undefined;
}

export const NO_TEST = 'No test is marked with its id, and the ledger names none.';

const CAUSES = {
  'does-not-apply': 'no longer applies',
  'does-not-build': 'does not build',
  hangs: 'makes the tests hang',
  crashes: 'only crashes the program, which no assertion is needed to notice',
  unsteady: 'makes the tests fail only now and then',
};

export const causeInWords = ({ cause }: ControlResult) => CAUSES[cause!];

/** The state of a requirement whose tests pass as written. */
export function conclude({
  controls,
  limits,
  proposed,
}: Pick<Judgement, 'controls' | 'limits' | 'proposed'>): Pick<Judgement, 'state' | 'reason'> {
  const contradiction = limits.find(({ outcome }) => outcome === 'contradicted');
  if (contradiction) return { state: 'contradicted', reason: contradiction.reason };
  const unnoticed = controls.find(({ outcome }) => outcome === 'unnoticed')?.edit;
  if (unnoticed) {
    const change = unnoticed.to ? `replaced by \`${unnoticed.to}\`` : 'removed';
    return { state: 'vacuous', reason: `Its tests stay green with \`${unnoticed.from}\` ${change}.` };
  }
  // A decision is forced both ways, and one way often just sends a good input into an error. The other must be caught.
  const isBacked = (control: ControlResult) =>
    proposed &&
    control.cause === 'crashes' &&
    controls.some(({ outcome, file, find }) => outcome === 'caught' && file === control.file && find === control.find);
  const unfinished = controls.find((control) => control.outcome === 'incomplete' && !isBacked(control));
  if (unfinished)
    return { state: 'incomplete', reason: `The control in ${unfinished.file} ${causeInWords(unfinished)}.` };
  if (controls.length > 0) return { state: 'verified' };
  return {
    state: 'uncontrolled',
    reason: 'No control is declared, and no decision in the code plainly matches the rule.',
  };
}
