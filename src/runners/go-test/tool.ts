import path from 'node:path';
import { startProcess } from '../../host/process.ts';
import type { Invocation, Lane } from '../../model/runner.ts';

export interface Answer {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** Runs the `go` program in the lane's copy of the module. */
export async function runGo(lane: Lane, { folder, env }: Invocation, args: string[]): Promise<Answer> {
  const cwd = path.join(lane.root, folder);
  // Building runs none of the project's code, and needs the user's own settings, credentials and version manager.
  const own = { ...process.env, PWD: cwd, GOTMPDIR: path.join(lane.folder, 'tmp'), ...env };
  const started = startProcess(lane, 'go', args, { cwd, env: own });
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) started.child[name]!.on('data', (text) => (printed[name] += text));
  const ok = (await started.ended) === 0;
  return { ok, stdout: printed.stdout, stderr: printed.stderr || (ok ? '' : started.output()) };
}
