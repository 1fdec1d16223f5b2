import path from 'node:path';
import { Document, isMap, isSeq } from 'yaml';
import { z } from 'zod';
import { exampleSchema } from '../../checks/cases/table.ts';
import { writeAtomically } from '../../host/atomic.ts';
import type { CaseTable } from '../../model/cases.ts';
import { readYamlFile, type YamlFile } from '../yaml-file.ts';

const list = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

const schema = z.strictObject({
  id: z.string(),
  rule: z.string(),
  wording: z.string(),
  signature: z.string().optional(),
  model: z.string().optional(),
  digest: z.string(),
  cases: list(z.strictObject({ limit: z.string(), value: z.number(), applies: z.boolean() })),
  examples: list(exampleSchema),
  questions: list(z.string()),
});

const HEADING = ` Drawn from the rule with no sight of the code. Review it against the rule, not against the code.
 "applies" says whether the words under "limit" take the value in. "examples" are a model's.`;

export function readTable(folder: string, file: string): YamlFile<CaseTable> {
  return readYamlFile(folder, file, schema, 'Correct the table, or draw it anew with `redcheck cases ID --force`.');
}

export function writeTable(folder: string, file: string, table: CaseTable): void {
  const { cases, examples, questions, ...head } = table;
  const document = new Document({ ...head, cases, examples, questions });
  document.commentBefore = HEADING;
  const rows = document.get('cases');
  if (isSeq(rows)) for (const row of rows.items) if (isMap(row)) row.flow = true;
  writeAtomically(path.join(folder, file), document.toString({ lineWidth: 0 }));
}
