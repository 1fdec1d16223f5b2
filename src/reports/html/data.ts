import type { Drift } from '../../checks/requirements/drift.ts';
import type { ControlResult, Judgement } from '../../checks/requirements/judgement.ts';
import type { Outcome } from '../../checks/survivors/outcome.ts';
import type { Tally } from '../../checks/survivors/score.ts';
import type { CheckedTest } from '../../checks/tests/findings.ts';
import type { Notice, TestName } from '../../model/result.ts';
import type { ReportedMutant } from '../mutation-report.ts';
import type { FindingSummary } from '../summary.ts';

export type PartName = 'run' | 'tests' | 'audit' | 'requirements';

/** How one command's share of the page stands. */
export interface Part {
  name: PartName;
  state: 'current' | 'partial' | 'outdated' | 'missing';
  /** Why it is not current, and which command makes it so. */
  advice?: string;
  /** When it began, in milliseconds since 1970. */
  time?: number;
  headline?: string;
  verdict?: Outcome;
  notices: Notice[];
}

export type Tone = 'bad' | 'warn' | 'good' | 'plain';

/** One thing to fix. At most one of `gaps`, `test` and `requirement` gives its details. */
export interface PageFinding {
  /** What links name it by. It stays the same when lines move. */
  id: string;
  /** The command that found it. */
  part?: PartName;
  /** A word or two, such as `survivor` or `hollow test`. */
  kind: string;
  tone: Tone;
  title: string;
  /** For a list, without the words that all of its kind have. */
  brief?: string;
  /** The title is redcheck's own sentence, with code in backticks. Otherwise it quotes the user's words. */
  isProse?: boolean;
  file?: string;
  line?: number;
  gaps?: FindingSummary[];
  test?: string;
  requirement?: string;
  /** Sentences that back it. */
  evidence?: string[];
  /** What a tool printed. */
  output?: string;
  next?: string;
}

export interface PageTest extends Omit<CheckedTest, 'id'> {
  /** Its file and titles, and a number if they repeat. */
  id: string;
  next?: string;
}

export interface PageReceipt {
  file: string;
  time: string;
  version: string;
  digest: string;
  /** How many files the result depends on. */
  inputs: number | 'all';
  /** What it recorded, which differs from the requirement's state once it is stale. */
  state: Judgement['state'];
}

export interface PageRequirement extends Omit<Judgement, 'controls'> {
  controls: (ControlResult & { because?: string })[];
  next?: string;
  receipt?: PageReceipt;
}

export interface PageCause {
  why: string;
  next: string;
  /** The code that the two sentences quote. */
  calls: string[];
}

export interface PageMutant extends Omit<ReportedMutant, 'coveredBy' | 'coveredByCount' | 'killedBy' | 'cause'> {
  /** Indices of `Page.testNames`: the test that killed it, or the first few that run it. */
  tests: number[];
  testCount: number;
  cause?: PageCause;
}

export interface PageSource {
  file: string;
  language: string;
  text: string;
  mutants: PageMutant[];
  tally: Tally;
  /** It comes from the audit, which mutates only what changed. */
  isAudited?: boolean;
}

/** All that the page shows. */
export interface Page {
  project: string;
  version: string;
  time: number;
  parts: Record<PartName, Part>;
  /** The most pressing first. */
  findings: PageFinding[];
  tests: PageTest[];
  requirements: PageRequirement[];
  drift?: Drift[];
  sources: PageSource[];
  /** The run's count for each file. */
  tallies: (Tally & { file: string })[];
  /** A plain command does not tell which code the tests run. */
  knowsReach: boolean;
  testNames: TestName[];
  /** The text of each test file that is as it was when its tests were judged. */
  testTexts: [file: string, text: string][];
}
