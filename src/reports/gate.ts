import type { StepResult } from '../checks/gate/steps.ts';
import type { Outcome } from '../checks/survivors/outcome.ts';
import type { Notice } from '../model/result.ts';
import { verdictWord, notes } from './blocks.ts';
import type { Bulletin, Entry } from './ci/bulletin.ts';
import { redEntries } from './ci/bulletins.ts';
import { WHICH_IS_WRONG } from './hook.ts';
import { redTestsOf } from './summary.ts';
import { firstFew, place, clip, type Display, duration, harmless, indent, messageLines, paragraphs } from './text.ts';

/** What a gate found. `Result` is the answer of one of redcheck's own commands. */
export interface GateSummary<Result> {
  verdict: Outcome;
  tier: string;
  /** Every step of the tier, in the order of running. */
  steps: StepResult<Result>[];
  notices: Notice[];
  milliseconds: number;
}

const LONGEST_NAME = 40;
const MOST_RED_TESTS = 10;

export const stopperOf = <Result>({ steps }: GateSummary<Result>) =>
  steps.find(({ verdict }) => verdict === 'FAIL' || verdict === 'UNJUDGED');

function redEntriesOf(summary: GateSummary<unknown>): Entry[] {
  const { tests = [], brokenFiles = [] } = stopperOf(summary)?.red ?? {};
  return redEntries({ redTests: redTestsOf(tests), brokenFiles }, 'error');
}

function headlineOf(summary: GateSummary<unknown>): string {
  const stopper = stopperOf(summary);
  const ending = stopper
    ? `stopped at ${stopper.name}`
    : summary.verdict === 'PASS'
      ? 'passed'
      : 'had nothing to check';
  return harmless(`the ${summary.tier} gate ${ending}`);
}

/** The verdict, a line for each step, and the whole answer of the step that stopped the gate. */
export function gateReport<Result>(
  summary: GateSummary<Result>,
  display: Display,
  textOf: (result: Result, display: Display) => string,
): string {
  const { dim, green, yellow } = display.colours;
  const paints = { PASS: green, FAIL: display.colours.red, UNJUDGED: yellow, SKIPPED: dim, 'NOT RUN': dim };
  const { verdict, steps, notices, milliseconds } = summary;
  const names = steps.map(({ name }) => clip(harmless(name), LONGEST_NAME));
  const width = Math.max(...names.map(({ length }) => length));
  const rows = steps.map((step, index) => {
    const time = paints[step.verdict] === dim ? '' : ` (${duration(step.milliseconds)})`;
    const outcome = paints[step.verdict](step.verdict.padEnd(8));
    return [outcome, names[index]!.padEnd(width), harmless(step.message) + time].join('  ').trimEnd();
  });
  const { result, details } = stopperOf(summary) ?? {};
  const red = firstFew(redEntriesOf(summary), MOST_RED_TESTS, (entry) => [
    `${place(entry)}  ${entry.message}`,
    ...indent(entry.details),
  ]);
  return paragraphs([
    [`${verdictWord(verdict, display.colours)}  ${headlineOf(summary)} (${duration(milliseconds)})`],
    indent(rows),
    notes(notices, display),
    red.length > 0 ? [...red, WHICH_IS_WRONG] : [],
    details ? messageLines(details) : [],
    result ? [textOf(result, display).trimEnd()] : [],
  ]);
}

export function gateBulletin<Result>(summary: GateSummary<Result>, bulletinOf: (result: Result) => Bulletin): Bulletin {
  const { verdict, tier, steps, notices } = summary;
  const inner = steps.flatMap(({ result }) => (result ? [bulletinOf(result)] : [])).reverse();
  const stopper = stopperOf(summary);
  const rows = steps.map((step) => [step.name, step.verdict, step.message]);
  return {
    command: `gate ${tier}`,
    verdict,
    headline: stopper ? `${headlineOf(summary)}: ${stopper.message}` : headlineOf(summary),
    entries: [...redEntriesOf(summary), ...inner.flatMap(({ entries }) => entries)],
    tables: [[['Step', 'Verdict', 'Result'], ...rows], ...inner.flatMap(({ tables }) => tables)],
    notices: [
      ...(stopper?.details ? [{ message: `${stopper.message}\n${stopper.details}` }] : []),
      ...notices,
      ...inner.flatMap((one) => one.notices),
    ],
  };
}
