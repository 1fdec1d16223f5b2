import type { Judgement } from '../../checks/requirements/judgement.ts';
import type { Blocker } from '../../checks/requirements/release.ts';
import type { Outcome } from '../../checks/survivors/outcome.ts';
import type { CheckedTest, TestsResult } from '../../checks/tests/findings.ts';
import type { Notice } from '../../model/result.ts';
import type { AuditFinding, AuditSummary } from '../audit-summary.ts';
import { auditFindingLines, auditHeadline } from '../audit.ts';
import { count, percent } from '../figures.ts';
import { judgementLines } from '../requirements.ts';
import type { FindingSummary, RunSummary } from '../summary.ts';
import { acceptedLines, BRIEF, findingLines, headline, scoreRows, thresholdLine } from '../terminal.ts';
import { checkedTestLines } from '../tests.ts';
import { harmless, messageLines, PLAIN } from '../text.ts';
import { type Bulletin, type Entry, entryFrom } from './bulletin.ts';

type Body = Omit<Bulletin, 'command'>;
type Place = Pick<Entry, 'file' | 'line'>;

const FAILURE_LINES = 4;

function gapEntry(finding: FindingSummary, level: Entry['level']): Entry {
  const { kind, file, id, line, lines } = finding;
  const at =
    kind === 'survived' ? ({ rule: 'survivor', line } as const) : ({ rule: 'unreached', line: lines[0] } as const);
  return entryFrom(findingLines(finding, PLAIN, BRIEF), { ...at, level, file, identity: id });
}

function plainEntry(
  rule: Entry['rule'],
  level: Entry['level'],
  { file, line }: Place,
  message: string,
  detail = '',
): Entry {
  const details = messageLines(detail).filter(Boolean).slice(0, FAILURE_LINES);
  return { rule, level, file, line, identity: `${file} ${message}`, message: harmless(message), details };
}

export function redEntries(
  { redTests, brokenFiles }: Pick<RunSummary, 'redTests' | 'brokenFiles'>,
  level: Entry['level'],
): Entry[] {
  return [
    ...brokenFiles.map((broken) =>
      plainEntry('red-test', level, broken, 'this file fails outside any test', broken.message),
    ),
    ...redTests.map((test) => plainEntry('red-test', level, test, `"${test.name}" is ${test.state}`, test.message)),
  ];
}

const noticesOf = ({ obstacle, notices }: { obstacle?: Notice; notices: Notice[] }) => [
  ...(obstacle ? [obstacle] : []),
  ...notices,
];

export function runBulletin(summary: RunSummary): Body {
  const { verdict, total, thresholds, findings, unjudged, skipped } = summary;
  const sentences = [
    `${headline(summary)}.`,
    `Score ${percent(total.score)}.`,
    ...thresholds.map((one) => thresholdLine(one, PLAIN.colours)),
    ...acceptedLines(summary, PLAIN.colours),
  ];
  return {
    verdict,
    headline: sentences.join(' '),
    entries: [
      ...redEntries(summary, 'warning'),
      ...findings.map((finding) => gapEntry(finding, verdict === 'FAIL' ? 'error' : 'warning')),
      ...unjudged.map((mutant) =>
        plainEntry('unjudged', 'note', mutant, `mutant ${mutant.id} got no verdict`, mutant.reason),
      ),
      ...skipped.map((file) => plainEntry('unjudged', 'note', file, 'this file was skipped', file.reason)),
    ],
    tables: summary.files.length > 0 ? [scoreRows(summary)] : [],
    notices: noticesOf(summary),
  };
}

function auditEntry(finding: AuditFinding, level: Entry['level']): Entry {
  if (finding.kind === 'survivor') return gapEntry(finding.gap, level);
  const { kind, file, line, message } = finding;
  const rule = kind === 'vacuous' || kind === 'contradicted' ? 'requirement' : kind;
  return entryFrom(auditFindingLines(finding, PLAIN), { rule, level, file, line, identity: `${file} ${message}` });
}

