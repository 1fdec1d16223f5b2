import type { Attempt, ClaimsResult } from '../checks/claims/claims.ts';
import type { Comparison } from '../checks/claims/reading.ts';
import type { Diagnosis, TriageResult } from '../checks/triage/triage.ts';
import type { Notice } from '../model/result.ts';
import { agreementWords } from './advice.ts';
import { notes } from './blocks.ts';
import { count } from './figures.ts';
import { clip, diffLines, harmless, indent, messageLines, paragraphs, place, testLine, type Display } from './text.ts';

type Noted<Result> = Result & { notices: Notice[] };

const firstLine = (message: string, { width }: Display) => clip(messageLines(message)[0]!, width - 4);

function comparisonLines(comparison: Comparison<string> | undefined, { colours }: Display): string[] {
  if (!comparison) return [];
  const { relation, requirement, quote, reason } = comparison;
  const paint = /contradicts|violates/.test(relation)
    ? colours.red
    : relation === 'matches'
      ? colours.green
      : colours.yellow;
  return [
    `${paint(relation)}${requirement ? harmless(`  ${requirement}: "${quote}"`) : ''}`,
    `${harmless(reason)} ${colours.dim(`(${agreementWords(comparison)})`)}`,
  ];
}

function attemptLines(attempt: Attempt | undefined, display: Display): string[] {
  if (!attempt) return [];
  const { outcome, edit, test, message = '' } = attempt;
  const result = {
    confirmed: `${display.colours.red('confirmed')}: every test of the file passes`,
    refuted: test && `refuted: ${testLine(test)} goes red`,
    untried: `not confirmed: ${firstLine(message, display)}`,
  }[outcome];
  if (!edit) return [result!];
  return [
    `${result} with this at ${place(edit)}`,
    ...indent(diffLines({ removed: [edit.from], added: [edit.to] }, display, 1)),
  ];
}

export function claimsReport({ file, claims, alternatives, notices }: Noted<ClaimsResult>, display: Display): string {
  const { bold } = display.colours;
  const confirmed = alternatives.filter(({ attempt }) => attempt?.outcome === 'confirmed');
  const contrary = claims.filter(({ comparison }) => comparison?.relation === 'contradicts');
  return paragraphs([
    ...claims.map(({ rule, comparison }) => [
      `${bold('Claim:')} ${harmless(rule)}`,
      ...indent(comparisonLines(comparison, display)),
    ]),
    ...[...new Set([...confirmed, ...alternatives])].map(({ description, comparison, attempt }) => [
      `${bold('Alternative:')} ${harmless(description)}`,
      ...indent([...comparisonLines(comparison, display), ...attemptLines(attempt, display)]),
    ]),
    notes(notices, display),
    [
      `${bold(harmless(file))}: ${count(claims.length, 'claim')}, ${contrary.length} against a requirement; ` +
        `${count(alternatives.length, 'alternative')}, ${confirmed.length} confirmed to pass`,
    ],
  ]);
}

function diagnosisLines(diagnosis: Diagnosis, display: Display): string[] {
  const { test, failure, verdict, reason, requirement, quote, comparison, clusters, entropy } = diagnosis;
  const { bold, dim, yellow } = display.colours;
  return [
    testLine(test),
    ...indent([
      dim(firstLine(failure, display)),
      verdict === 'unsure' || verdict === 'unjudged' ? yellow(verdict) : bold(`The ${verdict} is wrong.`),
      ...(quote ? [harmless(`${requirement} says "${quote}".`)] : []),
      harmless(reason),
      ...(comparison
        ? [dim(`Decided by running the test with the limit at ${place(comparison)} moved. No model was asked.`)]
        : []),
      ...(clusters ? [dim(`A model's opinion: ${agreementWords({ clusters, entropy: entropy! })}.`)] : []),
    ]),
  ];
}

export function triageReport({ examined, tests, brokenFiles, notices }: Noted<TriageResult>, display: Display): string {
  return paragraphs([
    ...tests.map((diagnosis) => diagnosisLines(diagnosis, display)),
    ...brokenFiles.map(({ file, message }) => [
      `${harmless(file)} fails outside any test`,
      `  ${firstLine(message, display)}`,
    ]),
    notes(notices, display),
    [`${count(examined, 'test')}, ${tests.length} red. Nothing was edited.`],
  ]);
}
