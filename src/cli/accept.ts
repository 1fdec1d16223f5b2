import type { AcceptOptions } from '../app/accept.ts';
import { count } from '../reports/text.ts';
import type { Subcommand } from './answer.ts';
import { withProjectOptions, workers } from './options.ts';

export const acceptCommand: Subcommand = (program, choose) => {
  const command = program
    .command('accept')
    .description('list the present survivors as accepted, so that only new ones fail')
    .argument('[ids...]', 'accept only these mutants')
    .option('--reason <text>', 'why they are accepted, for the reviewer')
    .option('--prune', 'accept nothing new, and drop the entries that are fixed')
    .option('--concurrency <n>', 'the number of workers (default: one for each core)', workers)
    .option('--no-cache', 'ignore earlier results');

  withProjectOptions(command).action((ids: string[], options: AcceptOptions) =>
    choose(async (signal) => {
      const [{ accept }, { StatusLine }] = await Promise.all([import('../app/accept.ts'), import('./status-line.ts')]);
      const status = new StatusLine(process.stderr);
      const data = await accept({ ...options, ids, signal, onProgress: (progress) => status.show(progress) }).finally(
        () => status.close(),
      );
      const { file, added, dropped, total } = data;
      const text = `${file} holds ${count(total, 'survivor')}: ${added.length} added, ${dropped.length} dropped as fixed.\n`;
      return { verdict: 'PASS', data, text: () => text };
    }),
  );
};
