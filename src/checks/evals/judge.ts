import { z } from 'zod';
import type { Advisor } from '../../advisor/advisor.ts';
import { consensusOf, type Agreement } from '../../advisor/consensus.ts';
import { sentence, STAND_IN } from '../../advisor/question.ts';
import { kindOf, type Eval } from './declaration.ts';
import type { Subject } from './subjects.ts';

export interface Opinion extends Agreement {
  verdict: 'pass' | 'fail' | 'unsure';
  /** The mean of the samples that agree. */
  score: number;
  reason: string;
}

const TITLE_RUBRIC =
  "The test's assertions check what its title says: it would go red if the behaviour that the title names were wrong.";

const SUBJECTS = {
  test: 'a test. Any mutation evidence is the result of really breaking the code and running the test, so trust it',
  output: "a program's output",
  trace: "a recorded trace of an agent's tool calls",
};

/** Nothing for a trace that is only checked against its list of calls. */
export function rubricOf(declared: Eval): string | undefined {
  return declared.rubric ?? (kindOf(declared) === 'test' ? TITLE_RUBRIC : undefined);
}

/** Asks several times. Passes all mean the same, but a judge that names a different fault each time is guessing. */
export async function opinionOn({ material }: Subject, declared: Eval, advisor: Advisor): Promise<Opinion> {
  const rubric = rubricOf(declared)!;
  const samples = await advisor.sample({
    task: 'eval',
    instructions:
      `Judge ${SUBJECTS[kindOf(declared)]}. The rubric is:\n\n${rubric}\n\n` +
      'Give your reason first, in one sentence. If the rubric is not met, name only the main fault. ' +
      'Then give a score from 0 (plainly not met) to 1 (fully met).',
    material,
    answer: z.object({ reason: sentence, score: z.number().min(0).max(1) }),
    standIn: { reason: STAND_IN, score: 0 },
  });
  const passes = ({ score }: { score: number }) => score >= declared.threshold;
  const { answers, unsure, ...agreement } = await consensusOf(
    advisor,
    samples,
    (answer) => (passes(answer) ? { label: 'pass' } : { label: 'fail', text: answer.reason }),
    {
      context: `What is the main way in which something fails this rubric? ${rubric}`,
      mostEntropy: declared.maxEntropy,
    },
  );
  return {
    verdict: unsure ? 'unsure' : passes(answers[0]) ? 'pass' : 'fail',
    score: Number((answers.reduce((sum, { score }) => sum + score, 0) / answers.length).toFixed(3)),
    reason: answers[0].reason,
    ...agreement,
  };
}
