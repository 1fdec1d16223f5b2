import type { State } from '../../checks/requirements/judgement.ts';
import type { AuditFinding, AuditSummary } from '../audit-summary.ts';
import { isException } from '../audit-summary.ts';
import { placeOf } from '../ci/bulletins.ts';
import { RULES } from '../ci/bulletin.ts';
import { count } from '../figures.ts';
import { stopperOf } from '../gate.ts';
import { STATES } from '../requirements.ts';
import { redTestsOf, type FindingSummary, type RunSummary } from '../summary.ts';
import { findingHeading } from '../terminal.ts';
import { alikeRows, rankOf, withoutRepeats } from '../tests.ts';
import { messageLines } from '../text.ts';
import type { PageFinding, PageRequirement, PageTest, PartName } from './data.ts';
import type { Material } from './material.ts';

type Place = Pick<PageFinding, 'file' | 'line'>;

/** The rule is known to be unguarded or wrong. In the other states, nothing has been shown yet. */
const BROKEN: State[] = ['contradicted', 'failing', 'vacuous'];

/**
 * What all the commands found, as one list. A fault that was shown comes before one that is suspected, and each
 * command's own order holds within its kinds. What two commands found is listed once.
 */
export function findingsOf(material: Material, tests: PageTest[], requirements: PageRequirement[]): PageFinding[] {
  const { run, audit, gate } = material;
  const audited = from('audit', audit ? auditFindings(audit.summary, tests) : []);
  const isAuditCurrent = audit?.changed.length === 0;
  const rules = requirements
    .filter(({ state }) => state !== 'verified')
    .toSorted((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state) || Number(b.critical) - Number(a.critical));
  const suspects = withoutRepeats(tests)
    .filter((test) => rankOf(test) < Infinity)
    .sort((a, b) => rankOf(a) - rankOf(b));
  const isShown = ({ verdict }: PageTest) => verdict === 'hollow' || verdict === 'weak';
  const redTests = tests
    .filter(({ red }) => red)
    .map(({ file, line, titles, evidence }) => redTest({ file, line }, titles.join(' > '), 'red', evidence.summary));

  const all = [
    ...(gate ? gateFindings(gate) : []),
    ...(isAuditCurrent ? audited : []),
    ...from('run', run ? redFindings(run.summary) : []),
    ...from('tests', [
      ...redFindings({ redTests: [], brokenFiles: material.tests?.summary.brokenFiles ?? [] }),
      ...redTests,
    ]),
    ...from('requirements', rules.filter(({ state }) => BROKEN.includes(state)).map(ruleFinding)),
    ...from('tests', alikeRows(suspects.filter(isShown)).map(testFinding)),
    ...from('run', run?.summary.findings.map(gapFinding) ?? []),
    ...from('tests', alikeRows(suspects.filter((test) => !isShown(test))).map(testFinding)),
    ...from('requirements', rules.filter(({ state }) => !BROKEN.includes(state) && state !== 'stale').map(ruleFinding)),
    ...(isAuditCurrent ? [] : audited),
    ...from('run', run ? unjudgedFindings(run.summary) : []),
  ];
  const seen = new Set<string>();
  return all.filter(({ id }) => !seen.has(id) && seen.add(id));
}

const from = (part: PartName, findings: PageFinding[]) => findings.map((finding) => ({ ...finding, part }));
const printed = (text: string | undefined) => text && messageLines(text).join('\n');

function gapFinding(gap: FindingSummary): PageFinding {
  const { id, kind, file, line, lines } = gap;
  const look =
    kind === 'survived'
      ? ({ kind: 'survivor', tone: 'bad', line, brief: gap.description } as const)
      : ({ kind: 'unreached', tone: 'warn', line: lines[0] } as const);
  return { id, ...look, title: findingHeading(gap), isProse: true, file, gaps: [gap] };
}

function testFinding([first, ...others]: PageTest[]): PageFinding {
  const { id, name, verdict, tells, file, line } = first!;
  const isShown = verdict === 'hollow' || verdict === 'weak';
  return {
    id,
    kind: isShown ? `${verdict} test` : 'suspect test',
    tone: verdict === 'hollow' ? 'bad' : 'warn',
    title: isShown ? `"${name}" is ${verdict}` : `"${name}" shows a tell: ${tells[0]!.kind}`,
    // A list cuts a long name short, and what is wrong must stay in sight.
    brief: isShown ? undefined : `${tells[0]!.kind}: "${name}"`,
    file,
    line,
    test: id,
    evidence: others.length > 0 ? [`The same goes for ${count(others.length, 'more row')} of its table.`] : undefined,
  };
}

