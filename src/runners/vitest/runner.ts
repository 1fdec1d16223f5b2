import type { Invocation, Runner } from '../../model/runner.ts';
import { command } from '../command/runner.ts';

export function vitest({ folder }: Invocation): Runner {
  return command('vitest run', folder);
}
