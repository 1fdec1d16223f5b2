import { findingsOf, type Finding } from '../checks/survivors/findings.ts';
import type { Decision } from '../checks/survivors/outcome.ts';
import { isSurvivor, tally, type Tally } from '../checks/survivors/score.ts';
import type { Skipped } from '../model/language.ts';
import { type Judged, type Notice, type RunResult, type Test, testName, type TestName } from '../model/result.ts';
import { explainCause, type ExplainedCause } from './cause.ts';
import { diffOf, type Diff } from './diff.ts';
import { Lines } from '../model/lines.ts';

export interface MutantName {
  id: string;
  file: string;
  line: number;
  family: string;
  description: string;
  /** Why it survived, and what to do next. */
  cause?: ExplainedCause;
}

export interface FindingSummary extends MutantName {
  kind: Finding['kind'];
  symbol: string;
  diff: Diff;
  /** The first and last line of all its mutants. */
  lines: [first: number, last: number];
  /** The other survivors with the same cause. */
  others: MutantName[];
  /** The first few of the tests that run the code. */
  tests: TestName[];
  testCount: number;
  /** The code also runs outside any test: on import, or in a suite's body or hook. */
  loadTime: boolean;
}

/** What a run found. `--json` prints it, and the terminal report is drawn from it. */
export interface RunSummary extends Decision {
  findings: FindingSummary[];
  files: (Tally & { file: string })[];
  total: Tally;
  testCount: number;
  redTests: (TestName & { state: 'failing' | 'flaky'; message?: string })[];
  brokenFiles: RunResult['brokenFiles'];
  unjudged: (MutantName & { reason?: string })[];
  skipped: Skipped[];
  notices: Notice[];
  milliseconds: number;
}

const TESTS_PER_FINDING = 10;

/** Survivors whose ids are `accepted` count in the score, but are no findings. */
export function summarise(result: RunResult, decision: Decision, accepted?: ReadonlySet<string>): RunSummary {
  const { mutants, tests, brokenFiles, skipped, notices, milliseconds } = result;
  const linesByFile = new Map(result.sources.map(({ file, text }) => [file, new Lines(text)]));
  const testsById = new Map(tests.map((test) => [test.id, test]));
  const lineOf = (file: string, offset: number) => linesByFile.get(file)!.lineOf(offset);
  const nameOf = ({ id, file, start, family, description, cause }: Judged): MutantName => ({
    id,
    file,
    line: lineOf(file, start),
    family,
    description,
    cause: cause && explainCause(cause, (test) => testName(testsById.get(test)!)),
  });

  function describe({ kind, lead, mutants: members }: Finding): FindingSummary {
    const first = members.reduce((least, { start }) => Math.min(least, start), Infinity);
    const last = members.reduce((most, { end }) => Math.max(most, end), 0);
    return {
      kind,
      ...nameOf(lead),
      symbol: lead.symbol,
      diff: diffOf(linesByFile.get(lead.file)!, lead),
      lines: [lineOf(lead.file, first), lineOf(lead.file, last)],
      others: members.slice(1).map(nameOf),
      tests: lead.reachedBy
        .slice(0, TESTS_PER_FINDING)
        .flatMap((id) => testsById.get(id) ?? [])
        .map(testName),
      testCount: lead.reachedBy.length,
      loadTime: lead.loadTime,
    };
  }

  return {
    ...decision,
    findings: findingsOf(mutants.filter((mutant) => !(accepted?.has(mutant.id) && isSurvivor(mutant)))).map(describe),
    files: [...Map.groupBy(mutants, ({ file }) => file)].map(([file, ofFile]) => ({ file, ...tally(ofFile) })),
    total: tally(mutants),
    testCount: tests.filter(({ state }) => state === 'passing').length,
    redTests: redTestsOf(tests),
    brokenFiles,
    unjudged: mutants
      .filter(({ status }) => status === 'RuntimeError')
      .map((mutant) => ({ ...nameOf(mutant), reason: mutant.reason })),
    skipped,
    notices,
    milliseconds,
  };
}

export function redTestsOf(tests: Test[]): RunSummary['redTests'] {
  return tests.flatMap((test) =>
    test.state === 'failing' || test.state === 'flaky'
      ? { ...testName(test), state: test.state, message: test.message }
      : [],
  );
}
