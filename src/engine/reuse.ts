import path from 'node:path';
import { isSettingsFile } from '../host/digest.ts';
import type { Mutant } from '../model/mutant.ts';
import type { Verdict } from '../model/result.ts';
import type { Position } from '../model/trial.ts';
import type { Detection } from './judge.ts';
import type { Lab } from './lab.ts';
import { hasEvidence } from './patches.ts';
import type { Prepared } from './preparation.ts';
import type { Memory } from './reuse-memory.ts';
import { changesBetween, type Snapshot } from './reuse-snapshot.ts';
import { excusedIn, noteInputs, type Suite } from './suite.ts';

/** What is known of one unit, for as long as its inputs stay as they are. */
interface UnitRecord {
  files: string[];
  inputs: Suite['inputs'];
  /** Its tests, and which of them did not count. */
  standing: string;
  /** The ids of the mutants that it passed with. */
  passed: Set<string>;
  killed: Map<string, { position: Position | undefined; verdict: Verdict }>;
}

interface Ledger {
  plan: string | undefined;
  snapshot: Snapshot;
  units: Map<string, UnitRecord>;
  /** A real patch meets the build and the compiler too, so its verdict depends on every file. */
  patches: Map<string, Verdict | undefined>;
  /** What the build's analysers say of each mutant, on which tests have no bearing. */
  complaints: Map<string, string | undefined>;
}

/** No tool reads these on a test's behalf. They count where a test is seen to read them. */
const INERT = /\.md$|(^|\/)redcheck-(accepted\.json$|receipts\/)/;
/** Progress is saved this often, or so seldom that saving takes this share of the time. */
const SAVING = { milliseconds: 1000, share: 1 / 50 };

const keyOf = ({ runner, unit }: Suite) => `${runner} ${unit.id}`;
const standingOf = (suite: Suite) => JSON.stringify([suite.tests.size, suite.broken !== undefined, excusedIn(suite)]);

/** The records that none of the changed files can have a bearing on. */
function stillTrue({ snapshot, units }: Ledger, present: Snapshot, suites: Suite[]): Map<string, UnitRecord> {
  const changes = changesBetween(snapshot, present);
  const users = [...units.values(), ...suites.map(({ unit, inputs }) => ({ files: unit.files, inputs }))];
  const testFiles = new Set(users.flatMap(({ files }) => files));
  const comesOrGoes = (file: string) => !snapshot.has(file) || !present.has(file);
  const isSeen = (file: string) => users.some(({ inputs }) => inputs !== 'all' && inputs.has(file));
  // A file that no test was seen to use may be read by the runner, and a new one may change what an import means.
  const isAccountedFor = (file: string) =>
    testFiles.has(file) || INERT.test(file) || (!comesOrGoes(file) && !isSettingsFile(file) && isSeen(file));
  if (!changes.every(isAccountedFor)) return new Map();

  const touched = changes.flatMap((file) => (comesOrGoes(file) ? [file, ...foldersAbove(file)] : file));
  const isTouched = (inputs: Suite['inputs']) => touched.some((file) => inputs === 'all' || inputs.has(file));
  const inputsNow = new Map(suites.map((suite) => [keyOf(suite), suite.inputs]));
  return new Map(
    [...units].filter(([key, { inputs }]) => !isTouched(inputs) && !isTouched(inputsNow.get(key) ?? inputs)),
  );
}

function foldersAbove(file: string): string[] {
  const folder = path.posix.dirname(file);
  return folder === file ? [] : [folder, ...foldersAbove(folder)];
}

/** The verdicts of earlier runs that still hold, joined by those of this run as soon as they are sure. */
export class Recall {
  readonly #memory: Memory;
  readonly #lab: Lab;
  readonly #prepared: Prepared;
  readonly #units: Map<string, UnitRecord>;
  readonly #patches: Ledger['patches'];
  readonly complaints: Ledger['complaints'];
  #nextSave = performance.now() + SAVING.milliseconds;
  #hasNews = false;
  /** How many mutants were not judged again. */
  reused = 0;

