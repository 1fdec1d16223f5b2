import { isDetected, isSurvivor } from '../checks/survivors/score.ts';
import type { CheckedTest } from '../checks/tests/findings.ts';
import type { Judged, RunResult, Test } from '../model/result.ts';
import type { AuditFinding, AuditParts, RedFinding, TestFinding, Unjudged, WeakenedFinding } from './audit-summary.ts';
import { count } from './figures.ts';
import { summarise, type RunSummary } from './summary.ts';
import { findingHeading } from './terminal.ts';

/** What the runs of an audit showed. */
export interface AuditEvidence {
  result: RunResult;
  /** The lines that really changed, by source file. */
  edited: Map<string, Set<number>>;
  /** The ids of the mutants on those lines that are not accepted. */
  gaps: ReadonlySet<string>;
  /** The new and changed tests. */
  checked: CheckedTest[];
  /** By the present id of a mutant, the test that caught it at the base. */
  caught: Map<string, Test>;
}

export function auditFindings(evidence: AuditEvidence): AuditParts {
  const { result, edited, gaps, checked } = evidence;
  const summaryOf = (keeps: (mutant: Judged) => boolean) => {
    const summary = summarise(
      { ...result, mutants: result.mutants.filter(keeps) },
      { verdict: 'PASS', thresholds: [] },
    );
    // Only some of the file was judged, so nothing can be said of the rest.
    for (const finding of summary.findings) if (finding.kind !== 'survived') finding.kind = 'unreached';
    return summary;
  };
  const ofChange = summaryOf(({ id }) => gaps.has(id));
  const weakened = weakenedTests(evidence, summaryOf);
  const findings: AuditFinding[] = [
    ...redTests(ofChange),
    ...ofChange.findings.map((gap) => ({
      kind: 'survivor' as const,
      file: gap.file,
      line: gap.line,
      message: findingHeading(gap),
      gap,
    })),
    ...weakened,
    ...unprovenTests(checked),
  ];
  const unjudged: Unjudged[] = [
    ...result.skipped
      .filter(({ file }) => edited.has(file))
      .map(({ file, line = 1, reason }) => ({ file, line, message: reason })),
    ...ofChange.unjudged.map(({ file, line, description, reason }) => ({
      file,
      line,
      message: `${description}. ${reason}`,
    })),
  ];
  return {
    findings,
    unjudged,
    changed: { files: 0, lines: 0, tests: checked.length },
    judged: {
      mutants: result.mutants.filter((mutant) => isDetected(mutant) || isSurvivor(mutant)).length,
      tests: ofChange.testCount,
    },
    notices: result.notices,
  };
}

function redTests({ redTests: tests, brokenFiles }: RunSummary): RedFinding[] {
  return [
    ...brokenFiles.map(({ file, message }) => ({
      file,
      line: 1,
      message: 'the file fails outside any test',
      failure: message,
    })),
    ...tests.map(({ file, line = 1, name, state, message }) => ({
      file,
      line,
      message: `"${name}" is ${state === 'flaky' ? 'flaky' : 'red'}`,
      failure: message,
    })),
  ].map((finding) => ({ kind: 'red-test', ...finding }));
}

/** The rows of a table are one test as written, so a single row that is proven clears them all. */
function unprovenTests(checked: CheckedTest[]): TestFinding[] {
  const byPlace = Map.groupBy(checked, ({ id, file, line }) => (line === undefined ? id : `${file}:${line}`));
  return [...byPlace.values()].flatMap((rows): TestFinding[] => {
    const test = rows.find(({ verdict }) => verdict === 'weak') ?? rows.find(({ verdict }) => verdict === 'hollow');
    if (!test || rows.some(({ verdict }) => verdict === 'proven')) return [];
    const { file, line = 1, name, verdict, evidence, tells } = test;
    return [
      {
        kind: verdict === 'weak' ? 'weak-test' : 'hollow-test',
        file,
        line,
        message: `"${name}" is ${verdict}`,
        evidence: [evidence.summary, ...tells.map(({ message, remedy }) => `${message} ${remedy}`)],
      },
    ];
  });
}

function weakenedTests(
  { result, gaps, caught }: AuditEvidence,
  summaryOf: (keeps: (mutant: Judged) => boolean) => RunSummary,
) {
  const missed = result.mutants.filter((mutant) => isSurvivor(mutant) && caught.has(mutant.id) && !gaps.has(mutant.id));
  return [...Map.groupBy(missed, ({ id }) => caught.get(id)!.id).values()].map((mutants): WeakenedFinding => {
    const former = caught.get(mutants[0]!.id)!;
    const name = former.titles.join(' > ');
    const present = result.tests.find(({ file, titles }) => file === former.file && titles.join(' > ') === name);
    const changes = count(mutants.length, 'change');
    const message =
      present?.state === 'passing'
        ? `"${name}" caught ${changes} at the base that no test catches now`
        : `"${name}" is ${present ? 'skipped' : 'gone'}, and no other test catches ${changes} that it caught`;
    const { findings: lost } = summaryOf((mutant) => mutants.includes(mutant));
    return { kind: 'weakened', file: former.file, line: present?.line ?? former.line ?? 1, message, lost };
  });
}
