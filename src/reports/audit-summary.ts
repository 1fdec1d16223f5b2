import type { Exception } from '../checks/audit/exceptions.ts';
import type { Outcome } from '../checks/survivors/outcome.ts';
import type { Notice } from '../model/result.ts';
import type { FindingSummary } from './summary.ts';

interface Located {
  /** Relative to the project. A deleted test is placed where it was at the base. */
  file: string;
  line: number;
  /** One line of plain text that says what is wrong. */
  message: string;
}

/** A test, or a whole test file, that is red with no mutant on. */
export interface RedFinding extends Located {
  kind: 'red-test';
  failure?: string;
}

/** An operation on a changed line can break with no test noticing. */
export interface GapFinding extends Located {
  kind: 'survivor';
  gap: FindingSummary;
}

/** A new or changed test that proves little or nothing. */
export interface TestFinding extends Located {
  kind: 'weak-test' | 'hollow-test';
  /** The wrong answer that it accepted, and its tells. */
  evidence: string[];
}

/** A loosened, skipped or deleted test, with what it caught at the base and nothing catches now. */
export interface WeakenedFinding extends Located {
  kind: 'weakened';
  lost: FindingSummary[];
}

/** A critical rule of the ledger that the change has left unguarded, or set against the code. */
export interface RequirementFinding extends Located {
  kind: 'vacuous' | 'contradicted';
  id: string;
  evidence: string[];
}

export type AuditFinding = RequirementFinding | RedFinding | GapFinding | TestFinding | WeakenedFinding | Exception;

/** Changed code about which nothing could be shown. */
export type Unjudged = Located;

/** What an audit found. `--json` prints it, and every other format is drawn from it. */
export interface AuditSummary {
  verdict: Outcome;
  /** The most pressing first. Each one fails the audit. */
  findings: AuditFinding[];
  /** The audit fails, and would pass with `--approve-exceptions`: what is left is a reviewer's decision. */
  onlyExceptions: boolean;
  /** The exceptions that `--approve-exceptions` let through. */
  approved: Exception[];
  unjudged: Unjudged[];
  /** Why the audit could not be carried out. */
  obstacle?: Notice;
  /** Absent if it could not be found. `commit` is absent where there is no earlier commit. */
  base?: { name: string; commit?: string };
  /** `lines` counts source lines that differ by more than names, place and layout. */
  changed: { files: number; lines: number; tests: number };
  /** How many mutants were judged, and how many tests passed with none on. */
  judged: { mutants: number; tests: number };
  /** Nothing has changed since an earlier audit, and this is its answer. */
  reused: boolean;
  notices: Notice[];
  milliseconds: number;
}

const EXCEPTIONS: readonly string[] = [
  'ignore-comment',
  'accepted-survivor',
  'loosened-setting',
] satisfies Exception['kind'][];

export function isException(finding: AuditFinding): finding is Exception {
  return EXCEPTIONS.includes(finding.kind);
}

export type AuditParts = Partial<Omit<AuditSummary, 'verdict' | 'onlyExceptions'>>;

/** A fault that was shown outweighs what could not be judged. */
export function concludeAudit(parts: AuditParts): AuditSummary {
  const { findings = [], unjudged = [], obstacle } = parts;
  const isOpen = unjudged.length > 0 || obstacle !== undefined;
  return {
    verdict: findings.length > 0 ? 'FAIL' : isOpen ? 'UNJUDGED' : 'PASS',
    findings,
    onlyExceptions: findings.length > 0 && findings.every(isException) && !isOpen,
    approved: [],
    unjudged,
    changed: { files: 0, lines: 0, tests: 0 },
    judged: { mutants: 0, tests: 0 },
    reused: false,
    notices: [],
    milliseconds: 0,
    ...parts,
  };
}
