import type { Patch } from '../model/mutant.ts';
import type { Lines } from '../model/lines.ts';

/** The whole lines that a patch changes, without the indentation that they share. */
export interface Diff {
  removed: string[];
  added: string[];
}

export function diffOf(lines: Lines, { start, end, replacement }: Omit<Patch, 'file'>): Diff {
  const from = lines.span(lines.lineOf(start)).start;
  const to = lines.span(lines.lineOf(end)).end;
  const split = (text: string) => text.replace(/^\uFEFF/, '').split(/\r\n|\n|\r/);
  const removed = split(lines.text.slice(from, to));
  const added = split(lines.text.slice(from, start) + replacement + lines.text.slice(end, to));
  while (added.length > 0 && removed.length > 0 && added[0] === removed[0])
    for (const side of [removed, added]) side.shift();
  while (added.length > 0 && added.at(-1) === removed.at(-1)) for (const side of [removed, added]) side.pop();

  const filled = (side: string[]) => side.filter((line) => line.trim() !== '');
  const indent = filled([...removed, ...added]).reduce((least, line) => Math.min(least, line.search(/\S/)), Infinity);
  const tidy = (side: string[]) => filled(side).map((line) => line.slice(indent).trimEnd());
  return { removed: tidy(removed), added: tidy(added) };
}
