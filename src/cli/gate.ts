import type { GateOptions } from '../app/gate.ts';
import type { Subcommand } from './answer.ts';
import { APPROVE, NO_CACHE, SINCE, withRunOptions } from './options.ts';
import { withProgress } from './status-line.ts';

export const gateCommand: Subcommand = (program, choose) => {
  const command = program
    .command('gate')
    .description("run a tier's checks, the cheapest first, and stop at the first failure")
    .argument('<tier>', 'commit, integration, scheduled, release, or one from the configuration')
    .option(...SINCE)
    .option(...APPROVE)
    .option(...NO_CACHE);

  withRunOptions(command).action((tier: string, options: GateOptions) =>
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
