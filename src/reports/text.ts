import { stripVTControlCharacters, styleText } from 'node:util';
import type { Notice, TestName } from '../model/result.ts';
import type { Diff } from './diff.ts';
import { number } from './figures.ts';

const STYLES = ['bold', 'dim', 'red', 'green', 'yellow', 'cyan'] as const;

export type Colours = Record<(typeof STYLES)[number], (text: string) => string>;

/** What the reader's terminal can show. */
export interface Display {
  colours: Colours;
  width: number;
}

export function display(colour: boolean, width = 120): Display {
  const painters = STYLES.map((style) => [
    style,
    (text: string) => (colour ? styleText(style, text, { validateStream: false }) : text),
  ]);
  return { colours: Object.fromEntries(painters), width: Math.max(60, width) };
}

/** For text that no terminal will show. */
export const PLAIN = display(false, 200);

/** Control characters, line separators and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

/** A user's text as one line that can do nothing to a terminal. Control characters are shown as escapes. */
export function harmless(text: string): string {
  return text.replace(UNSAFE, (character) => {
    if (character === '\t') return '  ';
    if (character === '\n') return String.raw`\n`;
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

/** The lines of a tool's message, without its colours. */
export function messageLines(message: string): string[] {
  return stripVTControlCharacters(message).trim().split(/\r?\n/).map(harmless);
}

export function clip(text: string, width: number): string {
  return text.length <= width ? text : `${text.slice(0, width - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

export function duration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 10) return `${(milliseconds / 1000).toFixed(1)} s`;
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function place({ file, line }: { file: string; line?: number }): string {
  return harmless(line ? `${file}:${line}` : file);
}

export function testLine(test: TestName): string {
  return `${place(test)}  ${harmless(test.name)}`;
}

/** At most `most` items, then a line that counts the rest. */
export function firstFew<Item>(
  items: readonly Item[],
  most: number,
  show: (item: Item) => string | string[],
  total = items.length,
): string[] {
  const shown = items.slice(0, most);
  const rest = total - shown.length;
  return [...shown.flatMap(show), ...(rest > 0 ? [`… and ${number(rest)} more`] : [])];
}

export const indent = (lines: string[]) => lines.map((line) => `  ${line}`);

/** Joins the blocks that have lines, with an empty line between them. */
export function paragraphs(blocks: string[][]): string {
  return `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

export function noticeLines({ message, remedy }: Notice, label: string): string[] {
  const [first, ...rest] = messageLines(message);
  return [`${label} ${first}`, ...indent([...rest, ...(remedy ? messageLines(remedy) : [])])];
}

export function diffLines({ removed, added }: Diff, { colours, width }: Display, most: number): string[] {
  const room = width - 4;
  const [before = '', after = ''] = [removed[0], added[0]].map((line) => harmless(line ?? ''));
  // A long line is cut from the left as well, so that the change itself stays in view.
  const changeAt = added.length > 0 ? before.split('').findIndex((unit, index) => unit !== after[index]) : 0;
  const skip = changeAt > room - 20 ? changeAt - Math.floor(room / 2) : 0;
  const side = (lines: string[], sign: string, paint: (text: string) => string) =>
    firstFew(
      lines.map((line, index) => (index === 0 && skip > 0 ? `…${harmless(line).slice(skip)}` : harmless(line))),
      lines.length === most + 1 ? most + 1 : most,
      (line) => clip(line, room),
    ).map((line) => paint(`${sign} ${line}`));
  return [...side(removed, '-', colours.red), ...side(added, '+', colours.green)];
}

/** GitHub obeys a log line that starts with `::` or holds `##[`. A zero-width space leaves the text as it looks. */
export function withoutCommands(text: string): string {
  return text.replace(/^([^\S\n]*:)(?=:)|(##)(?=\[)/gm, '$1$2\u200B');
}

/** `##[` can only be in a string, where an escape means the same and is no command in a log. */
export function asJson(data: unknown): string {
  return `${JSON.stringify(data, null, 2).replaceAll('##[', String.raw`##\u005b`)}\n`;
}
