import { type AuditFinding, type AuditSummary, isException } from './audit-summary.ts';
import { verdictWord, notes, lister } from './blocks.ts';
import { count, listed } from './figures.ts';
import { BRIEF, findingLines, FULL, type Limits } from './terminal.ts';
import {
  clip,
  diffLines,
  duration,
  firstFew,
  harmless,
  indent,
  messageLines,
  noticeLines,
  paragraphs,
  place,
  type Display,
} from './text.ts';

const NOUNS: Record<AuditFinding['kind'], string> = {
  'red-test': 'red test',
  survivor: 'gap',
  vacuous: 'vacuous rule',
  contradicted: 'contradicted rule',
  'hollow-test': 'hollow test',
  'weak-test': 'weak test',
  weakened: 'weakened test',
  'ignore-comment': 'exception',
  'accepted-survivor': 'exception',
  'loosened-setting': 'exception',
};
const FAILURE_LINES = 4;

/** What was found and in how much, without the verdict. */
export function auditHeadline({ verdict, findings, base, changed, judged, obstacle }: AuditSummary): string {
  if (obstacle && findings.length === 0) return 'the change could not be judged';
  if (changed.files === 0) return `nothing has changed since ${harmless(base?.name ?? 'the base')}`;
  const parts = [
    ...(changed.lines > 0 ? [count(changed.lines, 'changed line')] : []),
    ...(changed.tests > 0 ? [count(changed.tests, 'new or changed test')] : []),
  ];
  const size = listed(parts) || count(changed.files, 'changed file');
  if (verdict === 'UNJUDGED') return `some of the change could not be judged`;
  if (verdict === 'PASS')
    return `${size}, judged by ${count(judged.mutants, 'mutant')} and ${count(judged.tests, 'test')}`;
  const groups = Map.groupBy(findings, ({ kind }) => NOUNS[kind]);
  return `${listed(Array.from(groups, ([noun, { length }]) => count(length, noun)))} in ${size}`;
}

export function auditReport(summary: AuditSummary, display: Display, all = false): string {
  const limits = all ? FULL : BRIEF;
  const { colours } = display;
  const { verdict, findings, approved, unjudged, obstacle } = summary;
  const time = `${duration(summary.milliseconds)}${summary.reused ? ', unchanged since the last audit' : ''}`;
  const hidden = findings.length - limits.findings;
  const list = (title: string, items: AuditSummary['unjudged']) =>
    lister(display, limits.listed)(title, items, (item) => `${place(item)}  ${harmless(item.message)}`);
  return paragraphs([
    [`${verdictWord(verdict, colours)}  ${auditHeadline(summary)} (${time})`],
    ...findings.slice(0, limits.findings).map((finding) => auditFindingLines(finding, display, limits)),
    hidden > 0 ? [colours.dim(`… and ${count(hidden, 'more finding')}. Add --all to list every one.`)] : [],
    list('Could not judge:', unjudged),
    list('Approved:', approved),
    obstacle ? noticeLines(obstacle, colours.yellow('Cause:')) : [],
    notes(summary.notices, display),
    findings.some(isException)
      ? ['Exceptions are for a reviewer to grant, with `redcheck audit --approve-exceptions`.']
      : [],
  ]);
}

export function auditFindingLines(finding: AuditFinding, display: Display, limits: Limits = BRIEF): string[] {
  const { colours, width } = display;
  if (finding.kind === 'survivor') return findingLines(finding.gap, display, limits);
  const heading = `${colours.cyan(place(finding))}  ${harmless(finding.message)}`;
  if (isException(finding)) return [heading];
  if (finding.kind === 'red-test') {
    const failure = messageLines(finding.failure ?? '')
      .filter(Boolean)
      .slice(0, FAILURE_LINES);
    return [heading, ...indent(failure.map((line) => colours.dim(clip(line, width - 2))))];
  }
  if (finding.kind !== 'weakened') return [heading, ...indent(finding.evidence.map(harmless))];
  const lost = firstFew(finding.lost, limits.others, (gap) => [
    `${place(gap)}  ${harmless(gap.description)}  ${colours.dim(`[${gap.id}]`)}`,
    ...indent(diffLines(gap.diff, display, limits.diffLines)),
  ]);
  return [heading, ...indent(lost)];
}
