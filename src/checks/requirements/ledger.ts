import { Problem } from '../../model/problem.ts';

/** Where something is written. The file is relative to the project. */
export interface Origin {
  file: string;
  line: number;
}

export const PERTURBATIONS = ['force-true', 'force-false', 'negate', 'shift-boundary', 'remove'] as const;
export type Perturbation = (typeof PERTURBATIONS)[number];

/** A break that a requirement's tests must notice. It has either `replace` or `perturb`. */
export interface Control {
  file: string;
  find: string;
  /** Which match of `find` is meant, from 1. Without it there must be only one. */
  occurrence?: number;
  replace?: string;
  perturb?: Perturbation;
  note?: string;
}

export interface Requirement {
  id: string;
  /** On one line. */
  rule: string;
  critical: boolean;
  /** Tests tied by name, such as `test/a.test.ts > title`. Others are tied by `[ID]` in a title. */
  tests: (Origin & { name: string })[];
  controls: Control[];
  /** Where the rule is worded. */
  origin: Origin;
  /** Where its tests and controls are listed, if that is a YAML file. */
  entry?: Origin;
}

/** What one file says about an id. Without a `rule`, it adds to a rule that is worded elsewhere. */
export interface Entry extends Pick<Requirement, 'id' | 'tests' | 'controls' | 'origin' | 'entry'> {
  rule?: string;
  critical?: boolean;
}

export interface LedgerFile {
  entries: Entry[];
  includes: (Origin & { name: string })[];
}

export function problemAt({ file, line }: Origin, cause: string, remedy: string): Problem {
  return new Problem('usage', `${file}:${line}  ${cause}`, remedy);
}

/** Letter case does not tell ids apart. */
export const keyOf = (id: string) => id.toUpperCase();

export const oneLine = (text: string) => text.normalize().replace(/\s+/g, ' ').trim();

/** Joins the entries of all files, in the order in which the rules are worded. */
export function joinEntries(entries: Entry[]): Requirement[] {
  const [worded, added] = [new Map<string, Entry>(), new Map<string, Entry>()];
  for (const entry of entries) {
    const known = entry.rule === undefined ? added : worded;
    const { file, line } = known.get(keyOf(entry.id))?.origin ?? {};
    if (file)
      throw problemAt(entry.origin, `${entry.id} is already used at ${file}:${line}.`, 'Give each rule its own id.');
    known.set(keyOf(entry.id), entry);
  }
  for (const [key, { id, origin }] of added) {
    if (!worded.has(key))
      throw problemAt(origin, `${id} has no rule.`, 'Add "rule:" with a sentence, or include the file that words it.');
  }
  return Array.from(worded, ([key, first]) => {
    const second = added.get(key);
    return {
      id: first.id,
      rule: first.rule!,
      critical: second?.critical ?? first.critical ?? false,
      tests: [...first.tests, ...(second?.tests ?? [])],
      controls: [...first.controls, ...(second?.controls ?? [])],
      origin: first.origin,
      entry: second?.entry ?? first.entry,
    };
  });
}
