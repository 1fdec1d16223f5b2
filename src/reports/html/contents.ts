import { causeInWords } from '../../checks/requirements/judgement.ts';
import { tally } from '../../checks/survivors/score.ts';
import type { CheckedTest, TestVerdict } from '../../checks/tests/findings.ts';
import type { TestName } from '../../model/result.ts';
import { explainCause } from '../cause.ts';
import { RULES } from '../ci/bulletin.ts';
import type { MutationReport, ReportedMutant } from '../mutation-report.ts';
import { REMEDIES } from '../requirements.ts';
import { messageLines } from '../text.ts';
import { pageCause } from './cause.ts';
import type { Page, PageMutant, PageRequirement, PageSource, PageTest } from './data.ts';
import { findingsOf } from './findings.ts';
import { ledgerOf, type Ledger, type Material } from './material.ts';
import { partsOf } from './parts.ts';

const TESTS_PER_MUTANT = 5;
const NEXT_STEPS: Partial<Record<TestVerdict, string>> = {
  hollow: RULES['hollow-test'][1],
  weak: RULES['weak-test'][1],
};

export function pageOf(material: Material): Page {
  const { project, version, time, run } = material;
  const ledger = ledgerOf(material);
  const tests = withLinkNames(material.tests?.summary.tests ?? []);
  const requirements = ledger?.requirements.map(described) ?? [];
  const testNames: TestName[] = [];
  const sources = sourcesOf(material, testNames);
  const showsReach = ({ status, coveredBy }: ReportedMutant) => status === 'NoCoverage' || coveredBy.length > 0;
  return {
    project,
    version,
    time,
    parts: partsOf(material),
    findings: findingsOf(material, tests, requirements),
    tests,
    requirements,
    drift: ledger?.drift,
    sources,
    tallies: run?.summary.files ?? [],
    knowsReach: Object.values(run?.report.files ?? {}).some(({ mutants }) => mutants.some(showsReach)),
    testNames,
    testTexts: material.tests?.texts ?? [],
  };
}

/** A run names a test by its position, which a link would not outlive. */
function withLinkNames(tests: CheckedTest[]): PageTest[] {
  const uses = new Map<string, number>();
  return tests.map((test) => {
    const name = [test.file, ...test.titles].join(' > ');
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    const evidence = { ...test.evidence, summary: messageLines(test.evidence.summary).join('\n') };
    return { ...test, id: use === 1 ? name : `${name} (${use})`, evidence, next: NEXT_STEPS[test.verdict] };
  });
}

function described(requirement: Ledger['requirements'][number]): PageRequirement {
  const { state, controls } = requirement;
  return {
    ...requirement,
    controls: controls.map((control) => ({ ...control, because: control.cause && causeInWords(control) })),
    next: state === 'verified' ? undefined : REMEDIES[state],
  };
}

/** The run's files, and the audit's where it has seen text that the run has not. */
function sourcesOf({ run, audit }: Material, testNames: TestName[]): PageSource[] {
  const sources = new Map((run ? sourcesIn(run.report, testNames) : []).map((source) => [source.file, source]));
  for (const source of audit?.report ? sourcesIn(audit.report, testNames) : []) {
    const other = sources.get(source.file);
    if (!other || (other.text !== source.text && audit!.began > run!.began))
      sources.set(source.file, { ...source, isAudited: true });
  }
  return [...sources.values()].sort((a, b) => (a.file < b.file ? -1 : 1));
}

/** Adds the report's tests to `testNames`. */
function sourcesIn({ files, testFiles }: MutationReport, testNames: TestName[]): PageSource[] {
  const indices = new Map<string, number>();
  for (const [file, { tests }] of Object.entries(testFiles)) {
    for (const { id, name, location } of tests)
      indices.set(id, testNames.push({ file, name, line: location?.start.line }) - 1);
  }

  function shown({ coveredBy, coveredByCount, killedBy, cause, ...mutant }: ReportedMutant): PageMutant {
    const telling =
      mutant.status === 'Killed' ? (killedBy ?? []) : cause?.kind === 'unchecked' ? cause.tests : coveredBy;
    return {
      ...mutant,
      statusReason: mutant.statusReason && messageLines(mutant.statusReason).join('\n'),
      tests: telling.slice(0, TESTS_PER_MUTANT).flatMap((id) => indices.get(id) ?? []),
      testCount: cause?.kind === 'unchecked' ? telling.length : (coveredByCount ?? coveredBy.length),
      cause: cause && pageCause(explainCause(cause, () => undefined)),
    };
  }

  return Object.entries(files)
    .filter(([, { mutants }]) => mutants.length > 0)
    .map(([file, { language, source, mutants }]) => ({
      file,
      language,
      text: source,
      mutants: mutants.map(shown),
      tally: tally(mutants),
    }));
}
