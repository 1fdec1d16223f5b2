import type { Span } from '../../model/mutant.ts';

/** Text to write around a span, or in place of one token. */
export interface Edit extends Span {
  open: string;
  close: string;
  /** Among wrappings of the same span, a higher layer goes outside a lower one. */
  layer: number;
  replaces: boolean;
}

export function wrap({ start, end }: Span, open: string, close: string, layer: number): Edit {
  return { start, end, open, close, layer, replaces: false };
}

export function overwrite({ start, end }: Span, text: string): Edit {
  return { start, end, open: text, close: '', layer: -1, replaces: true };
}

export function applyEdits(text: string, edits: Edit[]): string {
  const outermostFirst = edits.toSorted((a, b) => a.start - b.start || b.end - a.end || b.layer - a.layer);
  const open: Edit[] = [];
  let written = '';
  let cursor = 0;
  const write = (offset: number, insertion: string) => {
    written += text.slice(cursor, offset) + insertion;
    cursor = Math.max(cursor, offset);
  };
  const closeUpTo = (offset: number) => {
    while (open.length > 0 && open.at(-1)!.end <= offset) {
      const { end, close } = open.pop()!;
      write(end, close);
    }
  };
  for (const edit of outermostFirst) {
    closeUpTo(edit.start);
    write(edit.start, edit.open);
    if (edit.replaces) cursor = edit.end;
    else open.push(edit);
  }
  closeUpTo(text.length);
  return written + text.slice(cursor);
}
