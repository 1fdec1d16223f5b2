import type { AcceptOptions } from '../app/accept.ts';
import { count } from '../reports/figures.ts';
import type { Subcommand } from './answer.ts';
import { NO_CACHE, withRunOptions } from './options.ts';
import { withProgress } from './status-line.ts';

export const acceptCommand: Subcommand = (program, choose) => {
  const command = program
    .command('accept')
    .description('list the present survivors as accepted, so that only new ones fail')
    .argument('[ids...]', 'accept only these mutants')
    .option('--reason <text>', 'why they are accepted, for the reviewer')
    .option('--prune', 'accept nothing new, and drop the entries that are fixed')
    .option(...NO_CACHE);

  withRunOptions(command).action((ids: string[], options: AcceptOptions) =>
    choose(async (signal) => {
      const { accept } = await import('../app/accept.ts');
      const data = await withProgress((onProgress) => accept({ ...options, ids, signal, onProgress }));
      const { file, added, dropped, total } = data;
      const text = `${file} holds ${count(total, 'survivor')}: ${added.length} added, ${dropped.length} dropped as fixed.\n`;
      return { verdict: 'PASS', data, text: () => text };
    }),
  );
};
