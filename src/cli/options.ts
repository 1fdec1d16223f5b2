import { InvalidArgumentError, type Command } from 'commander';

/** The options of every command that runs the project's tests. */
export function withProjectOptions(command: Command): Command {
  return command
    .option('--runner <line>', 'start Vitest, Jest, Mocha or node:test like this, not as the test script does', filled)
    .option('--command <line>', 'run any test command, and judge by its exit code', filled)
    .option('--build <line>', 'a command that must run before the tests can see a change', filled)
    .option('--no-build', 'take no build step from the test script')
    .option('--json', 'print the result as JSON');
}

export function filled(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('Give a command.');
  return value;
}

export function workers(value: string): number {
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
