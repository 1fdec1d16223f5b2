import { z } from 'zod';
import type { Advisor } from '../../advisor/advisor.ts';
import { sentence, textOf } from '../../advisor/question.ts';
import { digestOf } from '../../host/digest.ts';
import type { CaseTable } from '../../model/cases.ts';
import { boundariesOf } from './boundaries.ts';

export const exampleSchema = z.object({ input: z.json(), expected: z.json(), why: sentence });

const INSTRUCTIONS = `You are writing test cases for a requirement whose code you cannot see.
Give examples for which the requirement alone settles the outcome: a usual case of each kind that it names, each way \
to fall outside it, combinations of its conditions, and empty or extreme inputs. Rows at its numeric limits may be \
listed already: do not repeat them. Give every input one shape, and every expected outcome one shape. If there is a \
signature, an input is an object of its parameters and an outcome is what it returns.
Never guess an outcome. Where the wording leaves one open, ask its author a question and give no example.`;

export function tableOf({ id, rule }: Pick<CaseTable, 'id' | 'rule'>): CaseTable {
  const { cases, questions } = boundariesOf(rule);
  return { id, rule, wording: digestOf(rule), digest: digestOf(rule), cases, examples: [], questions };
}

/**
 * Asks a model for the rest of a table. Only the rule and the signature are used:
 * rows that someone has edited in could have been read off the code.
 */
export async function additionsTo(
  { rule }: Pick<CaseTable, 'rule'>,
  signature: string | undefined,
  advisor: Advisor,
): Promise<Pick<CaseTable, 'signature' | 'model' | 'digest' | 'examples' | 'questions'>> {
  const rows = boundariesOf(rule).cases.map((row) => JSON.stringify(row));
  const question = {
    task: 'cases',
    instructions: INSTRUCTIONS,
    material: { requirement: rule, signature, 'rows already listed': rows.join('\n') || undefined },
    answer: z.object({ examples: z.array(exampleSchema).max(40), questions: z.array(sentence).max(20) }),
    standIn: { examples: [], questions: [] },
  };
  const digest = digestOf(textOf(advisor.promptFor(question)));
  return { signature, model: advisor.usage.model, digest, ...(await advisor.ask(question)) };
}
