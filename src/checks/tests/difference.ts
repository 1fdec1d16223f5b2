import type { Sketch } from '../../model/trace.ts';

/** How a value under a mutant differs from the right one. */
export interface Difference {
  /** `far` is a value of the right kind, but no near miss. `absurd` is a missing value or one of another kind. */
  grade: 'near' | 'far' | 'absurd';
  /** The way to the part that differs, such as `.lines[0].cents`. */
  path: string;
  wrong: Sketch | undefined;
}

const GRADES = ['near', 'far', 'absurd'];
export const NONSENSE = /NaN|undefined|null|Infinity|\[object |<nil>/g;

function gradeOfNumber(right: number, wrong: number, isPart: boolean): Difference['grade'] {
  if (!Number.isFinite(right)) return 'near';
  if (!Number.isFinite(wrong)) return 'absurd';
  // A negative number shows that the sign carries meaning, and then a flip is a near miss.
  if (right < 0 && wrong === -right) return 'near';
  if (right === 0 ? wrong < 0 : Math.sign(right) !== Math.sign(wrong)) return 'far';
  const step = Number.isInteger(right) ? 1 : Math.abs(right) / 10;
  // In a collection, a value from elsewhere in it is as plausible as a neighbour.
  return isPart || Math.abs(wrong - right) <= step ? 'near' : 'far';
}

function gradeOf(right: Sketch, wrong: Sketch | undefined, isPart: boolean): Difference['grade'] {
  // Something that should not be there, and an element of a page or an error that should, are effects added and missing.
  if (right.kind === 'nothing') return wrong && wrong.kind !== 'nothing' ? 'near' : 'absurd';
  if (right.kind === 'element' || right.kind === 'error') return 'near';
  if (right.kind !== wrong?.kind) return 'absurd';
  switch (right.kind) {
    case 'number':
      return gradeOfNumber(Number(right.value), Number(wrong.value), isPart);
    case 'text': {
      const nonsenseIn = ({ value }: Sketch) => value.match(NONSENSE)?.length ?? 0;
      return wrong.value.trim() === '' || nonsenseIn(wrong) > nonsenseIn(right) ? 'absurd' : 'near';
    }
    case 'date':
      return wrong.value === 'NaN' ? 'absurd' : 'near';
    case 'list':
      return wrong.value === '0' ? 'absurd' : 'near';
    default:
      return 'near';
  }
}

/** The gravest difference. Nothing if the sketches are alike. */
export function difference(
  right: Sketch,
  wrong: Sketch | undefined,
  path = '',
  inList = false,
): Difference | undefined {
  const isAlike = right.kind === wrong?.kind && right.value === wrong.value;
  const found: (Difference | undefined)[] = isAlike ? [] : [{ grade: gradeOf(right, wrong, inList), path, wrong }];
  if (right.kind === wrong?.kind && right.parts && wrong.parts && (isAlike || right.kind === 'list')) {
    const isList = right.kind === 'list';
    const way = (key: string) =>
      isList || !/^[\w$]+$/.test(key) ? `${path}[${isList ? key : JSON.stringify(key)}]` : `${path}.${key}`;
    for (const [key, part] of Object.entries(wrong.parts)) {
      if (Object.hasOwn(right.parts, key)) found.push(difference(right.parts[key]!, part, way(key), inList || isList));
      else if (!isList) found.push({ grade: 'near', path: way(key), wrong: part });
    }
    for (const key of isList ? [] : Object.keys(right.parts))
      if (!Object.hasOwn(wrong.parts, key)) found.push({ grade: 'absurd', path: way(key), wrong: undefined });
  }
  const rank = (some: Difference | undefined) => GRADES.indexOf(some?.grade ?? '');
  return found.reduce((gravest, other) => (rank(other) > rank(gravest) ? other : gravest), undefined);
}

export function shown(sketch: Sketch | undefined): string {
  if (!sketch) return 'missing';
  const { kind, value, parts = {} } = sketch;
  switch (kind) {
    case 'text':
      return JSON.stringify(value.length > 50 ? `${value.slice(0, 24)}…${value.slice(-24)}` : value);
    case 'list':
      return value === '0' ? '[]' : `a list of ${value}`;
    case 'record':
      return Object.keys(parts).length === 0 ? '{}' : 'another object';
    case 'date':
      return value === 'NaN' ? 'an invalid date' : new Date(Number(value)).toISOString();
    case 'instance':
      return `an instance of ${value}`;
    case 'element':
      return 'an element';
    case 'error':
      return `the error ${shown(parts.message ?? { kind: 'text', value })}`;
    case 'function':
      return 'a function';
    default:
      return value;
  }
}
