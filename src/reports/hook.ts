import { type AuditSummary, isException } from './audit-summary.ts';
import { auditFindingLines, auditHeadline } from './audit.ts';
import { clip, firstFew, harmless, noticeLines, paragraphs, place, PLAIN } from './text.ts';

/** What a Stop hook prints. `reason` goes to the agent, and `systemMessage` to the person. */
export interface StopAnswer {
  decision?: 'block';
  reason?: string;
  systemMessage?: string;
}

/** How often one turn is sent back. A fault of the audit's own is seldom the agent's to mend. */
const MOST_BLOCKS = { PASS: 0, FAIL: 3, UNJUDGED: 1 };
const MOST_FINDINGS = 5;
/** With `MOST_FINDINGS`, this keeps a message under the 10,000 characters that Claude Code passes on. */
const LONGEST_BLOCK = 1000;

export const WHICH_IS_WRONG =
  'For each red test, one of these is wrong, the test or the code: which, and why? Answer from the requirement before you change either.';
const GAP =
  'Add the missing cases and assertions. Take expected values from the requirement, never from what the code returns.';
const EXCEPTION = "Exceptions are a reviewer's decision. Remove them, or tell the user why they are needed.";

const brief = (lines: string[]) => (lines.length > 0 ? [clip(lines.join('\n'), LONGEST_BLOCK)] : []);

function placesOf(items: AuditSummary['unjudged']): string[] {
  return brief(firstFew(items, MOST_FINDINGS, (item) => `${place(item)}  ${clip(harmless(item.message), 160)}`));
}

function openLines({ obstacle, unjudged }: AuditSummary): string[] {
  return [...brief(obstacle ? noticeLines(obstacle, 'Cause:') : []), ...placesOf(unjudged)];
}

function forAgent(summary: AuditSummary): string {
  const { verdict, findings } = summary;
  const faults = findings.filter((finding) => !isException(finding));
  const shown = [...faults, ...findings.filter(isException)];
  const asks = [
    ...(faults.some(({ kind }) => kind === 'red-test') ? [WHICH_IS_WRONG] : []),
    ...(faults.some(({ kind }) => kind !== 'red-test') ? [GAP] : []),
    ...(faults.length < findings.length ? [EXCEPTION] : []),
    verdict === 'UNJUDGED'
      ? 'If your change caused this, correct it. Otherwise tell the user that the change is not audited, and why.'
      : '`redcheck audit` lists every finding.',
  ];
  return paragraphs([
    [`redcheck audit: ${verdict}, ${auditHeadline(summary)}`],
    firstFew(shown, MOST_FINDINGS, (finding) => brief(auditFindingLines(finding, PLAIN))),
    openLines(summary),
    asks,
  ]).trimEnd();
}

/** Whether all that is left is a reviewer's to decide, or cannot be judged. */
const hasNoFault = ({ findings }: AuditSummary) => findings.every(isException);

function forPerson(summary: AuditSummary): string {
  const [opening, closing] = summary.onlyExceptions
    ? ['this change needs a reviewer', 'If you agree, allow it with `redcheck audit --approve-exceptions`.']
    : [
        hasNoFault(summary) ? 'this change is NOT audited' : 'this change still FAILS its audit',
        'Run `redcheck audit` for the details.',
      ];
  return [
    `redcheck: ${opening}: ${auditHeadline(summary)}`,
    ...placesOf(summary.findings),
    ...openLines(summary),
    closing,
  ].join('\n');
}

/** `blocks` is how often this turn has been sent back so far. */
export function stopAnswer(summary: AuditSummary, blocks: number): StopAnswer {
  if (summary.verdict === 'PASS') return {};
  const limit = summary.onlyExceptions ? 0 : MOST_BLOCKS[hasNoFault(summary) ? 'UNJUDGED' : 'FAIL'];
  return blocks < limit ? { decision: 'block', reason: forAgent(summary) } : { systemMessage: forPerson(summary) };
}
