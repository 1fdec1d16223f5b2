import type { ComponentChildren } from 'preact';
import { number } from '../../figures.ts';
import { linesOf } from './store.ts';

export interface CodeLine {
  text: string;
  number?: number;
  mark?: 'removed' | 'added' | 'noted';
  /** The columns, from 0, that the change itself covers. */
  focus?: [from: number, to: number];
}

const CONTEXT = 3;
const MOST_LINES = 14;
/** A minified line would fill the page, so only this much around the change is shown. */
const LONGEST_LINE = 400;

// mutation-testing-elements knows no Go, and takes `plain` for any file that it does not know.
Prism.languages.plain = Prism.languages.extend('clike', {
  string: { pattern: /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'|`[^`]*`/, greedy: true },
  keyword:
    /\b(?:break|case|chan|const|continue|default|defer|else|fallthrough|for|func|go|goto|if|import|interface|map|package|range|return|select|struct|switch|type|var)\b/,
  boolean: /\b(?:true|false|nil|iota)\b/,
});

function grammarOf(file: string): object {
  return Prism.languages[file.endsWith('.go') ? 'plain' : file.endsWith('.cs') ? 'cs' : 'typescript']!;
}

function flatten(content: PrismToken['content'], type = ''): [text: string, type: string][] {
  if (typeof content === 'string') return [[content, type]];
  return Array.isArray(content)
    ? content.flatMap((part) => flatten(part, type))
    : flatten(content.content, content.type);
}

function highlighted({ text, focus: [from, to] = [0, 0] }: CodeLine, file: string, indent: number): ComponentChildren {
  const start = text.length > LONGEST_LINE ? Math.max(indent, from - LONGEST_LINE / 4) : indent;
  const shown = text.slice(start, start + LONGEST_LINE);
  // Lines are coloured one at a time, so the inside of a block comment must be told by its look.
  const tokens = /^\s*(\/\*|\*(\s|\/|$))/.test(shown)
    ? flatten(shown, 'comment')
    : flatten(Prism.tokenize(shown, grammarOf(file)));
  const between = (low: number, high: number) => {
    let offset = start;
    return tokens.map(([piece, type]) => {
      const part = piece.slice(Math.max(0, low - offset), Math.max(0, high - offset));
      offset += piece.length;
      return part && (type ? <span class={`token ${type}`}>{part}</span> : part);
    });
  };
  return [
    start > indent && '…',
    between(0, from),
    to > from && <mark>{between(from, to)}</mark>,
    between(to, Infinity),
    text.length > start + LONGEST_LINE && '…',
  ];
}

export function Code({ file, lines, caption }: { file: string; lines: CodeLine[]; caption?: ComponentChildren }) {
  const indents = lines.map(({ text }) => text.search(/\S/)).filter((column) => column >= 0);
  const indent = indents.length > 0 ? Math.min(...indents) : 0;
  return (
    <figure class="code">
      {caption && <figcaption>{caption}</figcaption>}
      <div class="lines">
        {lines.map((line, index) => (
          <div key={index} class={line.mark}>
            <span class="gutter">{line.number}</span>
            <span class="sign">{line.mark === 'removed' ? '−' : line.mark === 'added' ? '+' : ''}</span>
            <code>{highlighted(line, file, indent)}</code>
          </div>
        ))}
      </div>
    </figure>
  );
}

function shortened(lines: CodeLine[], most = MOST_LINES): CodeLine[] {
  if (lines.length <= most + 1) return lines;
  return [...lines.slice(0, most), { text: `// … ${number(lines.length - most)} more lines`, mark: lines[most]!.mark }];
}

function numbered(all: string[], first: number, last: number): CodeLine[] {
  const start = Math.max(1, first);
  return all.slice(start - 1, Math.max(0, last)).map((text, index) => ({ text, number: start + index }));
}

function inContext(all: string[], first: number, last: number, middle: CodeLine[]): CodeLine[] {
  const lines = [...numbered(all, first - CONTEXT, first - 1), ...middle, ...numbered(all, last + 1, last + CONTEXT)];
  const isFilled = ({ text, mark }: CodeLine) => mark !== undefined || text.trim() !== '';
  return lines.slice(lines.findIndex(isFilled), lines.findLastIndex(isFilled) + 1);
}

/** Some lines, marked, with those around them. */
export function excerpt(text: string, first: number, last: number): CodeLine[] {
  const all = linesOf(text);
  const marked = numbered(all, first, last).map((line) => ({ ...line, mark: 'noted' as const }));
  return inContext(all, first, last, shortened(marked));
}

/** Exactly some lines, with one of them marked. */
export function passage(text: string, first: number, last: number, noted: number | undefined): CodeLine[] {
  const lines = numbered(linesOf(text), first, last);
  return shortened(
    lines.map((line) => (line.number === noted ? { ...line, mark: 'noted' } : line)),
    4 * MOST_LINES,
  );
}

/** Old lines and new ones. Where each side is one line, what differs is picked out. */
export function change(removed: string[], added: string[], first?: number): CodeLine[] {
  const [before = '', after = ''] = [removed[0], added[0]];
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head += 1;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  // A word or an operator that changes is picked out whole.
  const joins = (text: string, at: number) =>
    /^(\w\w|[<>=!&|+*-]{2}|[\uD800-\uDBFF].)$/.test(text.slice(at - 1, at + 1));
  while (head > 0 && (joins(before, head) || joins(after, head))) head -= 1;
  while (tail > 0 && (joins(before, before.length - tail) || joins(after, after.length - tail))) tail -= 1;
  const isOneLine = removed.length === 1 && added.length === 1;
  const side = (texts: string[], mark: CodeLine['mark'], start?: number) =>
    shortened(
      texts.map((text, index) => ({
        text,
        mark,
        number: start && start + index,
        focus: isOneLine ? [head, text.length - tail] : undefined,
      })),
    );
  return [...side(removed, 'removed', first), ...side(added, 'added')];
}

type Position = { line: number; column: number };

/** A mutant as a change to its lines, with those around them. */
export function mutation(
  text: string,
  { location: { start, end }, replacement }: { location: { start: Position; end: Position }; replacement: string },
): CodeLine[] {
  const all = linesOf(text);
  const removed = all.slice(start.line - 1, end.line);
  const added = linesOf(removed[0]!.slice(0, start.column - 1) + replacement + removed.at(-1)!.slice(end.column - 1));
  let [first, last] = [start.line, end.line];
  for (; added.length > 0 && added[0] === removed[0]; first += 1) for (const side of [removed, added]) side.shift();
  for (; added.length > 0 && added.at(-1) === removed.at(-1); last -= 1)
    for (const side of [removed, added]) side.pop();
  return inContext(
    all,
    first,
    last,
    change(
      removed,
      added.filter((line) => line.trim() !== ''),
      first,
    ),
  );
}
