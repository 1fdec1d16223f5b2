import MarkdownIt, { type Token } from 'markdown-it';
import { oneLine, type Entry, type LedgerFile } from './ledger.ts';

const ID = String.raw`[A-Z][A-Z\d]*(?:[._-][A-Z\d]+)*[._-]?\d+[a-z]?`;
const ONLY_ID = new RegExp(String.raw`^\[?(${ID})\]?$`);
/** A mark or a capital must follow the id, since "UTF-8 is used throughout" is no rule. */
const ID_FIRST = new RegExp(
  String.raw`^(?:\[[ xX]\] )?(?:\[(${ID})\]:?|(${ID})(?:[:.)](?= |$)| [-–—:]|(?= [^a-z]|$)))(.*)$`,
);
const CRITICAL = /[([]critical[)\]]:?/i;

const plain = ({ children }: Token) =>
  oneLine(
    (children ?? [])
      .map(({ type, content }) => (type.endsWith('break') ? ' ' : type === 'html_inline' ? '' : content))
      .join(''),
  );

/** Finds each id that is followed by a sentence in a list item, a heading or a row of a table. */
export function readMarkdownLedger(file: string, text: string): LedgerFile {
  const tokens = new MarkdownIt({ html: true }).parse(text.replaceAll('\u00A0', ' '), {});
  const entries: Entry[] = [];
  const add = (token: Token, id: string, words: string, flagged = false) => {
    const rule = oneLine(words.replace(CRITICAL, '')).replace(/^[-–—:] /, '');
    const critical = flagged || CRITICAL.test(words);
    if (rule) entries.push({ id, rule, critical, tests: [], controls: [], origin: { file, line: token.map![0] + 1 } });
  };

  let headers: string[] = [];
  for (const [index, token] of tokens.entries()) {
    if (token.type === 'tr_open') {
      const cells = cellsFrom(tokens, index);
      if (tokens[index - 1]!.type === 'thead_open') headers = cells;
      else {
        const id = cells.map((cell) => ONLY_ID.exec(cell)?.[1]).find(Boolean);
        const longest = cells.filter((cell) => cell.includes(' ')).sort((a, b) => b.length - a.length)[0] ?? '';
        const named = cells.find(
          (cell, column) => /^(?:rule|requirement|statement)$/i.test(headers[column]!) && !ONLY_ID.test(cell),
        );
        const flagged = cells.some(
          (cell, column) =>
            /^critical$/i.test(cell) || (/^critical/i.test(headers[column]!) && /^(?:y|yes|true|x|✓|✔|✅)/i.test(cell)),
        );
        if (id) add(token, id, named ?? longest, flagged);
      }
    }
    const isHeading = tokens[index - 1]?.type === 'heading_open';
    if (token.type !== 'inline' || !(isHeading || tokens[index - 2]?.type === 'list_item_open')) continue;
    const [, bracketed, bare, words = ''] = ID_FIRST.exec(plain(token)) ?? [];
    const id = bracketed ?? bare;
    if (!id) continue;
    const isOnlyTitle = isHeading && words.trim().split(' ').length < 5 && !words.endsWith('.');
    const below = isOnlyTitle && tokens[index + 2]?.type === 'paragraph_open' ? plain(tokens[index + 3]!) : undefined;
    add(token, id, below ?? words, CRITICAL.test(words));
  }
  return { entries, includes: [] };
}

function cellsFrom(tokens: Token[], row: number): string[] {
  const cells: string[] = [];
  for (let index = row; tokens[index]!.type !== 'tr_close'; index++) {
    if (tokens[index]!.type === 'inline') cells.push(plain(tokens[index]!));
  }
  return cells;
}
