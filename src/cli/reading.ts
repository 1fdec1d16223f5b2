import type { Command } from 'commander';
import type { ReadingOptions } from '../app/reading.ts';
import type { Subcommand } from './answer.ts';
import { advised, withModelOptions } from './model.ts';
import { list, withRunOptions } from './options.ts';
import { withProgress } from './status-line.ts';

type Flags = ReadingOptions & { requirement?: string[] };

const load = () => Promise.all([import('../app/reading.ts'), import('../reports/reading.ts')]);

const withReadingOptions = (command: Command) =>
  withRunOptions(
    withModelOptions(
      command.option('--requirement <ids>', 'use these requirements, not those tied to the tests', list),
    ),
  );

export const claimsCommand: Subcommand = (program, choose) => {
  const command = program
    .command('claims')
    .description('say what a test file claims, and which wrong implementations pass it')
    .argument('<testfile>');

  withReadingOptions(command).action((file: string, { requirement: requirements, ...options }: Flags) =>
    choose(async (signal) => {
      const [{ claims }, { claimsReport }] = await load();
      const result = await withProgress((onProgress) => claims(file, { ...options, requirements, signal, onProgress }));
      return advised(result, { verdict: 'PASS', data: result, text: (display) => claimsReport(result, display) });
    }),
  );
};

export const triageCommand: Subcommand = (program, choose) => {
  const command = program
    .command('triage')
    .description('say for a red test whether the test, the code or the wording is wrong')
    .argument('[test]', 'a file, file:line, "file > title" or part of a title (default: every red test)');

  withReadingOptions(command).action((name: string | undefined, { requirement: requirements, ...options }: Flags) =>
    choose(async (signal) => {
      const [{ triage }, { triageReport }] = await load();
      const result = await withProgress((onProgress) => triage(name, { ...options, requirements, signal, onProgress }));
      return advised(result, {
        verdict: result.verdict,
        data: result,
        text: (display) => triageReport(result, display),
      });
    }),
  );
};
