import { z } from 'zod';
import type { Advisor } from '../../advisor/advisor.ts';
import { Problem } from '../../model/problem.ts';
import { evalSchema } from './declaration.ts';
import { opinionOn, type Opinion } from './judge.ts';
import { exampleSubject } from './subjects.ts';

const KINDS = ['test', 'output', 'trace'] as const;

const itemSchema = z
  .strictObject({
    id: z.string(),
    label: z.enum(['pass', 'fail']),
    rubric: z.string().trim().min(1).optional(),
    test: z.string().trim().min(1).optional(),
    input: z.json().optional(),
    output: z.json().optional(),
    trace: z.json().optional(),
  })
  .refine((item) => KINDS.filter((kind) => kind in item).length === 1, 'An item needs one of test, output, trace')
  .refine(({ rubric, test }) => rubric ?? test, 'An item needs a "rubric"');

export const labelledSchema = z.array(itemSchema).min(1);

export interface ScoredItem extends Opinion {
  id: string;
  kind: (typeof KINDS)[number];
  label: 'pass' | 'fail';
}

export interface Marks {
  total: number;
  right: number;
  /** Bad subjects that the judge let through: the costly kind of mistake. */
  falsePasses: number;
  falseFails: number;
  unsure: number;
}

export interface Scores {
  total: Marks;
  byKind: Partial<Record<ScoredItem['kind'], Marks>>;
  items: ScoredItem[];
}

function marksOf(items: ScoredItem[]): Marks {
  const said = (verdict: Opinion['verdict']) =>
    items.filter((item) => item.verdict === verdict && item.label !== verdict);
  return {
    total: items.length,
    right: items.filter(({ verdict, label }) => verdict === label).length,
    falsePasses: said('pass').length,
    falseFails: said('fail').length,
    unsure: said('unsure').length,
  };
}

/** Judges each item as `eval` would. The model sees neither its id nor its label. */
export async function scoresOn(set: z.output<typeof labelledSchema>, advisor: Advisor): Promise<Scores> {
  const items: ScoredItem[] = [];
  for (const { id, label, rubric, ...example } of set) {
    const kind = KINDS.find((one) => one in example)!;
    const declared = evalSchema.parse({ rubric, [kind === 'test' ? 'tests' : kind]: example[kind] });
    const subject = exampleSubject(id, example, declared);
    if (subject.settled) throw new Problem('usage', `${id}: ${subject.settled.reason}`, 'Correct the item.');
    items.push({ id, kind, label, ...(await opinionOn(subject, declared, advisor)) });
  }
  const groups = KINDS.map((kind) => [kind, marksOf(items.filter((item) => item.kind === kind))] as const);
  return { total: marksOf(items), byKind: Object.fromEntries(groups.filter(([, { total }]) => total > 0)), items };
}
