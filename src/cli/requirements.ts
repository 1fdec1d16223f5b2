import type { JudgeOptions, VerifyOptions } from '../app/requirements/verify.ts';
import type { Subcommand } from './answer.ts';
import { advised, withModelOptions } from './model.ts';
import { withRunOptions } from './options.ts';
import { withProgress } from './status-line.ts';

const reports = () => import('../reports/requirements.ts');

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
