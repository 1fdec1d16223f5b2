import type { InitOptions } from '../app/init/init.ts';
import { notes } from '../reports/blocks.ts';
import { harmless, paragraphs } from '../reports/text.ts';
import type { Subcommand } from './answer.ts';
import { positive } from './options.ts';

const MORE = 'To audit every change, add --claude, --pre-push, --github, --agents or --all.';

export const initCommand: Subcommand = (program, choose) => {
  program
    .command('init')
    .description('write the configuration and, on request, hooks for agents, git and CI')
    .option('--claude', 'add a Stop hook to .claude/settings.json')
    .option('--pre-push', "add an audit to git's pre-push hook")
    .option('--github', 'write a GitHub Actions workflow')
    .option('--shards <n>', 'write the workflow, and spread its whole run over n jobs', positive)
    .option('--agents', 'add a section to AGENTS.md')
    .option('--all', 'both hooks, the workflow and the section')
    .option('--json', 'print the result as JSON')
    .action((options: InitOptions) =>
      choose(async () => {
        const result = await (await import('../app/init/init.ts')).init(options);
        const { files, notices } = result;
        return {
          verdict: 'PASS',
          data: result,
          text: ({ colours }) =>
            paragraphs([
              files.map(({ file, action }) => `${action.padEnd(8)} ${colours.cyan(harmless(file))}`),
              notes(notices, { colours }),
              files.length === 1 ? [colours.dim(MORE)] : [],
            ]),
        };
      }),
    );
};
