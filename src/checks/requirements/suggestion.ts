import { z } from 'zod';
import type { Advisor } from '../../advisor/advisor.ts';
import { sentence } from '../../advisor/question.ts';
import type { Codebase } from './codebase.ts';
import { oneLine, type Control } from './ledger.ts';

const MOST_BREAKS = 3;

export const editSchema = z.object({ file: z.string(), find: z.string().trim().min(1), replace: z.string().trim() });

export const EDIT_FORM =
  'An edit names one of the source files, quotes in "find" a piece of its code that occurs there exactly once, ' +
  'and gives in "replace" the code to put in its place. The result must compile, and must not merely crash.';

export function sourceMaterial(files: Iterable<string>, { read }: Codebase): Record<string, string | undefined> {
  return Object.fromEntries(Array.from(files, (file) => [`source ${file}`, read(file)]));
}

/** A model may edit only what it was shown: a change to a test or a setting would prove nothing. */
export function strayEdit(edits: { file: string }[], files: ReadonlySet<string>): string | undefined {
  return edits.every(({ file }) => files.has(file)) ? undefined : `"file" must be one of ${[...files].join(', ')}`;
}

/** Breaks aimed at a rule. The model sees no test, so it cannot pick what the tests happen to catch. */
export async function suggestedControls(
  rule: string,
  files: ReadonlySet<string>,
  codebase: Codebase,
  advisor: Advisor,
): Promise<Control[]> {
  if (files.size === 0) return [];
  const { breaks } = await advisor.ask({
    task: 'suggest',
    instructions:
      `Find the code that carries out the requirement, and give up to ${MOST_BREAKS} realistic ways to break it: ` +
      'small mistakes that a programmer could make, each of which violates this requirement and as little else as ' +
      `possible. In "note", say what then goes wrong. If no code here carries it out, give none.\n${EDIT_FORM}`,
    material: { requirement: rule, ...sourceMaterial(files, codebase) },
    answer: z.object({ breaks: z.array(editSchema.extend({ note: sentence })).max(MOST_BREAKS) }),
    objection: (answer) => strayEdit(answer.breaks, files),
    standIn: { breaks: [] },
  });
  return breaks.map((control) => ({ ...control, note: oneLine(control.note) }));
}
