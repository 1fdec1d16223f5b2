import type { Result, Station } from '../../engine/station.ts';
import { distrust, excusedIn, type KnownTest, type Suite } from '../../engine/suite.ts';
import { isFickle } from '../../engine/trials.ts';
import { isDoubtful } from '../../engine/verdict.ts';
import type { Mutant } from '../../model/mutant.ts';
import type { Trace } from '../../model/trace.ts';
import type { Failure, Position, Trial } from '../../model/trial.ts';
import { MOST_HANGS, type Dossier, type Finding } from './dossier.ts';
import { enterFailure, enterPass } from './entries.ts';
import { changesIn, counterpart, culprits, isObjection, objectionIn, type Changed } from './objection.ts';

type Settings = Pick<Trial, 'switch' | 'only' | 'nudges'>;

/** A test that fails this often with no mutant on, the last times in new workers, is flaky. */
const STRIKES = 3;
/** A test of one millisecond takes any of this many changes from the head of its list. */
const PATIENCE = 200;

const positionOf = ({ known }: Dossier) => known.record.position;
const isOpen = ({ proof, known, hangs }: Dossier) => !proof && hangs < MOST_HANGS && known.test.state === 'passing';

/** Once anything absurd has turned a test red, no other absurd value can tell more. */
function nextNudge({ nudges, murmur }: Dossier): Dossier['nudges'][number] | undefined {
  return nudges.find(({ done, nudge }) => !done && !(nudge.absurd && murmur?.kind === 'blunt'));
}

/** What to run for these tests. Nothing means the whole unit, which one that needs the others must have. */
export function selectionOf(dossiers: Dossier[]): Position[] | undefined {
  return dossiers.some(({ strikes }) => strikes > 0) ? undefined : dossiers.map(positionOf);
}

export function failureOf({ failures }: Result, dossier: Dossier): Failure | undefined {
  return failures.find(({ test }) => test === positionOf(dossier));
}

/** Whether the test came to its own end in the trial. A run that is cut off says nothing of the last test in it. */
function wasHeard({ end, traces = {} }: Result, dossier: Dossier, suite: Suite): boolean {
  const position = positionOf(dossier);
  return position in traces && (end === 'finished' || position !== lastStarted(traces, suite));
}

function complaintIn(result: Result, dossier: Dossier, suite: Suite): string | undefined {
  return failureOf(result, dossier)?.message ?? (wasHeard(result, dossier, suite) ? undefined : 'It did not end.');
}

function lastStarted(traces: Record<Position, Trace>, suite: Suite): Position | undefined {
  return [...suite.tests.keys()].findLast((position) => position in traces);
}

/** Traces again, one by one, the tests that ran at the same time as others. They are examined on their own too. */
export async function disentangle(
  station: Station,
  suite: Suite,
  isWanted: (known: KnownTest) => boolean,
): Promise<void> {
  for (const known of suite.tests.values()) {
    const { record } = known;
    if (!record.trace?.overlapped || known.test.state !== 'passing' || !isWanted(known)) continue;
    const { traces } = await new Examination(station, suite).run({ only: [record.position] });
    record.trace = { ...(traces?.[record.position] ?? record.trace), overlapped: true };
  }
}

/** Runs some tests of one suite against change after change, until each is proven or has met all of its changes. */
export class Examination {
  readonly #station: Station;
  readonly #suite: Suite;
  /** For each selection of tests, those that have passed in it with no mutant on. */
  readonly #vouched = new Map<string, Set<Dossier>>();

  constructor(station: Station, suite: Suite) {
    this.#station = station;
    this.#suite = suite;
  }

