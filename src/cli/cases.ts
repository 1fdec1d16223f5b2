import type { CasesOptions } from '../app/cases/cases.ts';
import type { Subcommand } from './answer.ts';
import { advised, withModelOptions } from './model.ts';
import { withProjectOptions } from './options.ts';

export const casesCommand: Subcommand = (program, choose) => {
  const command = program
    .command('cases')
    .description('draw up a table of cases from a requirement alone')
    .argument('<id|file>', "a requirement's id, or a ledger, ticket or table file")
    .option('--signature <file#name>', 'let the model see the signature of this function')
    .option('--emit', "also write a table-driven test for the project's runner")
    .option('--out <file>', 'write that test here, not beside the other tests')
    .option('--force', 'replace a table or test that exists');

  withProjectOptions(withModelOptions(command)).action((subject: string, options: CasesOptions) =>
    choose(async (signal) => {
      const [{ cases }, { casesReport }] = await Promise.all([
        import('../app/cases/cases.ts'),
        import('../reports/cases.ts'),
      ]);
      const result = await cases(subject, { ...options, signal });
      return advised(result, {
        verdict: result.verdict,
        data: result,
        text: (display) => casesReport(result.tables, display),
      });
    }),
  );
};
