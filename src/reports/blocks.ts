// The parts that the terminal reports of several commands have in common.
import type { Outcome } from '../checks/survivors/outcome.ts';
import type { Notice, RunResult } from '../model/result.ts';
import { count } from './figures.ts';
import { clip, type Colours, type Display, firstFew, indent, messageLines, noticeLines, place } from './text.ts';

export function verdictWord(verdict: Outcome, { bold, green, red, yellow }: Colours): string {
  return bold({ PASS: green, FAIL: red, UNJUDGED: yellow }[verdict](verdict));
}

export function notes(notices: Notice[], { colours }: Pick<Display, 'colours'>): string[] {
  return notices.flatMap((notice) => noticeLines(notice, colours.yellow('Note:')));
}

/** The first line of a tool's message, to stand under what it explains. */
export function because(message: string | undefined, { colours, width }: Display): string[] {
  return message ? [colours.dim(`  ${clip(messageLines(message)[0]!, width - 4)}`)] : [];
}

/** Makes titled lists of at most `most` items. A list with no items has no title either. */
export function lister({ colours }: Display, most: number) {
  return <Item>(title: string, items: readonly Item[], show: (item: Item) => string | string[]): string[] =>
    items.length === 0 ? [] : [colours.yellow(title), ...indent(firstFew(items, most, show))];
}

export function brokenFileLines(brokenFiles: RunResult['brokenFiles'], display: Display, most: number): string[] {
  const title = `Set aside ${count(brokenFiles.length, 'test file')}, broken with no mutant on:`;
  return lister(display, most)(title, brokenFiles, (broken) => [place(broken), ...because(broken.message, display)]);
}
