import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { distFile } from '../host/install.ts';
import { Problem } from '../model/problem.ts';
import type { DemoStep, Repair } from '../reports/demo.ts';
import { readJson } from './files.ts';
import { releaseCheck } from './requirements/release-check.ts';
import { verify } from './requirements/verify.ts';
import { tests } from './tests.ts';

export interface DemoOptions {
  /** Leave the project in its temporary folder. */
  keep?: boolean;
  onStep?(step: DemoStep): void;
  signal?: AbortSignal;
}

const DEMO = distFile('../demo');

/** Runs the real commands on a small project in a temporary folder, before and after its repair. */
export async function demo({ keep, onStep, signal }: DemoOptions = {}): Promise<{
  steps: DemoStep[];
  folder?: string;
}> {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'redcheck-demo-'));
  const steps: DemoStep[] = [];
  const take = (step: DemoStep) => onStep?.(steps[steps.push(step) - 1]!);
  try {
    fs.cpSync(path.join(DEMO, 'depot'), cwd, { recursive: true });
    take({ step: 'suite', ...(await coverageOf(cwd, signal)) });
    take({ step: 'tests', result: await tests({ cwd, signal }) });
    take({ step: 'verify', result: await verify({ cwd, signal }) });
    take({ step: 'blocked', result: await releaseCheck({ cwd, signal }) });
    take({ step: 'repair', repairs: repair(cwd) });
    take({ step: 'accept', result: await verify({ cwd, signal, accept: true }) });
    take({ step: 'ready', result: await releaseCheck({ cwd, signal }) });
    return keep ? { steps, folder: cwd } : { steps };
  } finally {
    if (!keep) fs.rmSync(cwd, { recursive: true, force: true });
  }
}

async function coverageOf(cwd: string, signal: AbortSignal | undefined) {
  const args = ['--test', '--experimental-test-coverage', '--test-reporter=tap'];
  const env = { ...process.env, NODE_TEST_CONTEXT: undefined, NO_COLOR: '1', FORCE_COLOR: undefined };
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd, env, signal });
  const [, lines, branches] = /^# all files\s*\|\s*([\d.]+)\s*\|\s*([\d.]+)/m.exec(stdout) ?? [];
  if (!lines) {
    throw new Problem(
      'unjudged',
      `Node reported no coverage for the demo:\n${stdout}`,
      'Check that `node --test` works here.',
    );
  }
  return { passed: Number(/^# pass (\d+)/m.exec(stdout)?.[1]), lines: Number(lines), branches: Number(branches) };
}

function repair(cwd: string): Repair[] {
  const repairs = readJson(path.join(DEMO, 'repairs.json')) as Repair[];
  for (const { file, from, to } of repairs) {
    const place = path.join(cwd, file);
    fs.writeFileSync(place, fs.readFileSync(place, 'utf8').replace(from, to));
  }
  return repairs;
}
