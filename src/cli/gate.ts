import type { GateOptions } from '../app/gate.ts';
import type { Subcommand } from './answer.ts';
import { withProjectOptions, workers } from './options.ts';
import { withProgress } from './with-progress.ts';

export const gateCommand: Subcommand = (program, choose) => {
  const command = program
    .command('gate')
    .description("run a tier's checks, the cheapest first, and stop at the first failure")
    .argument('<tier>', 'commit, integration, scheduled, release, or one from the configuration')
    .option('--since <ref>', 'the base of the change (default: the default branch)')
    .option('--approve-exceptions', 'for a reviewer: allow new ignore comments, accepted survivors and looser settings')
    .option('--concurrency <n>', 'the number of workers (default: one for each core)', workers)
    .option('--no-cache', 'ignore earlier results');

  withProjectOptions(command).action((tier: string, options: GateOptions) =>
    choose(async (signal) => {
      const [{ gate }, { textOf }] = await Promise.all([import('../app/gate.ts'), import('../reports/results.ts')]);
      const summary = await withProgress((onProgress) => gate(tier, { ...options, signal, onProgress }));
      return {
        verdict: summary.verdict,
        data: summary,
        text: (display) => textOf({ command: 'gate', summary }, display),
      };
    }),
  );
};
