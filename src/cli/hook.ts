import { text as readAll } from 'node:stream/consumers';
import { harmless, paragraphs } from '../reports/text.ts';
import type { Subcommand } from './answer.ts';
import { positive, SINCE } from './options.ts';
import { withProgress } from './status-line.ts';

/** Claude Code allows a hook 600 s. */
const USUAL_SECONDS = 570;

const readInput = async () => (process.stdin.isTTY ? '' : readAll(process.stdin));

export const hookCommand: Subcommand = (program, choose) => {
  const hook = program.command('hook').description('audit from a hook that `redcheck init` has installed');

  hook
    .command('stop')
    .description("answer Claude Code's Stop event")
    .option(...SINCE)
    .option('--timeout <seconds>', 'give up, and say so, after this long', positive, USUAL_SECONDS)
    .option('--json', 'print an answer even if it is empty')
    .action(({ since, timeout }: { since?: string; timeout: number }) =>
      choose(async (signal) => {
        const [{ stopHook }, input] = await Promise.all([import('../app/hook.ts'), readInput()]);
        const answer = await stopHook({ input, since, seconds: timeout, signal });
        // Claude Code reads the answer only from a hook that exits 0.
        const text = Object.keys(answer).length > 0 ? `${JSON.stringify(answer)}\n` : '';
        return { verdict: 'PASS', data: answer, text: () => text, isDocument: true };
      }),
    );

  hook
    .command('pre-push')
    .description("answer git's pre-push hook")
    .option(...SINCE)
    .option('--json', 'print the result as JSON')
    .action(({ since }: { since?: string }) =>
      choose(async (signal) => {
        const [{ prePushHook }, { auditReport }, input] = await Promise.all([
          import('../app/hook.ts'),
          import('../reports/audit.ts'),
          readInput(),
        ]);
        const check = await withProgress((onProgress) => prePushHook({ input, since, signal, onProgress }));
        const { audit, passedOver, allowed } = check;
        const notes = [
          ...passedOver.map((branch) => `redcheck: ${harmless(branch)} is not audited, since it is not checked out.`),
          ...(audit?.onlyExceptions ? ['The push goes ahead, so that a reviewer can decide.'] : []),
        ];
        return {
          verdict: allowed ? 'PASS' : audit!.verdict,
          data: check,
          text: (display) => (audit ? auditReport(audit, display) : '') + (notes.length > 0 ? paragraphs([notes]) : ''),
        };
      }),
    );
};
