import type { Subcommand } from './answer.ts';
import { displayOf } from './screen.ts';

export const demoCommand: Subcommand = (program, choose) => {
  program
    .command('demo')
    .description('a guided run on a small project in a temporary folder')
    .option('--keep', 'leave the project there afterwards')
    .option('--json', 'print the result as JSON')
    .action(({ keep, json }: { keep?: boolean; json?: boolean }) =>
      choose(async (signal) => {
        const [{ demo }, { demoEnding, demoStepReport }] = await Promise.all([
          import('../app/demo.ts'),
          import('../reports/demo.ts'),
        ]);
        const result = await demo({
          keep,
          signal,
          onStep: (step) => json || process.stdout.write(demoStepReport(step, displayOf(process.stdout))),
        });
        return { verdict: 'PASS', data: result, text: () => demoEnding(result.folder) };
      }),
    );
};
