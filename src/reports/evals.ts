import type { EvalResult, EvalVerdict, SubjectResult } from '../checks/evals/evaluation.ts';
import type { Marks, Scores } from '../checks/evals/scoring.ts';
import { agreementWords } from './advice.ts';
import { breakdown, count } from './figures.ts';
import { clip, harmless, indent, messageLines, paragraphs, type Display } from './text.ts';

interface Ran {
  file: string;
  evals: EvalResult[];
  promoted?: number;
}

const VERDICTS: EvalVerdict[] = ['fail', 'vacuous', 'unsure', 'unjudged', 'pass'];

function painted(verdict: EvalVerdict, { colours }: Display): string {
  return (verdict === 'pass' ? colours.green : VERDICTS.indexOf(verdict) < 2 ? colours.red : colours.yellow)(verdict);
}

function subjectLines(result: SubjectResult, threshold: number, display: Display): string[] {
  const { subject, verdict, reason, decidedBy, score, clusters, entropy } = result;
  const grounds = clusters
    ? [`Score ${score} against ${threshold}; ${agreementWords({ clusters, entropy: entropy! })}.`]
    : decidedBy === 'nobody'
      ? []
      : ['No model was asked.'];
  return [
    `${painted(verdict, display)}  ${clip(harmless(subject), display.width - 14)}`,
    ...indent([...messageLines(clip(reason, 1000)), ...grounds.map(display.colours.dim)]),
  ];
}

export function evalLines({ id, verdict, threshold, knownBad, subjects }: EvalResult, display: Display, all = false) {
  const passed = subjects.filter((subject) => subject.verdict === 'pass').length;
  const isMissed = knownBad && knownBad.verdict !== 'fail';
  const shown = subjects.filter(
    (subject) => all || (subject.verdict !== 'pass' && !(isMissed && subject.decidedBy === 'nobody')),
  );
  return [
    `${display.colours.cyan(harmless(id))}  ${painted(verdict, display)}  ${passed} of ${count(subjects.length, 'subject')} passed`,
    ...indent([
      ...(isMissed ? ['Its known-bad example was not rejected, so a pass would mean nothing.'] : []),
      ...(isMissed ? subjectLines(knownBad, threshold, display) : []),
      ...shown.flatMap((subject) => subjectLines(subject, threshold, display)),
    ]),
  ];
}

export function evalTotals(evals: EvalResult[]): string {
  const verdicts = evals.map(({ verdict }) => verdict);
  return `${count(evals.length, 'eval')}: ${breakdown(VERDICTS, verdicts)}`;
}

function promotionLines({ file, evals, promoted }: Ran): string[] {
  if (promoted) return [`Promoted ${count(promoted, 'verdict')} into ${harmless(file)}. Review the values there.`];
  if (promoted === 0)
    return ['Nothing to promote: a verdict must first hold in three runs that use no cached answer (--no-cache).'];
  const stable = evals.flatMap(({ subjects }) => subjects).filter(({ promotion }) => promotion).length;
  return stable > 0
    ? [`Stable: ${count(stable, 'verdict')}. \`redcheck eval --promote\` makes assertions of them.`]
    : [];
}

export function evalsReport(ran: Ran, display: Display, all = false): string {
  return paragraphs([
    ...ran.evals.map((result) => evalLines(result, display, all)),
    [display.colours.bold(evalTotals(ran.evals)), ...promotionLines(ran)],
  ]);
}

export function scoresReport({ total, byKind, items }: Scores, display: Display): string {
  const headings = ['items', 'right', 'false passes', 'false fails', 'unsure'];
  const row = (name: string, cells: (string | number)[]) =>
    [name.padEnd(6), ...cells.map((cell, index) => `${cell}`.padStart(headings[index]!.length))].join('  ');
  const marks = (name: string, { total: all, right, falsePasses, falseFails, unsure }: Marks) =>
    row(name, [all, right, falsePasses, falseFails, unsure]);
  const missed = items.filter(({ verdict, label }) => verdict !== label);
  return paragraphs([
    missed.map(({ id, label, verdict, reason }) =>
      clip(harmless(`${id}  labelled ${label}, judged ${verdict}: ${reason}`), display.width),
    ),
    [
      row('', headings),
      ...Object.entries(byKind).map(([kind, some]) => marks(kind, some)),
      display.colours.bold(marks('all', total)),
    ],
  ]);
}
