import type { ComponentChildren } from 'preact';
import type { PartName, Tone } from '../data.ts';
import type { Route } from './route.ts';

/** One line of a list. */
export interface Row {
  id: string;
  /** What the filters go by. */
  kind: string;
  tone: Tone;
  /** It is listed with the others, but is not one of them and is not counted. */
  isAside?: boolean;
  /** What a search looks through. */
  words(): (string | undefined)[];
  brief(): ComponentChildren;
  detail(route: Route, move: Move): ComponentChildren;
}

export type Move = (change: Partial<Route>) => void;

/** A list, and the chosen row in full beside it. */
export interface View {
  label: string;
  /** The command whose answer it shows. */
  part?: PartName;
  rows: Row[];
  rowHeight: number;
  /** In place of an empty list, if its part is there. */
  whenEmpty: string;
  /** Above the list, in place of the filters. */
  legend?: ComponentChildren;
  /** The row that another name stands for. */
  resolve?(id: string): string | undefined;
}

const texts = new WeakMap<Row, string>();

/** The rows that hold every word, in any letter case. */
export function search(rows: Row[], query = ''): Row[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return rows;
  return rows.filter((row) => {
    if (!texts.has(row)) texts.set(row, [row.id, row.kind, ...row.words()].join('\n').toLowerCase());
    return words.every((word) => texts.get(row)!.includes(word));
  });
}
