import { Problem } from '../../model/problem.ts';
import type { Place } from '../detect/place.ts';
import { wayTo } from './launch.ts';

/** A file that `init` looks after. */
export interface Edit {
  /** Absolute. */
  file: string;
  executable?: boolean;
  /** The text that the file should have. Both texts have LF line ends and no byte-order mark. */
  rewrite(present: string | undefined): string;
}

/** The two comment lines around what `init` wrote for a project, so that it can write it again. */
export function markersOf(place: Place, comment: (text: string) => string): [begin: string, end: string] {
  const project = wayTo(place) && ` ${encodeURI(wayTo(place))}`;
  return [comment(`redcheck:begin${project}`), comment(`redcheck:end${project}`)];
}

/** Replaces what lies between the markers, or else inserts the marked lines before the line of index `at`. */
export function withSection(
  file: string,
  lines: string[],
  [begin, end]: [string, string],
  body: string[],
  at: number,
): string[] {
  const [first, last] = [begin, end].map((marker) => lines.findIndex((line) => line.trim() === marker)) as [
    number,
    number,
  ];
  if (first < 0 && last < 0) return lines.toSpliced(at, 0, '', begin, ...body, end);
  if (first >= 0 && first < last) return lines.toSpliced(first + 1, last - first - 1, ...body);
  throw new Problem(
    'usage',
    `${file} has lost one of the lines "${begin}" and "${end}".`,
    'Delete what is left of that section, and run `redcheck init` again.',
  );
}
