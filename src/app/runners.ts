import type { Invocation, Runner } from '../model/runner.ts';

export type RunnerName = 'vitest' | 'jest' | 'mocha' | 'node-test';

/** Each adapter is loaded only for a project that uses it. A runner that is not listed is run as a command. */
export const NATIVE_RUNNERS: Partial<Record<RunnerName, (invocation: Invocation) => Promise<Runner>>> = {
  mocha: async (invocation) => (await import('../runners/mocha/runner.ts')).mocha(invocation),
  'node-test': async (invocation) => (await import('../runners/node-test/runner.ts')).nodeTest(invocation),
};
