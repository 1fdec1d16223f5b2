import type { Span } from './mutant.ts';

/** Both count from 1. Columns are UTF-16 units of the text as stored, so a byte-order mark takes one. */
export interface Position {
  line: number;
  column: number;
}

/** Turns offsets in a text into lines and columns, and back. */
export class Lines {
  readonly text: string;
  readonly #spans: Span[] = [];

  constructor(text: string, lineEnds = /\r\n|\n|\r/g) {
    this.text = text;
    let start = 0;
    for (const match of text.matchAll(lineEnds)) {
      this.#spans.push({ start, end: match.index });
      start = match.index + match[0].length;
    }
    this.#spans.push({ start, end: text.length });
  }

  /** A final line end starts no further line. */
  get count(): number {
    return this.#spans.length - (/[\r\n]/.test(this.text.at(-1) ?? '') ? 1 : 0);
  }

  /** Without its line end. A line past the last is empty and lies at the end of the text. */
  span(line: number): Span {
    return this.#spans[line - 1] ?? { start: this.text.length, end: this.text.length };
  }

  lineOf(offset: number): number {
    let [low, high] = [1, this.#spans.length];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.span(middle).start <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  position(offset: number): Position {
    const line = this.lineOf(offset);
    return { line, column: offset - this.span(line).start + 1 };
  }

  offset({ line, column }: Position): number {
    return this.span(line).start + column - 1;
  }
}
