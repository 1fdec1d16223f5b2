import { constants } from 'node:os';
import { Command, CommanderError } from 'commander';
import { version } from '../app/version.ts';
import { Problem } from '../model/problem.ts';
import { asJson, noticeLines } from '../reports/text.ts';
import type { Work } from './answer.ts';
import { acceptCommand } from './accept.ts';
import { auditCommand } from './audit.ts';
import { casesCommand } from './cases.ts';
import { demoCommand } from './demo.ts';
import { evalCommand } from './eval.ts';
import { explainCommand } from './explain.ts';
import { gateCommand } from './gate.ts';
import { hookCommand } from './hook.ts';
import { initCommand } from './init.ts';
import { mcpCommand } from './mcp.ts';
import { claimsCommand, triageCommand } from './reading.ts';
import { reportCommand } from './report.ts';
import { releaseCheckCommand, statusCommand, verifyCommand } from './requirements.ts';
import { runCommand } from './run.ts';
import { displayOf, forLog, isOnGitHub, onFailureToPrint } from './screen.ts';
import { testsCommand } from './tests.ts';

const SUBCOMMANDS = [
  runCommand,
  testsCommand,
  auditCommand,
  acceptCommand,
  explainCommand,
  verifyCommand,
  statusCommand,
  releaseCheckCommand,
  casesCommand,
  claimsCommand,
  triageCommand,
  evalCommand,
  gateCommand,
  reportCommand,
  initCommand,
  demoCommand,
  mcpCommand,
  hookCommand,
];
const EXIT_CODES = { PASS: 0, FAIL: 1, usage: 2, UNJUDGED: 3, unjudged: 3 };
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'] as const;

const EXAMPLES = `
Examples:
  redcheck                      mutate the whole project
  redcheck src/cart.ts:10-40    mutate some lines
  redcheck --break-at 80        fail below a score of 80%
  redcheck tests                say which tests can fail
  redcheck audit                pass or fail the present change
  redcheck help run             list the options of a run

Exit codes: 0 passed, 1 a check failed, 2 bad usage or configuration, 3 could not judge.`;

/** Runs a command line and returns its exit code. */
export async function main(args: string[]): Promise<number> {
  // Progress that cannot be shown is no loss.
  process.stderr.on('error', () => {});
  onFailureToPrint(process.stdout, (error) => {
    const code = complain(Problem.refused('Could not print the answer', error));
    process.once('exit', () => (process.exitCode = code));
  });
  const json = args.includes('--json');
  const stop = new AbortController();
  // A repeated signal changes nothing: leaving before the clean-up ends would strand processes and copies.
  for (const name of STOP_SIGNALS) process.on(name, () => stop.abort(name));

  try {
    const chosen = parse(args);
    const answer = await chosen?.work(stop.signal);
    stop.signal.throwIfAborted();
    if (!chosen || !answer) return EXIT_CODES.PASS;
    const text = json ? asJson(answer.data) : answer.text(displayOf(process.stdout));
    const isDocument = json || answer.isDocument;
    process.stdout.write(isDocument ? text : forLog(text));
    if (isOnGitHub()) {
      const result = answer.joined ?? { command: chosen.command, summary: answer.data };
      (await import('./github.ts')).tellGitHub(result, isDocument ? process.stderr : process.stdout);
    }
    return EXIT_CODES[answer.verdict];
  } catch (error) {
    if (stop.signal.aborted) return 128 + constants.signals[stop.signal.reason as NodeJS.Signals];
    const problem = Problem.from(error);
    const { kind, message, remedy } = problem;
    if (json) process.stdout.write(asJson({ error: { kind, message, remedy } }));
    return complain(problem);
  }
}

/** Returns the exit code. */
function complain({ kind, message, remedy }: Problem): number {
  const label = displayOf(process.stderr).colours.red('redcheck:');
  process.stderr.write(forLog(`${noticeLines({ message, remedy }, label).join('\n')}\n`));
  return EXIT_CODES[kind];
}

/** Every command with its options. Parsing a line hands that command's work to `choose`. */
export function programOf(choose: (work: Work) => void): Command {
  const program = new Command('redcheck')
    .description('Breaks your code on purpose and shows which tests notice.')
    .version(version)
    .addHelpText('after', EXAMPLES)
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  for (const add of SUBCOMMANDS) add(program, choose);
  return program;
}

/** Returns nothing if the help or the version was asked for, and has been printed. */
function parse(args: string[]): { command: string; work: Work } | undefined {
  let chosen: Work | undefined;
  const program = programOf((work) => (chosen = work));
  let command = '';
  program.hook('preAction', (_, action) => void (command = action.name()));
  try {
    program.parse(args, { from: 'user' });
    return chosen && { command, work: chosen };
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return undefined;
    const cause = error.code === 'commander.help' ? 'there is no such command' : error.message.replace(/^error: /, '');
    const named = program.commands.find((known) => known.name() === args[0])?.name() ?? 'run';
    throw new Problem('usage', cause, `\`redcheck help ${named}\` lists the options.`);
  }
}