  async examine(dossiers: Dossier[], onClosed: (count: number) => void): Promise<void> {
    for (let open = dossiers; open.length > 0;) {
      const nudged = open.filter(nextNudge);
      const mutant = nudged.length > 0 ? undefined : mostWanted(open);
      const chosen = mutant ? nextToMeet(mutant, open) : nudged;
      for (const needsCompany of [false, true]) {
        const group = chosen.filter(({ strikes }) => strikes > 0 === needsCompany).filter(isOpen);
        const only = needsCompany ? undefined : group.map(positionOf);
        if (group.length > 0) await (mutant ? this.#tryMutant(mutant, group, only) : this.#tryNudges(group, only));
      }
      const before = open.length;
      open = open.filter((one) => isOpen(one) && (one.untried.size > 0 || nextNudge(one)));
      onClosed(before - open.length);
    }
  }

  run(settings: Settings): Promise<Result> {
    const suite = this.#suite;
    const trial = { ...settings, trace: true, exhaustive: true, excused: excusedIn(suite), usual: suite.usual };
    return this.#station.run(suite, trial, { hasty: settings.switch !== undefined });
  }

  async #tryMutant(mutant: Mutant, group: Dossier[], only: Position[] | undefined): Promise<void> {
    const settings = { switch: mutant.switch, only };
    const result = await this.run(settings);
    if (isDoubtful(result)) return this.#afterHang(mutant, group);
    const { traces = {} } = result;
    const red = new Map<Dossier, Finding>();
    // Tests that an endless loop or a fatal crash in another kept from running get their turn in a later trial.
    const retried = group.some((one) => positionOf(one) in traces);
    for (const dossier of group) {
      const trace = traces[positionOf(dossier)];
      const failure = failureOf(result, dossier);
      if (!trace && retried) continue;
      if (trace && failure && result.hit && wasHeard(result, dossier, this.#suite)) {
        red.set(dossier, { ...objectionIn(failure, trace, dossier.usual, dossier.own), mutant });
        continue;
      }
      dossier.untried.delete(mutant);
      dossier.tried += 1;
      if (failure && !result.hit) red.set(dossier, { kind: 'crash', mutant });
      else if (!trace || !wasHeard(result, dossier, this.#suite)) dossier.crashes += 1;
      else enterPass(dossier, trace, mutant);
    }
    for (const [dossier, finding] of await this.#upheld(red, settings, result)) {
      if (dossier.untried.delete(mutant)) dossier.tried += 1;
      enterFailure(dossier, finding);
    }
  }

  /** The worker was lost, and with it all word of which test was to blame. */
  async #afterHang(mutant: Mutant, group: Dossier[]): Promise<void> {
    for (const dossier of group) {
      dossier.untried.delete(mutant);
      if (group.length === 1) dossier.hangs += 1;
      else for (const list of [dossier.untried, dossier.postponed]) list.add(mutant);
    }
    // A new worker is given far more time for its first trial, which the next hang would use up.
    await this.run({ only: [positionOf(group[0]!)] });
  }

  async #tryNudges(group: Dossier[], only: Position[] | undefined): Promise<void> {
    const plans = new Map(group.map((dossier) => [dossier, nextNudge(dossier)!]));
    const nudges = Object.fromEntries([...plans].map(([dossier, { nudge }]) => [positionOf(dossier), nudge]));
    const result = await this.run({ nudges, only });
    const red = new Map<Dossier, Finding>();
    for (const [dossier, plan] of plans) {
      const { nudge, finding } = plan;
      const trace = result.traces?.[positionOf(dossier)];
      const failure = failureOf(result, dossier);
      const sighting = (trace ? culprits(trace, dossier.usual) : []).find(
        ({ assertion, turn }) => assertion === nudge.assertion && turn === nudge.turn,
      );
      const usual = sighting && counterpart(sighting, dossier.usual);
      const isRejected = failure && usual && isObjection(sighting, failure);
      const changed: Changed | undefined = isRejected ? changesIn(sighting, usual)[0] : undefined;
      if (changed) red.set(dossier, { ...finding, kind: nudge.absurd ? 'blunt' : 'sharp', changed, worthNudging: [] });
      if (!changed || nudge.absurd) plan.done = true;
    }
    for (const [dossier, finding] of await this.#upheld(red, { nudges, only }, result)) enterFailure(dossier, finding);
  }

  /**
   * The failures that nothing but the change explains. The same tests must pass in the same worker afterwards, and
   * where chance has a part, a proof must come twice.
   */
  async #upheld(red: Map<Dossier, Finding>, settings: Settings, result: Result): Promise<[Dossier, Finding][]> {
    const { only } = settings;
    const vouched = this.#vouched.getOrInsert(String(only), new Set());
    const proofs = [...red].filter(([, { kind }]) => kind === 'sharp');
    if (proofs.length === 0 && [...red.keys()].every((dossier) => vouched.has(dossier))) return [...red];

    const control = await this.run({ only });
    const struck = [...red.keys()].filter((one) => complaintIn(control, one, this.#suite) !== undefined);
    for (const dossier of red.keys()) vouched[struck.includes(dossier) ? 'delete' : 'add'](dossier);
    for (const dossier of struck) {
      const { mutant } = red.get(dossier)!;
      red.delete(dossier);
      if (++dossier.strikes < STRIKES) continue;
      const complaint = mutant ? await this.#complaintAfresh(dossier) : complaintIn(control, dossier, this.#suite);
      if (complaint === undefined) red.set(dossier, { kind: 'crash', mutant });
      else distrust(this.#suite, positionOf(dossier), 'flaky', complaint);
    }
    if (struck.length > 0 && !only) await this.#station.retire(this.#suite);

    const isInDoubt = control.worker !== result.worker ? !result.pristine : isFickle(this.#suite);
    if (isInDoubt && proofs.some(([dossier]) => red.has(dossier))) {
      const again = await this.run(settings);
      for (const [dossier, { mutant }] of proofs) {
        if (!red.has(dossier) || failureOf(again, dossier)) continue;
        red.set(dossier, { kind: 'crash', mutant });
        const plan = settings.nudges && nextNudge(dossier);
        if (plan) plan.done = true;
      }
    }
    return [...red];
  }

  /** A change may break a package for the rest of its worker's life. That is no fault of the tests that come after. */
  async #complaintAfresh(dossier: Dossier): Promise<string | undefined> {
    await this.#station.retire(this.#suite);
    for (let run = 0; run < STRIKES; run++) {
      const complaint = complaintIn(await this.run({}), dossier, this.#suite);
      if (complaint !== undefined) return complaint;
    }
    return undefined;
  }
}

/** A quick test goes along with any change on its list, but a slow one only with those that it would try soon. */
function isWorthTaking({ untried, known }: Dossier, mutant: Mutant): boolean {
  let room = Math.max(1, PATIENCE / known.record.milliseconds);
  for (const next of untried) if (next === mutant || --room <= 0) return next === mutant;
  return false;
}

function nextToMeet(mutant: Mutant, open: Dossier[]): Dossier[] {
  const together = open.filter(
    (one) => one.untried.has(mutant) && !one.postponed.has(mutant) && isWorthTaking(one, mutant),
  );
  return together.length > 0 ? together : [open.find(({ untried: [next] }) => next === mutant)!];
}

/** The change that most tests would try next. */
function mostWanted(open: Dossier[]): Mutant | undefined {
  const votes = new Map<Mutant, number>();
  let best: Mutant | undefined;
  for (const { untried } of open) {
    const [next] = untried;
    if (!next) continue;
    votes.set(next, (votes.get(next) ?? 0) + 1);
    if (!best || votes.get(next)! > votes.get(best)!) best = next;
  }
  return best;
}
