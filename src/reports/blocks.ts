// The parts that the terminal reports of several commands have in common.
import type { Outcome } from '../checks/survivors/outcome.ts';
import type { Notice, RunResult } from '../model/result.ts';
import { count, number } from './figures.ts';
import { clip, type Colours, type Display, firstFew, indent, messageLines, noticeLines, place } from './text.ts';

export function verdictWord(verdict: Outcome, { bold, green, red, yellow }: Colours): string {
  return bold({ PASS: green, FAIL: red, UNJUDGED: yellow }[verdict](verdict));
}

export function notes(notices: Notice[], { colours }: Pick<Display, 'colours'>): string[] {
  return notices.flatMap((notice) => noticeLines(notice, colours.yellow('Note:')));
}

/** The first line of a tool's message, to stand under what it explains. */
function because(message: string | undefined, { colours, width }: Display): string[] {
  return message ? [colours.dim(`  ${clip(messageLines(message)[0]!, width - 4)}`)] : [];
}

/** Makes titled lists of at most `most` items. A list with no items has no title either. */
export function lister({ colours }: Display, most: number) {
  return <Item>(title: string, items: readonly Item[], show: (item: Item) => string | string[]): string[] =>
    items.length === 0 ? [] : [colours.yellow(title), ...indent(firstFew(items, most, show))];
}

/** Makes lists whose items have a reason. In one that is too long to show, items with the same reason share an entry. */
export function reasonLister(display: Display, most: number) {
  return <Item>(
    title: string,
    items: readonly Item[],
    describe: (item: Item) => [name: string, reason: string | undefined],
  ): string[] => {
    const entries = items.map(describe).map(([name, reason]) => ({ name, reason: because(reason, display) }));
    const isLong = entries.length > most;
    const groups = [...Map.groupBy(entries, ({ reason }, index) => (isLong && reason[0]) || index).values()];
    const shown = groups.slice(0, most);
    const hidden = entries.length - shown.flat().length;
    const lines = shown.flatMap(([first, ...others]) => [
      first!.name,
      ...first!.reason,
      ...(others.length > 0 ? [display.colours.dim(`  The same goes for ${number(others.length)} more.`)] : []),
    ]);
    return lister(display, Infinity)(title, hidden > 0 ? [...lines, `… and ${number(hidden)} more`] : lines, String);
  };
}

export function brokenFileLines(brokenFiles: RunResult['brokenFiles'], display: Display, most: number): string[] {
  const title = `Set aside ${count(brokenFiles.length, 'test file')}, broken with no mutant on:`;
  return reasonLister(display, most)(title, brokenFiles, (broken) => [place(broken), broken.message]);
}
