import type { AuditOptions } from '../app/audit/audit.ts';
import type { Subcommand } from './answer.ts';
import { APPROVE, NO_CACHE, SINCE, withRunOptions } from './options.ts';
import { withProgress } from './status-line.ts';

export const auditCommand: Subcommand = (program, choose) => {
  const command = program
    .command('audit')
    .description('pass or fail a change, with its uncommitted and untracked files')
    .option(...SINCE)
    .option(...APPROVE)
    .option('--all', 'list every finding, not only the first')
    .option(...NO_CACHE);

  withRunOptions(command).action(({ all, ...options }: AuditOptions & { all?: boolean }) =>
    choose(async (signal) => {
      const [{ audit }, { auditReport }] = await Promise.all([
        import('../app/audit/audit.ts'),
        import('../reports/audit.ts'),
      ]);
      const summary = await withProgress((onProgress) => audit({ ...options, signal, onProgress }));
      return { verdict: summary.verdict, data: summary, text: (display) => auditReport(summary, display, all) };
    }),
  );
};
