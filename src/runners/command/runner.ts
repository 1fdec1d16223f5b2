import { holdTo, MOST_BYTES } from '../../host/limits.ts';
import type { Started } from '../../host/process.ts';
import { type CommandLine, startShell } from '../../host/shell.ts';
import type { Lane, Runner, Worker } from '../../model/runner.ts';
import { cutShort, type Observation, type TestRecord } from '../../model/trial.ts';

const OUTPUT_LINES = 12;

/** Any test command, judged by its exit code. The whole command counts as one test. */
export function command(line: CommandLine, folder: string): Runner {
  const shellCommand = typeof line === 'string' ? line : line.title;
  const file = folder ? `${folder}/package.json` : 'package.json';

  function startWorker({ lane }: { lane: Lane }): Worker {
    let started: Started | undefined;
    return {
      async run({ record, usual }, limit): Promise<Observation> {
        const began = performance.now();
        const shell = (started = startShell(lane, folder, line));
        const release = holdTo(shell, { milliseconds: limit, bytes: usual && MOST_BYTES });
        const code = await shell.ended;
        const milliseconds = performance.now() - began;
        const excess = release();
        if (excess) return cutShort(excess, milliseconds);
        const lastWords = shell.output().split('\n').slice(-OUTPUT_LINES).join('\n');
        const message =
          `The command ended with ${code === null ? 'a signal' : `exit code ${code}`}.\n${lastWords}`.trim();
        const state = code === 0 ? 'passed' : 'failed';
        const test: TestRecord = {
          position: '0',
          file,
          titles: [shellCommand],
          state,
          milliseconds,
          sites: [],
          calls: 0,
        };
        return {
          ...cutShort('finished', milliseconds, code === 0 ? [] : [{ test: '0', kind: 'crash', message }]),
          ran: 1,
          recording: record ? { tests: [test], loadSites: [], kinds: [], reads: [] } : undefined,
        };
      },
      stop: async () => started?.stop(),
    };
  }

  return {
    name: shellCommand,
    folder,
    open: async () => ({
      units: [{ id: shellCommand, files: [file], group: '' }],
      supportFiles: [],
      patchesOnly: true,
      startWorker,
      close: async () => {},
    }),
  };
}
