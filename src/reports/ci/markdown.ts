import { count } from '../figures.ts';
import { clip, harmless, messageLines, place } from '../text.ts';
import { type Bulletin, type Entry, titleOf } from './bulletin.ts';

/** Whole entries are left out past this size, so that the page also fits a GitHub comment's 65,536 characters. */
const ROOM = { entries: 40_000, tables: 10_000, notices: 10_000 };
const LONGEST_LINE = 1000;
const MOST_DETAILS = 30;

/** A user's text that makes no markup, link, mention, emoji or formula. It must not start a line. */
function plainText(text: string): string {
  return clip(harmless(text), LONGEST_LINE)
    .replace(/[\\`*_[\]<>&|~$#]|:(?=\/)|(?<=www)\./gi, String.raw`\$&`)
    .replace(/@|#(?=\d)|:(?=[\w\\+-]+:)/g, '$&&#8288;');
}

/** Like `plainText`, but code that stands in backticks is shown as code. */
export function withCode(text: string): string {
  const parts = clip(harmless(text), LONGEST_LINE).split(/((?<!`)`[^`]+`(?!`))/);
  return parts.map((part, index) => (index % 2 === 1 ? part : plainText(part))).join('');
}

/** The fence is longer than any run of backticks in the lines, so none of them can end it. */
export function fenced(lines: string[], language: string): string {
  const shown = lines.slice(0, MOST_DETAILS).map((line) => clip(line, LONGEST_LINE));
  const longest = (shown.join('\n').match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return [fence + language, ...shown, fence].join('\n');
}

function entryBlock(entry: Entry): string {
  const heading = `**${titleOf(entry)}** (${plainText(place(entry))}) ${withCode(entry.message)}`;
  return entry.details.length > 0 ? `${heading}\n\n${fenced(entry.details, 'diff')}` : heading;
}

function fitting(blocks: string[], room: number, rest: (hidden: number) => string): string[] {
  const shown = blocks.filter((block) => (room -= block.length + 2) >= 0);
  return shown.length === blocks.length ? shown : [...shown, rest(blocks.length - shown.length)];
}

function table([head = [], ...body]: string[][], room: number): string {
  const row = (cells: string[]) => `| ${cells.map(plainText).join(' | ')} |`;
  const rows = fitting(body.map(row), room, (hidden) => `| … and ${hidden} more |`);
  return [row(head), `|${' --- |'.repeat(head.length)}`, ...rows].join('\n');
}

export function markdownReport({ command, verdict, headline, entries, tables, notices }: Bulletin): string {
  const notes = notices.map(({ message, remedy }) => {
    const [first = '', ...rest] = [...messageLines(message), ...(remedy ? messageLines(remedy) : [])];
    return `**Note:** ${plainText(first)}${rest.length > 0 ? `\n\n${fenced(rest, 'text')}` : ''}`;
  });
  const blocks = [
    `## redcheck ${plainText(command)}: ${verdict}`,
    `**Result:** ${plainText(headline)}`,
    ...fitting(entries.map(entryBlock), ROOM.entries, (hidden) => `… and ${count(hidden, 'more finding')}.`),
    ...fitting(notes, ROOM.notices, (hidden) => `… and ${count(hidden, 'more note')}.`),
    ...tables.map((rows) => table(rows, ROOM.tables / tables.length)),
  ];
  return `${blocks.join('\n\n')}\n`;
}
