import { Option } from 'commander';
import type { EvalsOptions } from '../app/evals/evals.ts';
import { Problem } from '../model/problem.ts';
import type { Subcommand } from './answer.ts';
import { advised, withModelOptions } from './model.ts';
import { withRunOptions } from './options.ts';
import { withProgress } from './status-line.ts';

type Flags = EvalsOptions & { score?: boolean; all?: boolean };

export const evalCommand: Subcommand = (program, choose) => {
  const command = program
    .command('eval')
    .description('judge tests, outputs and tool-call traces against the rubrics of evals.yaml')
    .argument('[ids...]', 'evals of the file (default: all)')
    .option('--file <path>', 'another file of evals, or with --score, another labelled set')
    .option('--promote', 'turn the verdicts that have been stable into assertions that need no model')
    .addOption(new Option('--score', 'score the model as a judge, on a labelled set').conflicts('promote'))
    .option('--all', 'list the subjects that passed too');

  withRunOptions(withModelOptions(command)).action((ids: string[], { score, all, ...options }: Flags) =>
    choose(async (signal) => {
      const { evalsReport, scoresReport } = await import('../reports/evals.ts');
      if (score) {
        if (ids.length > 0) throw new Problem('usage', '--score takes no ids.', 'Name a labelled set with --file.');
        const scores = await (await import('../app/evals/score.ts')).scoreModel({ ...options, signal });
        return advised(scores, { verdict: 'PASS', data: scores, text: (display) => scoresReport(scores, display) });
      }
      const { evals } = await import('../app/evals/evals.ts');
      const result = await withProgress((onProgress) => evals({ ...options, ids, signal, onProgress }));
      return advised(result, {
        verdict: result.verdict,
        data: result,
        text: (display) => evalsReport(result, display, all),
      });
    }),
  );
};
