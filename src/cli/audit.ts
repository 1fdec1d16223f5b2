import type { AuditOptions } from '../app/audit.ts';
import type { Subcommand } from './answer.ts';
import { withProjectOptions, workers } from './options.ts';

export const auditCommand: Subcommand = (program, choose) => {
  const command = program
    .command('audit')
    .description('pass or fail a change, with its uncommitted and untracked files')
    .option('--since <ref>', 'judge what came after this commit (default: what is not yet on the default branch)')
    .option('--approve-exceptions', 'for a reviewer: allow new ignore comments, accepted survivors and looser settings')
    .option('--concurrency <n>', 'the number of workers (default: one for each core)', workers)
    .option('--all', 'list every finding, not only the first')
    .option('--no-cache', 'ignore earlier results');

  withProjectOptions(command).action(({ all, ...options }: AuditOptions & { all?: boolean }) =>
    choose(async (signal) => {
      const [{ audit }, { auditReport }, { StatusLine }] = await Promise.all([
        import('../app/audit.ts'),
        import('../reports/audit.ts'),
        import('./status-line.ts'),
      ]);
      const status = new StatusLine(process.stderr);
      const summary = await audit({ ...options, signal, onProgress: (progress) => status.show(progress) }).finally(() =>
        status.close(),
      );
      return { verdict: summary.verdict, data: summary, text: (display) => auditReport(summary, display, all) };
    }),
  );
};
