import type { CheckedTest, Tell, TestsResult, TestVerdict } from '../checks/tests/findings.ts';
import type { Notice } from '../model/result.ts';
import {
  clip,
  count,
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

/** The tests to mend, most pressing first; then those with no verdict; the counts come last. */
export function testsReport(result: TestsResult & { obstacle?: Notice }, display: Display, all = false): string {
  const { colours, width } = display;
  const { brokenFiles, notices, obstacle, milliseconds } = result;
  const tests = withoutRepeats(result.tests);
  const findings = tests.filter((test) => rankOf(test) < Infinity).sort((a, b) => rankOf(a) - rankOf(b));
  const rest = (verdict: TestVerdict) => tests.filter((test) => test.verdict === verdict && rankOf(test) === Infinity);
  const shown = all ? findings : findings.slice(0, BRIEF.findings);
  const hidden = findings.length - shown.length;
  const proven = all || tests.length <= BRIEF.proven ? rest('proven') : [];
  const because = (message: string) => colours.dim(`  ${clip(messageLines(message)[0]!, width - 4)}`);
  const list = <Item>(title: string, items: Item[], show: (item: Item) => string[]) =>
    items.length === 0
      ? []
      : [colours.yellow(title), ...indent(firstFew(items, all ? Infinity : BRIEF.unjudged, show))];
  const counts = VERDICTS.map((verdict) => [tests.filter((test) => test.verdict === verdict).length, verdict] as const)
    .filter(([amount]) => amount > 0)
    .map(([amount, verdict]) => `${amount.toLocaleString('en')} ${verdict}`);
  return paragraphs([
    ...[...shown, ...proven].map((test) => checkedTestLines(test, display)),
    hidden > 0 ? [colours.dim(`… and ${count(hidden, 'more test')} to look at. Add --all to list every one.`)] : [],
    list(`Could not judge ${count(rest('unjudged').length, 'test')}:`, rest('unjudged'), (test) => [
      `${place(test)}  ${harmless(test.name)}`,
      because(test.evidence.summary),
    ]),
    list(`Set aside ${count(brokenFiles.length, 'test file')}, broken with no mutant on:`, brokenFiles, (broken) => [
      place(broken),
      because(broken.message),
    ]),
    notices.flatMap((notice) => noticeLines(notice, colours.yellow('Note:'))),
    [
      `${colours.bold(count(tests.length, 'test'))}${counts.length > 0 ? `: ${counts.join(', ')}` : ''} (${duration(milliseconds)})`,
    ],
    obstacle ? noticeLines(obstacle, colours.bold(colours.yellow('UNJUDGED'))) : [],
  ]);
}
