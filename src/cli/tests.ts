import type { TestsOptions } from '../app/tests.ts';
import type { Subcommand } from './answer.ts';
import { withRunOptions } from './options.ts';
import { StatusLine } from './status-line.ts';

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
    .option('--all', 'list every test, proven ones too');

  withRunOptions(command).action((paths: string[], { all, title, ...options }: Flags) =>
    choose(async (signal) => {
      const [{ tests }, { testsReport }] = await Promise.all([
        import('../app/tests.ts'),
        import('../reports/tests.ts'),
      ]);
      using status = new StatusLine(process.stderr);
      const result = await tests({
        ...options,
        paths,
        titles: title,
        signal,
        onProgress: (progress) => status.show(progress),
        onNotice: (notice) => status.tell(notice),
      });
      const notices = result.notices.filter((notice) => !status.told.has(notice));
      return {
        verdict: result.verdict,
        data: result,
        text: (display) => testsReport({ ...result, notices }, display, all),
      };
    }),
  );
};
