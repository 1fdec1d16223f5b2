import type { CommandLine } from '../host/shell.ts';
import { Problem } from '../model/problem.ts';
import type { Runner, Session, SessionOptions } from '../model/runner.ts';

/** Makes a runner that judges a command by its exit code. */
export type Fallback = (line: CommandLine, folder: string) => Runner;

/** Looks for the project's own copy of a runner. */
export function installed<Installation>(name: string, find: () => Installation): Installation {
  try {
    return find();
  } catch {
    throw new Problem(
      'unjudged',
      `The tests use ${name}, but it is not installed.`,
      "Install the project's dependencies, then run redcheck again.",
    );
  }
}

/** Opens a runner that cannot run in warm workers as a plain command, and says why. */
export async function asCommand(
  fallback: Fallback,
  line: Exclude<CommandLine, string>,
  folder: string,
  reason: string,
  options: SessionOptions,
): Promise<Session> {
  const message = `${line.title} runs as a plain command for each mutant, which is slow, because ${reason}.`;
  return { ...(await fallback(line, folder).open(options)), notices: [{ message }] };
}
