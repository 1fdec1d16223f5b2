import type { ThresholdResult } from '../checks/survivors/outcome.ts';
import type { Tally } from '../checks/survivors/score.ts';
import { verdictWord, notes, lister, reasonLister, brokenFileLines } from './blocks.ts';
import { causeLines } from './cause.ts';
import { count, number, percent } from './figures.ts';
import type { FindingSummary, RunSummary } from './summary.ts';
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
  testLine,
  type Colours,
  type Display,
} from './text.ts';

/** How much of each list is shown unless all is asked for. */
export const BRIEF = { findings: 15, files: 30, listed: 10, others: 2, tests: 2, diffLines: 3 };
export const FULL = { ...BRIEF, findings: Infinity, files: Infinity, listed: Infinity, others: Infinity };

export type Limits = typeof BRIEF;

/** The things to fix, most pressing first; then whatever was left out; the score comes last. */
export function terminalReport(summary: RunSummary, display: Display, all = false): string {
  const limits = all ? FULL : BRIEF;
  const { colours } = display;
  const { findings, obstacle } = summary;
  const hidden = findings.length - limits.findings;
  return paragraphs([
    [colours.bold(headline(summary))],
    ...findings.slice(0, limits.findings).map((finding) => findingLines(finding, display, limits)),
    hidden > 0 ? [colours.dim(`… and ${count(hidden, 'more finding')}. Add --all to list every one.`)] : [],
    ...leftOut(summary, display, limits),
    notes(summary.notices, display),
    table(summary, colours, limits),
    [...scoreLines(summary, colours), ...summary.thresholds.map((threshold) => thresholdLine(threshold, colours))],
    acceptedLines(summary, colours),
    obstacle ? noticeLines(obstacle, verdictWord('UNJUDGED', colours)) : [],
    findings[0] ? [colours.dim(`See one in full, and replay it: redcheck explain ${findings[0].id}`)] : [],
  ]);
}

export function headline({ findings, total, files, testCount, milliseconds, accepted }: RunSummary): string {
  const survivors = total.survived + total.unreached;
  const judged = total.killed + total.timedOut + survivors;
  const [open, noun] = accepted ? [accepted.unlisted, 'new survivor'] : [survivors, 'survivor'];
  const found = open === 0 ? `No ${noun}s` : `${count(findings.length, 'finding')} from ${count(open, noun)}`;
  const outcome = judged === 0 ? 'No mutant was judged' : `${found} among ${count(judged, 'mutant')}`;
  return `${outcome} (${count(files.length, 'file')}, ${count(testCount, 'test')}, ${duration(milliseconds)})`;
}

/** What is wrong, in one line of plain text. */
export function findingHeading({ kind, symbol, description, others, lines: [first, last] }: FindingSummary): string {
  const size = count(others.length + 1, 'mutant');
  if (kind === 'unreached-file') return `no test runs this file (${size})`;
  if (kind === 'unreached-symbol') return `no test runs \`${symbol}\` (${size})`;
  if (kind === 'unreached')
    return `no test reaches ${size} in ${first === last ? 'this line' : `lines ${first}-${last}`}`;
  return `${description} and every test still passes`;
}

export function findingLines(finding: FindingSummary, display: Display, limits: Limits): string[] {
  const { colours, width } = display;
  const {
    kind,
    cause,
    others,
    tests,
    testCount,
    lines: [first],
  } = finding;
  const heading = (line: number | undefined) =>
    `${colours.cyan(place({ file: finding.file, line }))}  ${harmless(findingHeading(finding))}  ${colours.dim(`[${finding.id}]`)}`;
  const diff = indent(diffLines(finding.diff, display, limits.diffLines));
  const next = indent(cause ? [cause.next] : []);

  if (kind === 'unreached-file') return [heading(undefined), ...next];
  if (kind === 'unreached-symbol') return [heading(first), ...next];
  if (kind === 'unreached') return [heading(first), ...diff, ...next];

  const labelled = (label: string, lines: string[]) =>
    lines.map((line, index) => colours.dim(clip(`  ${(index === 0 ? label : '').padEnd(8)}${line}`, width)));
  const alike = firstFew(
    others,
    limits.others,
    ({ id, line, description }) => `[${id}] ${line === finding.line ? '' : `line ${line}: `}${harmless(description)}`,
  );
  const ranBy = testCount > 0 ? firstFew(tests, limits.tests, testLine, testCount) : [];
  return [
    heading(finding.line),
    ...diff,
    ...indent(cause ? causeLines(cause, limits.tests) : []),
    ...labelled('Also', alike),
    // An unchecked survivor's cause has named the tests.
    ...(cause?.kind === 'unchecked' && cause.tests.length > 0
      ? []
      : labelled('Run by', testCount === 0 && finding.loadTime ? ['imports or hooks, outside any test'] : ranBy)),
  ];
}

