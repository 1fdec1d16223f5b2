import { Lines } from '../../model/lines.ts';
import type { Span } from '../../model/mutant.ts';

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

/** For many offsets of one text. As for Go's compiler, only a line feed ends a line. */
export function lineFinder(text: string): (offset: number) => number {
  const lines = new Lines(text, /\n/g);
  return (offset) => lines.lineOf(offset);
}

export function lineAround(text: string, offset: number): Span {
  const end = text.indexOf('\n', offset);
  return { start: text.lastIndexOf('\n', offset - 1) + 1, end: end < 0 ? text.length : end };
}

/** The offset at which each line starts. */
export function lineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
}

/** Code for a description: quoted if it is short, and otherwise named by `fallback`. */
export function quoted(text: string, { start, end }: Span, fallback: string): string {
  const code = end - start <= 40 ? text.slice(start, end) : '\n';
  return /[\n\r`]/.test(code) ? fallback : `\`${code}\``;
}
