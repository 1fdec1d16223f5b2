import type { ReportOptions } from '../app/report.ts';
import type { Subcommand } from './answer.ts';
import { percentage } from './options.ts';

export const reportCommand: Subcommand = (program, choose) => {
  program
    .command('report')
    .description('write what was found as an HTML page, Markdown or SARIF, or join shards and judge them')
    .argument('[shards...]', 'files, folders or globs that hold what `run --shard` wrote')
    .option('--format <name>', 'html, markdown, sarif or github (default: html, or what the output ends in)')
    .option('-o, --output <file>', 'the file to write (default: .redcheck/report.html; stdout for the other formats)')
    .option('--break-at <score>', 'exit 1 if the score of the joined shards is below this percentage', percentage)
    .option('--json', 'print the result as JSON')
    .action((files: string[], options: ReportOptions) =>
      choose(async () => {
        const [{ report }, { textOf }, { writtenReport }] = await Promise.all([
          import('../app/report.ts'),
          import('../reports/results.ts'),
          import('../reports/html/written.ts'),
        ]);
        const result = await report({ ...options, files });
        const { verdict, document, output } = result;
        const joined = files.length > 0 && result.command ? result : undefined;
        const isPage = result.format === 'html';
        return {
          // An earlier command has already exited with its own verdict.
          verdict: joined ? verdict : 'PASS',
          data: isPage ? { ...result, document: undefined } : result,
          text(display) {
            if (output === undefined) return document;
            return `${joined ? `${textOf(joined, display)}\n` : ''}${writtenReport(output, result.parts, display)}`;
          },
          isDocument: output === undefined,
          joined,
        };
      }),
    );
};