function leftOut(summary: RunSummary, display: Display, limits: Limits): string[][] {
  const list = reasonLister(display, limits.listed);
  const { redTests, brokenFiles, unjudged, skipped } = summary;
  return [
    list(`Set aside ${count(redTests.length, 'test')}, red with no mutant on:`, redTests, (test) => [
      `${testLine(test)} (${test.state})`,
      test.message,
    ]),
    brokenFileLines(brokenFiles, display, limits.listed),
    list(`Could not judge ${count(unjudged.length, 'mutant')}:`, unjudged, (mutant) => [
      `${place(mutant)}  [${mutant.id}]`,
      mutant.reason,
    ]),
    lister(display, limits.listed)(`Skipped ${count(skipped.length, 'file')}:`, skipped, (file) => [
      `${place(file)}  ${messageLines(file.reason)[0]}`,
    ]),
  ];
}

/** A heading, a row for each file with the worst first, and the total. */
export function scoreRows({ files, total }: RunSummary): string[][] {
  const cells = (name: string, { killed, timedOut, survived, unreached, score }: Tally) => [
    name,
    ...[killed, timedOut, survived, unreached].map(String),
    percent(score),
  ];
  const worstFirst = files.toSorted((a, b) => b.survived + b.unreached - a.survived - a.unreached);
  return [
    ['File', 'Killed', 'Timeout', 'Survived', 'Unreached', 'Score'],
    ...worstFirst.map((row) => cells(harmless(row.file), row)),
    cells(`All ${count(files.length, 'file')}`, total),
  ];
}

function table(summary: RunSummary, colours: Colours, limits: Limits): string[] {
  const { files } = summary;
  if (files.length === 0) return [];
  const rows = scoreRows(summary);
  const [head, body, foot] = [rows[0]!, rows.slice(1, -1).slice(0, limits.files), rows.at(-1)!];
  const widths = head.map((_, column) =>
    [head, ...body, foot].reduce((most, row) => Math.max(most, row[column]!.length), 0),
  );
  const line = (row: string[]) =>
    row.map((cell, column) => (column === 0 ? cell.padEnd(widths[0]!) : cell.padStart(widths[column]!))).join('  ');
  return [
    colours.dim(line(head)),
    ...firstFew(body, limits.files, line, files.length),
    ...(files.length > 1 ? [colours.bold(line(foot))] : []),
  ];
}

function scoreLines({ total }: RunSummary, colours: Colours): string[] {
  const some = (amount: number, text: string) => (amount > 0 ? [`${number(amount)} ${text}`] : []);
  const { killed, timedOut, survived, unreached, score } = total;
  const counted = [
    ...some(killed, 'killed'),
    ...some(timedOut, 'timed out'),
    ...some(survived, 'survived'),
    ...some(unreached, 'unreached'),
  ];
  const uncounted = [
    ...some(total.setAside, 'set aside as noise'),
    ...some(total.rejected, 'rejected by the compiler'),
    ...some(total.unjudged, 'not judged'),
  ];
  const killsAlone =
    timedOut > 0 ? ` (${percent((100 * killed) / (killed + timedOut + survived + unreached))} without timeouts)` : '';
  return [
    ...(score === null ? [] : [`${colours.bold(`Score ${percent(score)}`)}${killsAlone}: ${counted.join(', ')}.`]),
    ...(uncounted.length > 0 ? [colours.dim(`Not counted: ${uncounted.join(', ')}.`)] : []),
  ];
}

export function acceptedLines({ accepted, obstacle }: RunSummary, colours: Colours): string[] {
  if (!accepted || obstacle) return [];
  const { survivors, unlisted, fixed } = accepted;
  const verdict = verdictWord(unlisted > 0 ? 'FAIL' : 'PASS', colours);
  return [
    `${verdict}  ${count(unlisted, 'new survivor')}, and ${number(survivors)} accepted.`,
    ...(fixed.length > 0
      ? [`${count(fixed.length, 'accepted survivor')} no longer found. \`redcheck accept --prune\` shortens the list.`]
      : []),
  ];
}

export function thresholdLine({ scope, minimum, score, verdict }: ThresholdResult, colours: Colours): string {
  return `${verdictWord(verdict, colours)}  ${scope ? harmless(scope) : 'The run'} scores ${percent(score)} and needs ${minimum}%.`;
}
