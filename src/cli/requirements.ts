import type { Command } from 'commander';
import type { JudgeOptions, VerifyOptions } from '../app/requirements/verify.ts';
import type { Subcommand } from './answer.ts';
import { advised, withModelOptions } from './model.ts';
import { withProjectOptions, workers } from './options.ts';
import { displayOf } from './screen.ts';
import { withProgress } from './with-progress.ts';

const reports = () => import('../reports/requirements.ts');

export const withRunOptions = (command: Command) =>
  withProjectOptions(
    command.option('--concurrency <n>', 'the number of workers (default: one for each core)', workers),
  );

export const verifyCommand: Subcommand = (program, choose) => {
  const command = program
    .command('verify')
    .description("run each requirement's tests under its controls, and write receipts")
    .argument('[ids...]', 'requirements of the ledger (default: all)')
    .option('--suggest', 'ask a model for breaks where no control is declared or found')
    .option('--accept', 'write the proposed controls into the ledger')
    .option('--all', 'show every control and both of its runs');

  withRunOptions(withModelOptions(command)).action(
    (words: string[], { all, ...options }: VerifyOptions & { all?: boolean }) =>
      choose(async (signal) => {
        const [{ verify }, { verifyReport }] = await Promise.all([import('../app/requirements/verify.ts'), reports()]);
        const ids = words.flatMap((word) => word.replace(/^\[|\]$/g, '').split(/,(?=.)/));
        const result = await withProgress((onProgress) => verify({ ...options, ids, signal, onProgress }));
        return advised(result, {
          verdict: result.verdict,
          data: result,
          text: (display) => verifyReport(result, display, all),
        });
      }),
  );
};

export const statusCommand: Subcommand = (program, choose) => {
  program
    .command('status')
    .description('show the ledger from its receipts, and the code that no requirement reaches')
    .option('--all', 'list all of the drift, not only the first places')
    .option('--json', 'print the result as JSON')
    .action(({ all }: { all?: boolean }) =>
      choose(async () => {
        const [{ status }, { statusReport }] = await Promise.all([import('../app/requirements/status.ts'), reports()]);
        const result = await status();
        return { verdict: 'PASS', data: result, text: (display) => statusReport(result, display, all) };
      }),
    );
};

export const releaseCheckCommand: Subcommand = (program, choose) => {
  const command = program.command('release-check').description('run every control again: READY or BLOCKED');

  withRunOptions(command).action((options: JudgeOptions) =>
    choose(async (signal) => {
      const [{ releaseCheck }, { releaseReport }] = await Promise.all([
        import('../app/requirements/release-check.ts'),
        reports(),
      ]);
      const result = await withProgress((onProgress) => releaseCheck({ ...options, signal, onProgress }));
      return {
        verdict: result.verdict === 'READY' ? 'PASS' : 'FAIL',
        data: result,
        text: (display) => releaseReport(result, display),
      };
    }),
  );
};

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