  constructor(memory: Memory, lab: Lab, prepared: Prepared) {
    [this.#memory, this.#lab, this.#prepared] = [memory, lab, prepared];
    const { suites } = prepared;
    const stored = memory.read<Ledger>('verdicts');
    const earlier = stored?.plan === lab.project.plan ? stored : undefined;
    const changes = earlier && changesBetween(earlier.snapshot, memory.snapshot);
    const isTest = (file: string) => suites.some(({ unit }) => unit.files.includes(file));
    this.#units = earlier ? stillTrue(earlier, memory.snapshot, suites) : new Map();
    this.#patches = changes?.length === 0 ? earlier!.patches : new Map();
    this.complaints = changes?.every((file) => isTest(file) || INERT.test(file)) ? earlier!.complaints : new Map();
    for (const suite of suites) {
      const record = this.#units.get(keyOf(suite));
      if (record?.standing !== standingOf(suite) || suite.leansOutside) this.#units.delete(keyOf(suite));
      // What it read under a mutant, it need not read again in this run.
      else noteInputs(suite, { inputs: record.inputs === 'all' ? 'all' : [...record.inputs] });
    }
    // The lab's signal fires however the run ends.
    lab.signal.addEventListener('abort', () => this.#save());
  }

  /** How the mutant fared in the suites that reach it: `survived`, a detection, or nothing if that is not known. */
  switched({ id }: Mutant, reaching: Suite[]): Detection | 'survived' | undefined {
    const suites = reaching.filter(hasEvidence);
    const recordOf = (suite: Suite) => this.#units.get(keyOf(suite));
    const killer = suites.find((suite) => recordOf(suite)?.killed.has(id));
    if (!killer && (suites.length === 0 || !suites.every((suite) => recordOf(suite)?.passed.has(id)))) return undefined;
    this.reused += 1;
    return killer ? { suite: killer, ...recordOf(killer)!.killed.get(id)! } : 'survived';
  }

  /** A kill must have had its control. */
  noteSwitched(mutant: Mutant, reaching: Suite[], detection: Detection | undefined): void {
    for (const suite of detection ? [detection.suite] : reaching.filter(hasEvidence)) {
      noteInputs(suite, { inputs: [this.#lab.inCopy(mutant.file)] });
      const record = this.#recordOf(suite);
      if (!detection) record.passed.add(mutant.id);
      else if (isSteady(detection.verdict))
        record.killed.set(mutant.id, { position: detection.position, verdict: detection.verdict });
    }
    this.#noted();
  }

  async patched(
    mutant: Mutant,
    suites: Suite[],
    judge: () => Promise<Verdict | undefined>,
  ): Promise<Verdict | undefined> {
    const key = () => [mutant.id, ...suites.map((suite) => keyOf(suite) + standingOf(suite))].join('\n');
    const isKnowable = () => !suites.some(({ leansOutside }) => leansOutside);
    if (this.#patches.has(key()) && isKnowable()) {
      this.reused += 1;
      return this.#patches.get(key());
    }
    const verdict = await judge();
    if (isKnowable() && (!verdict || isSteady(verdict))) this.#patches.set(key(), verdict);
    this.#noted();
    return verdict;
  }

  noteComplaint({ id }: Mutant, complaint: string | undefined): void {
    this.complaints.set(id, complaint);
    this.#noted();
  }

  #save(): void {
    const { suites, sessions } = this.#prepared;
    if (
      suites.some(({ leansOutside, broken, unreliable }) => leansOutside || broken !== undefined || unreliable.size > 0)
    )
      this.#memory.isRepeatable = false;
    if (!this.#hasNews) return;
    const began = performance.now();
    for (const suite of suites) {
      const record = this.#recordOf(suite);
      const { checksTypes, hasGlobalSetup } = sessions[suite.runner]!;
      // A compiler that knows types, and a global set-up, read files where no worker sees it.
      record.inputs = checksTypes || hasGlobalSetup ? 'all' : suite.inputs;
      if (suite.leansOutside || record.standing !== standingOf(suite)) this.#units.delete(keyOf(suite));
    }
    this.#memory.write('verdicts', {
      plan: this.#lab.project.plan,
      snapshot: this.#memory.snapshot,
      units: this.#units,
      patches: this.#patches,
      complaints: this.complaints,
    } satisfies Ledger);
    this.#hasNews = false;
    this.#nextSave = performance.now() + Math.max(SAVING.milliseconds, (performance.now() - began) / SAVING.share);
  }

  #noted(): void {
    this.#hasNews = true;
    if (performance.now() > this.#nextSave) this.#save();
  }

  /** A test that has turned out flaky takes its unit's record with it. */
  #recordOf(suite: Suite): UnitRecord {
    const [known, standing] = [this.#units.get(keyOf(suite)), standingOf(suite)];
    if (known?.standing === standing) return known;
    const record = {
      files: suite.unit.files,
      inputs: suite.inputs,
      standing,
      passed: new Set<string>(),
      killed: new Map(),
    };
    this.#units.set(keyOf(suite), record);
    return record;
  }
}

/** A test's own time limit depends on how busy the machine was. */
const isSteady = ({ killedHow }: Verdict) => killedHow !== 'timeout';