function ruleFinding(requirement: PageRequirement): PageFinding {
  const { id, state, rule } = requirement;
  const { file, line } = placeOf(requirement) ?? {};
  const tone = BROKEN.includes(state) ? 'bad' : 'warn';
  return { id, kind: 'requirement', tone, title: `${id} is ${state}: ${rule}`, file, line, requirement: id };
}

function red({ file, line }: Place, title: string, output: string | undefined): PageFinding {
  const id = `red:${file}:${line ?? 1}:${title.replace(/ is \w+$/, '')}`;
  return { id, kind: 'red test', tone: 'bad', title, file, line, output: printed(output), next: RULES['red-test'][1] };
}

const redTest = (place: Place, name: string, state: string, output: string | undefined) =>
  red(place, `"${name}" is ${state}`, output);

function redFindings({ redTests, brokenFiles }: Pick<RunSummary, 'redTests' | 'brokenFiles'>): PageFinding[] {
  return [
    ...brokenFiles.map(({ file, message }) => red({ file }, 'the file fails outside any test', message)),
    ...redTests.map((test) => redTest(test, test.name, test.state === 'flaky' ? 'flaky' : 'red', test.message)),
  ];
}

function unjudged(id: string, { file, line }: Place, title: string, output?: string): PageFinding {
  return { id, kind: 'not judged', tone: 'plain', title, isProse: true, file, line, output: printed(output) };
}

function unjudgedFindings(summary: RunSummary): PageFinding[] {
  return [
    ...summary.unjudged.map((mutant) =>
      unjudged(mutant.id, mutant, `no verdict on whether ${mutant.description}`, mutant.reason),
    ),
    ...summary.skipped.map((file) => unjudged(`skipped:${file.file}`, file, 'this file was skipped', file.reason)),
  ];
}

function auditFindings(summary: AuditSummary, tests: PageTest[]): PageFinding[] {
  const judged = new Map(tests.map((test) => [`${test.file}:${test.line} "${test.name}" is ${test.verdict}`, test]));

  function described(finding: AuditFinding): PageFinding {
    if (finding.kind === 'survivor') return gapFinding(finding.gap);
    if (finding.kind === 'red-test') return red(finding, finding.message, finding.failure);
    const { kind, file, line, message } = finding;
    const common = { id: `${kind}:${file}:${line}:${message}`, tone: 'bad', title: message, file, line } as const;
    if (isException(finding)) return { ...common, kind: 'exception', next: RULES[finding.kind][1] };
    if (finding.kind === 'weakened')
      return { ...common, kind: 'weakened test', gaps: finding.lost, next: RULES.weakened[1] };
    if ('id' in finding) return { ...common, id: finding.id, kind: 'requirement', evidence: finding.evidence };
    const test = judged.get(`${file}:${line} ${message}`);
    if (test) return testFinding([test]);
    return { ...common, kind: kind.replace('-', ' '), evidence: finding.evidence, next: RULES[finding.kind][1] };
  }

  return [
    ...summary.findings.map(described),
    ...summary.unjudged.map((item) =>
      unjudged(`unjudged:${item.file}:${item.line}:${item.message}`, item, item.message),
    ),
  ];
}

/** The steps that are redcheck's own commands have left their answers themselves. */
function gateFindings(gate: NonNullable<Material['gate']>): PageFinding[] {
  const stopper = stopperOf(gate);
  if (!stopper || stopper.result?.command === 'run' || stopper.result?.command === 'audit') return [];
  const { tests = [], brokenFiles = [] } = stopper.red ?? {};
  const title = `the ${gate.tier} gate stopped at ${stopper.name}: ${stopper.message}`;
  return [
    { id: `gate:${gate.tier}`, kind: 'gate', tone: 'bad', title, output: printed(stopper.details) },
    ...redFindings({ redTests: redTestsOf(tests), brokenFiles }),
  ];
}
