import type { ReportOptions } from '../app/report.ts';
import type { Subcommand } from './answer.ts';
import { percentage } from './options.ts';

export const reportCommand: Subcommand = (program, choose) => {
  program
    .command('report')
    .description('write the last result as Markdown or SARIF, or join shards and judge them')
    .argument('[shards...]', 'files, folders or globs that hold what `run --shard` wrote')
    .option('--format <name>', 'markdown, sarif or github (default: markdown, or sarif for a .sarif file)')
    .option('-o, --output <file>', 'write it to this file, not to the standard output')
    .option('--break-at <score>', 'exit 1 if the score of the joined shards is below this percentage', percentage)
    .option('--json', 'print the result as JSON')
    .action((files: string[], options: ReportOptions) =>
      choose(async () => {
        const result = await (await import('../app/report.ts')).report({ ...options, files });
        const { verdict, document, output } = result;
        const isJoined = files.length > 0;
        return {
          // An earlier command has already exited with its own verdict.
          verdict: isJoined ? verdict : 'PASS',
          data: result,
          text: () => (output === undefined ? document : `Wrote ${output}\n`),
          isDocument: output === undefined,
          joined: isJoined ? result : undefined,
        };
      }),
    );
};
