import type { TestsOptions } from '../app/tests.ts';
import type { Subcommand } from './answer.ts';
import { withProjectOptions, workers } from './options.ts';

type Flags = TestsOptions & { title?: string[]; all?: boolean };

export const testsCommand: Subcommand = (program, choose) => {
  const command = program
    .command('tests')
    .description('say for each test whether it can fail: proven, weak or hollow')
    .argument('[paths...]', 'test files, folders, globs or file:10-40; a leading ! excludes')
    .option(
      '-t, --title <text>',
      'only tests whose title holds this text; may be repeated',
      (title, earlier: string[] = []) => [...earlier, title],
    )
    .option('--concurrency <n>', 'the number of workers (default: one for each core)', workers)
    .option('--all', 'list every test, proven ones too');

  withProjectOptions(command).action((paths: string[], { all, title, ...options }: Flags) =>
    choose(async (signal) => {
      const [{ tests }, { testsReport }, { StatusLine }] = await Promise.all([
        import('../app/tests.ts'),
        import('../reports/tests.ts'),
        import('./status-line.ts'),
      ]);
      const status = new StatusLine(process.stderr);
      const result = await tests({
        ...options,
        paths,
        titles: title,
        signal,
        onProgress: (progress) => status.show(progress),
        onNotice: (notice) => status.tell(notice),
      }).finally(() => status.close());
      const notices = result.notices.filter((notice) => !status.told.has(notice));
      return {
        verdict: result.verdict,
        data: result,
        text: (display) => testsReport({ ...result, notices }, display, all),
      };
    }),
  );
};
