import { constants } from 'node:os';
import { Command, CommanderError } from 'commander';
import { version } from '../app/version.ts';
import { Problem } from '../model/problem.ts';
import { noticeLines } from '../reports/text.ts';
import type { Work } from './answer.ts';
import { auditCommand } from './audit.ts';
import { explainCommand } from './explain.ts';
import { demoCommand, releaseCheckCommand, statusCommand, verifyCommand } from './requirements.ts';
import { runCommand } from './run.ts';
import { displayOf, ignoreClosedReader } from './screen.ts';
import { testsCommand } from './tests.ts';

const SUBCOMMANDS = [
  runCommand,
  testsCommand,
  auditCommand,
  explainCommand,
  verifyCommand,
  statusCommand,
  releaseCheckCommand,
  demoCommand,
];
const EXIT_CODES = { PASS: 0, FAIL: 1, usage: 2, UNJUDGED: 3, unjudged: 3 };
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const EXAMPLES = `
Examples:
  redcheck                      mutate the whole project
  redcheck src/cart.ts:10-40    mutate some lines
  redcheck --break-at 80        fail below a score of 80%
  redcheck tests                say which tests can fail
  redcheck help run             list the options of a run

Exit codes: 0 passed, 1 a check failed, 2 bad usage or configuration, 3 could not judge.`;

/** Runs a command line and returns its exit code. */
export async function main(args: string[]): Promise<number> {
  for (const stream of [process.stdout, process.stderr]) ignoreClosedReader(stream);
  const json = args.includes('--json');
  const stop = new AbortController();
  // A repeated signal changes nothing: leaving before the clean-up ends would strand processes and copies.
  for (const name of STOP_SIGNALS) process.on(name, () => stop.abort(name));

  try {
    const answer = await parse(args)?.(stop.signal);
    stop.signal.throwIfAborted();
    if (!answer) return EXIT_CODES.PASS;
    process.stdout.write(json ? asJson(answer.data) : answer.text(displayOf(process.stdout)));
    return EXIT_CODES[answer.verdict];
  } catch (error) {
    if (stop.signal.aborted) return 128 + constants.signals[stop.signal.reason as NodeJS.Signals];
    const { kind, message, remedy } = error instanceof Problem ? error : internalProblem(error);
    if (json) process.stdout.write(asJson({ error: { kind, message, remedy } }));
    const label = displayOf(process.stderr).colours.red('redcheck:');
    process.stderr.write(`${noticeLines({ message, remedy }, label).join('\n')}\n`);
    return EXIT_CODES[kind];
  }
}

/** Returns nothing if the help or the version was asked for, and has been printed. */
function parse(args: string[]): Work | undefined {
  const program = new Command('redcheck')
    .description('Breaks your code on purpose and shows which tests notice.')
    .version(version)
    .addHelpText('after', EXAMPLES)
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  let chosen: Work | undefined;
  for (const add of SUBCOMMANDS) add(program, (work) => (chosen = work));
  try {
    program.parse(args, { from: 'user' });
    return chosen;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return undefined;
    const cause = error.code === 'commander.help' ? 'there is no such command' : error.message.replace(/^error: /, '');
    const command = program.commands.find((known) => known.name() === args[0])?.name() ?? 'run';
    throw new Problem('usage', cause, `\`redcheck help ${command}\` lists the options.`);
  }
}

function internalProblem(error: unknown): Problem {
  const detail = error instanceof Error ? (error.stack ?? error.message) : String(error);
  return new Problem(
    'unjudged',
    `Stopped by an unexpected error.\n${detail}`,
    'If the cause is not in your project, please report it as a bug.',
  );
}

function asJson(data: unknown): string {
  return `${JSON.stringify(data, null, 2)}\n`;
}
