import type { CheckedTest, Tell, TestsResult, TestVerdict } from '../checks/tests/findings.ts';
import type { Notice } from '../model/result.ts';
import { verdictWord, notes, reasonLister, brokenFileLines } from './blocks.ts';
import { breakdown, count } from './figures.ts';
import { duration, harmless, indent, messageLines, noticeLines, paragraphs, place, type Display } from './text.ts';

const BRIEF = { findings: 15, unjudged: 10, proven: 3 };
const VERDICTS: TestVerdict[] = ['hollow', 'weak', 'proven', 'unjudged'];

/** Lower is more pressing. A constant that nothing pins can be wrong with every test proven, so it ranks high. */
export function rankOf({ verdict, tells }: CheckedTest): number {
  const ranks = tells.map(({ kind, pinnedElsewhere }) => {
    if (kind === 'mirror') return pinnedElsewhere ? 6 : 1;
    return kind === 'implementation-name' ? 5 : 3;
  });
  return Math.min({ hollow: 0, weak: 2, proven: Infinity, unjudged: Infinity }[verdict], ...ranks);
}

/** Tests that share a deaf fake would all repeat it, so only the first does. */
export function withoutRepeats(tests: CheckedTest[]): CheckedTest[] {
  const told = new Set<string>();
  const isNew = ({ kind, message }: Tell) => kind !== 'deaf-fake' || (!told.has(message) && told.add(message));
  return tests.map((test) => ({ ...test, tells: test.tells.filter(isNew) }));
}

export function checkedTestLines(test: CheckedTest, { colours }: Display): string[] {
  const { name, verdict, evidence, tells } = test;
  const paint = { proven: colours.green, weak: colours.yellow, hollow: colours.red, unjudged: colours.dim }[verdict];
  const told = tells.map(
    ({ kind, message, remedy }) => `${colours.yellow(`${kind}:`)} ${harmless(`${message} ${remedy}`)}`,
  );
  const summary = verdict === 'proven' && tells.length > 0 ? [] : [messageLines(evidence.summary)[0]!];
  return [`${colours.cyan(place(test))}  "${harmless(name)}" is ${paint(verdict)}`, ...indent([...summary, ...told])];
}

/** The rows of one table, in groups of which the same is to be said. */
export function alikeRows(tests: CheckedTest[]): CheckedTest[][] {
  const said = ({ id, file, line, verdict, tells }: CheckedTest) =>
    JSON.stringify([file, line ?? id, verdict, tells.map(({ message }) => message)]);
  return [...Map.groupBy(tests, said).values()];
}

/** The tests to mend, most pressing first; then those with no verdict; the counts come last. */
export function testsReport(result: TestsResult & { obstacle?: Notice }, display: Display, all = false): string {
  const { colours } = display;
  const { brokenFiles, notices, obstacle, milliseconds } = result;
  const tests = withoutRepeats(result.tests);
  const findings = tests.filter((test) => rankOf(test) < Infinity).sort((a, b) => rankOf(a) - rankOf(b));
  const rest = (verdict: TestVerdict) => tests.filter((test) => test.verdict === verdict && rankOf(test) === Infinity);
  const shown = all ? findings.map((test) => [test]) : alikeRows(findings).slice(0, BRIEF.findings);
  const hidden = findings.length - shown.flat().length;
  const proven = all || tests.length <= BRIEF.proven ? rest('proven') : [];
  const most = all ? Infinity : BRIEF.unjudged;
  const list = reasonLister(display, most);
  const verdicts = tests.map(({ verdict }) => verdict);
  const counts = tests.length > 0 ? `: ${breakdown(VERDICTS, verdicts)}` : '';
  return paragraphs([
    ...shown.map(([test, ...others]) => [
      ...checkedTestLines(test!, display),
      ...(others.length > 0
        ? [colours.dim(`  The same goes for ${count(others.length, 'more row')} of its table.`)]
        : []),
    ]),
    ...proven.map((test) => checkedTestLines(test, display)),
    hidden > 0 ? [colours.dim(`… and ${count(hidden, 'more test')} to look at. Add --all to list every one.`)] : [],
    list(`Could not judge ${count(rest('unjudged').length, 'test')}:`, rest('unjudged'), (test) => [
      `${place(test)}  ${harmless(test.name)}`,
      test.evidence.summary,
    ]),
    brokenFileLines(brokenFiles, display, most),
    notes(notices, display),
    [`${colours.bold(count(tests.length, 'test'))}${counts} (${duration(milliseconds)})`],
    obstacle ? noticeLines(obstacle, verdictWord('UNJUDGED', colours)) : [],
  ]);
}
