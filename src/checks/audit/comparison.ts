import { diffArrays } from 'diff';
import type { Source } from '../../model/mutant.ts';
import type { Outline, Scope, Statement } from '../../model/outline.ts';

export interface Version extends Source, Outline {
  lineOf(offset: number): number;
  lineText(line: number): string;
}

/** A file of code that differs from the base. A new file has no `before`, and a deleted one no `after`. */
export interface Revision {
  file: string;
  before?: Version;
  after?: Version;
}

/** Which statements are the same on both sides of a change. One with no counterpart is new, or gone. */
export interface Comparison {
  revisions: Revision[];
  /** In both directions. */
  counterparts: Map<Statement, Statement>;
}

/** Short statements recur by chance, so fewer tokens than this are not taken to have moved. */
const LEAST_MOVED = 10;
/** Past this many edits a file counts as rewritten, and only its moved blocks are looked for. */
const LIMITS = { maxEditLength: 2000 };
/** Of the statements with one shape, so many are tried as the start of a moved block. */
const MOST_CANDIDATES = 200;

/** Tells a renaming, in which a declaration changes along with its uses, from the use of another thing. */
class Renames {
  readonly #before: Set<string>;
  readonly #after: Set<string>;
  readonly #settled = new Map<Scope, Map<string, string>>();

  constructor(revisions: Revision[]) {
    this.#before = new Set(revisions.flatMap(({ before }) => [...(before?.declares ?? [])]));
    this.#after = new Set(revisions.flatMap(({ after }) => [...(after?.declares ?? [])]));
  }

  explain(old: Statement, current: Statement): boolean {
    if (old.shape !== current.shape) return false;
    const pairs = new Map(this.#settled.get(old.scope));
    return old.names.every((from, index) => {
      const to = current.names[index]!;
      if (from === to) return true;
      const isRenamed =
        replaced(from, to, old.scope.declares, current.scope.declares) || replaced(from, to, this.#before, this.#after);
      if (!isRenamed || (pairs.get(`-${from}`) ?? to) !== to || (pairs.get(`+${to}`) ?? from) !== from) return false;
      return pairs.set(`-${from}`, to).set(`+${to}`, from);
    });
  }

  /** Holds the rest of the scope to the names that these two pair. */
  settle(old: Statement, current: Statement): void {
    for (const [index, from] of old.names.entries()) {
      const to = current.names[index]!;
      if (from === to) continue;
      const pairs = this.#settled.get(old.scope) ?? new Map<string, string>();
      this.#settled.set(old.scope, pairs.set(`-${from}`, to).set(`+${to}`, from));
    }
  }
}

function replaced(from: string, to: string, before: Set<string>, after: Set<string>): boolean {
  return before.has(from) && !after.has(from) && after.has(to) && !before.has(to);
}

/** The stretches that lie between the items which two lists share. `onShared` hears of those items. */
function align<Item>(
  old: Statement[],
  current: Statement[],
  view: (statement: Statement) => Item,
  same: ((old: Item, current: Item) => boolean) | undefined,
  onShared: (old: Statement, current: Statement) => void,
): [Statement[], Statement[]][] {
  const parts = diffArrays(old.map(view), current.map(view), { ...LIMITS, comparator: same }) ?? [];
  const gaps: [Statement[], Statement[]][] = [[[], []]];
  let [left, right] = [0, 0];
  for (const { added, removed, count } of parts) {
    if (removed) gaps.at(-1)![0] = old.slice(left, (left += count));
    else if (added) gaps.at(-1)![1] = current.slice(right, (right += count));
    else {
      for (let index = 0; index < count; index++) onShared(old[left++]!, current[right++]!);
      gaps.push([[], []]);
    }
  }
  return gaps.filter((sides) => sides.every((side) => side.length > 0));
}

/** Pairs what stayed in place, then what was renamed in place, then what moved, within a file or between files. */
export function compare(revisions: Revision[]): Comparison {
  const counterparts = new Map<Statement, Statement>();
  const renames = new Renames(revisions);
  const pair = (old: Statement, current: Statement) => {
    if (!renames.explain(old, current)) return;
    renames.settle(old, current);
    counterparts.set(old, current).set(current, old);
  };
  const exactly = ({ scope, shape, names }: Statement) => `${scope.name}\0${shape}\0${names.join('\0')}`;
  for (const { before, after } of revisions) {
    if (!before || !after) continue;
    for (const [old, current] of align(before.statements, after.statements, exactly, undefined, pair)) {
      align(
        old,
        current,
        (statement) => statement,
        (one, other) => renames.explain(one, other),
        pair,
      );
    }
  }

  const unpaired = (side: 'before' | 'after') =>
    revisions
      .flatMap((revision) => revision[side]?.statements ?? [])
      .filter((statement) => !counterparts.has(statement));
  const [gone, come] = [unpaired('before'), unpaired('after')];
  const starts = new Map<string, number[]>();
  for (const [index, { shape }] of gone.entries()) starts.getOrInsert(shape, []).push(index);
  const moved = new Set<Statement | undefined>();
  const blockAt = (from: number, to: number) => {
    let length = 0;
    const fits = (old?: Statement, current?: Statement) =>
      old && current && !counterparts.has(old) && renames.explain(old, current);
    while (fits(gone[from + length], come[to + length])) length++;
    return gone.slice(from, from + length);
  };
  for (const [index, first] of come.entries()) {
    if (counterparts.has(first)) continue;
    const isTelling = (block: Statement[]) =>
      block.reduce((tokens, { marks }) => tokens + marks.length, 0) >= LEAST_MOVED ||
      (first.kind !== 'step' && first.scope.name === block[0]!.scope.name) ||
      (moved.has(first.parent) && counterparts.get(first.parent!) === block[0]!.parent);
    const block = (starts.get(first.shape) ?? [])
      .filter((start) => !counterparts.has(gone[start]!))
      .slice(0, MOST_CANDIDATES)
      .map((start) => blockAt(start, index))
      .filter((candidate) => candidate.length > 0 && isTelling(candidate))
      .reduce((longest, candidate) => (candidate.length > longest.length ? candidate : longest), []);
    for (const [offset, old] of block.entries()) {
      pair(old, come[index + offset]!);
      moved.add(come[index + offset]);
    }
  }
  return { revisions, counterparts };
}