export function auditBulletin(summary: AuditSummary): Body {
  return {
    verdict: summary.verdict,
    headline: auditHeadline(summary),
    entries: [
      ...summary.findings.map((finding) => auditEntry(finding, 'error')),
      ...summary.unjudged.map((item) => plainEntry('unjudged', 'warning', item, item.message)),
      ...summary.approved.map((exception) =>
        auditEntry({ ...exception, message: `approved: ${exception.message}` }, 'note'),
      ),
    ],
    tables: [],
    notices: noticesOf(summary),
  };
}

export function testsBulletin(summary: TestsResult & { verdict: Outcome; obstacle?: Notice }): Body {
  const { verdict, tests, brokenFiles } = summary;
  const judged = (wanted: CheckedTest['verdict']) => tests.filter((test) => test.verdict === wanted);
  const entriesOf = (some: CheckedTest[], rule: Entry['rule'], level: Entry['level']) =>
    some.map((test) => {
      const { file, line, titles } = test;
      return entryFrom(checkedTestLines(test, PLAIN), {
        rule,
        level,
        file,
        line,
        identity: [file, ...titles].join(' > '),
      });
    });
  const counts = (['hollow', 'weak', 'proven', 'unjudged'] as const).map((kind) => `${judged(kind).length} ${kind}`);
  return {
    verdict,
    headline: `${count(tests.length, 'test')}: ${counts.join(', ')}`,
    entries: [
      ...redEntries({ redTests: [], brokenFiles }, 'warning'),
      ...entriesOf(judged('hollow'), 'hollow-test', 'warning'),
      ...entriesOf(judged('weak'), 'weak-test', 'warning'),
      ...entriesOf(
        judged('unjudged').filter(({ red }) => red),
        'red-test',
        'warning',
      ),
      ...entriesOf(
        judged('proven').filter(({ tells }) => tells.length > 0),
        'tell',
        'note',
      ),
    ],
    tables: [],
    notices: noticesOf(summary),
  };
}

/** The line that contradicts the rule, or else the one that can break unnoticed, or else a test of the rule. */
export function placeOf({ limits, controls, tests }: Judgement): Place | undefined {
  const control = controls.find(({ outcome }) => outcome !== 'caught');
  const contradiction = limits.find(({ outcome }) => outcome === 'contradicted')?.comparison;
  return contradiction ?? (control && { file: control.file, line: control.edit?.line }) ?? tests[0];
}

export function requirementsBulletin(
  verdict: Outcome,
  summary: { requirements: Judgement[]; reasons?: Blocker[]; notices: Notice[] },
): Body {
  const { requirements, reasons, notices } = summary;
  const blockers = new Map(reasons?.map((blocker) => [blocker.id, blocker]));
  const open = requirements.filter(({ id, state }) => state !== 'verified' || blockers.has(id));
  const reasonOf = ({ id, reason = '' }: Judgement) => blockers.get(id)?.reason ?? reason;
  const stateOf = ({ id, state }: Judgement) => blockers.get(id)?.kind ?? state;
  const entries = open.flatMap((judgement): Entry[] => {
    const at = placeOf(judgement);
    if (!at) return [];
    const [, ...lines] = judgementLines(judgement, PLAIN);
    const message = harmless(`${judgement.id} is ${stateOf(judgement)}. ${reasonOf(judgement)}`);
    return [
      {
        rule: 'requirement',
        level: 'error',
        file: at.file,
        line: at.line,
        identity: judgement.id,
        message,
        details: lines,
      },
    ];
  });
  const rows = open.map((judgement) => [judgement.id, stateOf(judgement), reasonOf(judgement)]);
  return {
    verdict,
    headline: `${requirements.length - open.length} of ${count(requirements.length, 'requirement')} verified`,
    entries,
    tables: rows.length > 0 ? [[['Requirement', 'State', 'Reason'], ...rows]] : [],
    notices,
  };
}
