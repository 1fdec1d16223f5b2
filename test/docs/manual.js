import fs from 'node:fs';
import path from 'node:path';
import MarkdownIt from 'markdown-it';
import { globSync } from 'tinyglobby';
import { CHECKOUT } from '../app/little-project.js';

/** Each page with its fenced examples, inline code, links and headings. */
export const PAGES = globSync(['README.md', 'docs/*.md', 'examples/*/README.md'], { cwd: CHECKOUT })
  .sort()
  .map((file) => {
    const text = fs.readFileSync(path.join(CHECKOUT, file), 'utf8');
    const tokens = new MarkdownIt().parse(text, {});
    const inline = tokens.flatMap(({ children }) => children ?? []);
    const examples = tokens.flatMap(({ type, info, content, map }, index) =>
      type === 'fence'
        ? { place: `${file}:${map[0] + 1}`, language: info, code: content, lead: tokens[index - 2]?.content ?? '' }
        : [],
    );
    return {
      file,
      text,
      examples,
      spans: inline.filter(({ type }) => type === 'code_inline').map(({ content }) => content),
      firstCells: tokens.filter((_, index) => tokens[index - 2]?.type === 'tr_open').map(({ content }) => content),
      links: inline.flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []),
      headings: tokens.filter((_, index) => tokens[index - 1]?.type === 'heading_open').map(({ content }) => content),
    };
  });

/** The arguments of each redcheck command in some shell lines. */
export function commandsIn(code) {
  return code.split(/\n|&&/).flatMap((line) => {
    const [, rest] = /^\s*(?:\$ |run: )?(?:\w+=\S+\s+)*(?:npx (?:--no )?)?redcheck(\s.*|)$/.exec(line) ?? [];
    const words = rest?.replace(/\s#\s.*/, '').matchAll(/'([^']*)'|"([^"]*)"|(\S+)/g);
    return words ? [Array.from(words, ([, single, double, bare]) => single ?? double ?? bare)] : [];
  });
}

/** It holds a placeholder such as `NAME` or `[paths]`, or needs a model that a test does not have. */
export const isPattern = (args) => args.some((word) => /^\[|^[A-Z]+$|\bNAME\b|^--model/.test(word));
