import type { RunOptions } from '../app/run.ts';
import type { Subcommand } from './answer.ts';
import { list, NO_CACHE, percentage, shard, withRunOptions } from './options.ts';
import { StatusLine } from './status-line.ts';

export const runCommand: Subcommand = (program, choose) => {
  const command = program
    .command('run', { isDefault: true })
    .description('mutate the sources and list what no test notices (the default)')
    .argument('[paths...]', 'files, folders, globs or file:10-40; a leading ! excludes')
    .option('--mutators <names>', 'all, stryker, or families separated by commas (default: all)', list)
    .option('--break-at <score>', 'exit 1 if the score is below this percentage', percentage)
    .option('--typecheck', 'count no mutant as a gap if TypeScript rejects it')
    .option('--shard <k/n>', 'judge only part k of n; `redcheck report` joins the parts', shard)
    .option('--all', 'list every finding and file, not only the first')
    .option('--no-causes', 'do not look for why each mutant survived')
    .option(...NO_CACHE);

  withRunOptions(command).action((paths: string[], { all, ...options }: RunOptions & { all?: boolean }) =>
    choose(async (signal) => {
      const [{ run }, { terminalReport }] = await Promise.all([
        import('../app/run.ts'),
        import('../reports/terminal.ts'),
      ]);
      using status = new StatusLine(process.stderr);
      const { result: _, ...summary } = await run({
        ...options,
        paths,
        signal,
        onProgress: (progress) => status.show(progress),
        onNotice: (notice) => status.tell(notice),
      });
      const notices = summary.notices.filter((notice) => !status.told.has(notice));
      return {
        verdict: summary.verdict,
        data: summary,
        text: (display) => terminalReport({ ...summary, notices }, display, all),
      };
    }),
  );
};
