import { harmless, messageLines, paragraphs, type Display } from '../text.ts';
import type { Part } from './data.ts';

/** Where a report went and, for a page, what it lacks. */
export function writtenReport(output: string, parts: Part[] | undefined, { colours }: Display): string {
  const lacks = (parts ?? []).flatMap(({ name, state, advice }) =>
    advice ? `${colours.yellow(`${name} (${state}):`)} ${messageLines(advice).join(' ')}` : [],
  );
  return paragraphs([[`Wrote ${harmless(output)}`], lacks]);
}
