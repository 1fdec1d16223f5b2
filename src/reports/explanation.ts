import type { Status, TestName } from '../model/result.ts';
import { causeLines } from './cause.ts';
import type { Diff } from './diff.ts';
import { count } from './figures.ts';
import type { MutantName } from './summary.ts';
import {
  diffLines,
  firstFew,
  harmless,
  indent,
  messageLines,
  paragraphs,
  place,
  testLine,
  type Display,
} from './text.ts';

export interface ExplainedVerdict {
  status: Status;
  reason?: string;
  killedBy?: TestName;
}

/** One mutant in full. */
export interface Explanation extends MutantName {
  diff: Diff;
  /** The tests that reached it in the last run, as far as its report lists them. */
  tests: TestName[];
  testCount: number;
  /** The file was edited after the last run, and the mutant was found again by its id. */
  sourceChanged: boolean;
  /** What the last run reported. */
  recorded: ExplainedVerdict;
  /** What the tests do now with the change written into a copy of the source. */
  replayed: ExplainedVerdict;
}

const MEANING: Record<Status, string> = {
  Killed: 'killed',
  Timeout: 'timed out',
  Survived: 'survived (every test passes)',
  NoCoverage: 'survived (no test runs it)',
  CompileError: 'rejected by the compiler',
  RuntimeError: 'could not be judged',
  Ignored: 'set aside',
};

const LISTED_TESTS = 20;
const REASON_LINES = 12;

export function explanationReport(explanation: Explanation, display: Display): string {
  const { colours } = display;
  const { id, description, family, tests, testCount, recorded, replayed } = explanation;
  const verdictLines = (label: string, { status, reason, killedBy }: ExplainedVerdict) => [
    `${colours.bold(label)} ${MEANING[status]}${killedBy ? ` by ${testLine(killedBy)}` : ''}`,
    ...indent(reason ? firstFew(messageLines(reason), REASON_LINES, colours.dim) : []),
  ];
  return paragraphs([
    [
      `${colours.cyan(place(explanation))}  ${harmless(description)}  ${colours.dim(harmless(`[${id}] ${family}`))}`,
      ...indent(diffLines(explanation.diff, display, Infinity)),
    ],
    explanation.cause && replayed.status === 'Survived' ? causeLines(explanation.cause, LISTED_TESTS) : [],
    testCount > 0
      ? [`Run by ${count(testCount, 'test')}:`, ...indent(firstFew(tests, LISTED_TESTS, testLine, testCount))]
      : [],
    explanation.sourceChanged ? ['The file has changed since the last run. The mutant was found again by its id.'] : [],
    [...verdictLines('Last run:', recorded), ...verdictLines('Replayed now as a real patch:', replayed)],
  ]);
}
