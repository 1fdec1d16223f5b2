import { InvalidArgumentError, type Command } from 'commander';

/** The options of every command that runs the project's tests. */
export function withProjectOptions(command: Command): Command {
  return command
    .option('--runner <line>', 'start the test runner like this, such as "vitest run" or "go test ./..."', filled)
    .option('--command <line>', 'run any test command, and judge by its exit code', filled)
    .option('--build <line>', 'a command that must run before the tests can see a change', filled)
    .option('--no-build', 'take no build step from the test script')
    .option('--json', 'print the result as JSON');
}

/** The options of every command that runs them in several workers. */
export function withRunOptions(command: Command): Command {
  return withProjectOptions(
    command.option('--concurrency <n>', 'the number of workers (default: one for each core)', positive),
  );
}

export const NO_CACHE = ['--no-cache', 'ignore earlier results'] as const;
export const SINCE = [
  '--since <ref>',
  'judge what came after this commit (default: what is not yet on the default branch)',
] as const;
export const APPROVE = [
  '--approve-exceptions',
  'for a reviewer: allow new ignore comments, accepted survivors and looser settings',
] as const;

export function filled(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('Give a command.');
  return value;
}

export function whole(value: string): number {
  if (!/^\d+$/.test(value.trim())) throw new InvalidArgumentError('Give a whole number.');
  return Number(value);
}

export function positive(value: string): number {
  if (!/^\d+$/.test(value.trim()) || Number(value) < 1)
    throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(value);
}

export function percentage(value: string): number {
  const number = Number(/^(\d+(?:\.\d+)?)%?$/.exec(value.trim())?.[1]);
  if (!(number <= 100)) throw new InvalidArgumentError('Give a number from 0 to 100.');
  return number;
}

export function list(value: string): string[] {
  const items = value.split(/[\s,]+/).filter(Boolean);
  if (items.length === 0) throw new InvalidArgumentError('Give at least one name.');
  return items;
}

export function shard(value: string): { index: number; count: number } {
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(value.trim()) ?? [];
  if (!count) throw new InvalidArgumentError('Give a part and the number of parts, such as 2/4.');
  return { index: Number(index), count: Number(count) };
}
