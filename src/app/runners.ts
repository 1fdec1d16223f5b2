import type { Invocation, Runner } from '../model/runner.ts';
import { command } from '../runners/command/runner.ts';

export type RunnerName = 'vitest' | 'jest' | 'mocha' | 'node-test' | 'go-test' | 'dotnet-test';

/** Each adapter is loaded only for a project that uses it. */
export const NATIVE_RUNNERS: Record<RunnerName, (invocation: Invocation) => Promise<Runner>> = {
  vitest: async (invocation) => (await import('../runners/vitest/runner.ts')).vitest(invocation, command),
  jest: async (invocation) => (await import('../runners/jest/runner.ts')).jest(invocation, command),
  mocha: async (invocation) => (await import('../runners/mocha/runner.ts')).mocha(invocation),
  'node-test': async (invocation) => (await import('../runners/node-test/runner.ts')).nodeTest(invocation),
  'go-test': async (invocation) => {
    const [{ goTest }, { markTests }] = await Promise.all([
      import('../runners/go-test/runner.ts'),
      import('../languages/go/test-marks.ts'),
    ]);
    return goTest(invocation, markTests);
  },
  'dotnet-test': async (invocation) => (await import('../runners/dotnet-test/runner.ts')).dotnetTest(invocation),
};
