import type { ProjectOptions } from '../app/open.ts';
import type { Subcommand } from './answer.ts';
import { withProjectOptions } from './options.ts';

export const explainCommand: Subcommand = (program, choose) => {
  const command = program
    .command('explain')
    .description('show one mutant of the last run in full, and replay it as a real patch')
    .argument('<id>', 'the id that the run printed in brackets, or the start of it');

  withProjectOptions(command).action((id: string, options: ProjectOptions) =>
    choose(async (signal) => {
      const [{ explain }, { explanationReport }] = await Promise.all([
        import('../app/explain.ts'),
        import('../reports/explanation.ts'),
      ]);
      const explanation = await explain(id, { ...options, signal });
      return {
        verdict: explanation.replayed.status === 'RuntimeError' ? 'UNJUDGED' : 'PASS',
        data: explanation,
        text: (display) => explanationReport(explanation, display),
      };
    }),
  );
};
