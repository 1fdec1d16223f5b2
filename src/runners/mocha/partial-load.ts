import fs from 'node:fs';
import { dirname } from 'node:path';
import type { TrialEvents } from '../../probe/adapter.ts';
import type { Mocha } from './installation.ts';

const HOOK_KINDS = ['beforeAll', 'beforeEach', 'afterEach', 'afterAll'];

// Taken now, since tests replace the functions of `fs`.
const { existsSync, mkdirSync, readFileSync, writeFileSync } = fs;

/** Fills in, as files load, whether each declares tests and no root hook. */
function watchPlainness({ suite }: Mocha): boolean[] {
  const count = () => ({
    tests: suite.tests.length + suite.suites.length,
    hooks: HOOK_KINDS.reduce((sum, kind) => sum + suite.getHooks(kind).length, 0),
  });
  const plain: boolean[] = [];
  let before = count();
  suite.on('pre-require', () => (before = count()));
  suite.on('post-require', () => {
    const { tests, hooks } = count();
    plain.push(tests > before.tests && hooks === before.hooks);
  });
  return plain;
}

/**
 * Returns a function that loads a suite, less the files that hold only tests which are not selected. The baseline finds
 * out which those can be and leaves its `notes` for every worker, so that a selection means the same in all of them.
 */
export function partialLoader(notes: string) {
  let plain: boolean[] | undefined;
  return async (mocha: Mocha, files: string[], events: TrialEvents): Promise<void> => {
    plain ??= existsSync(notes) ? JSON.parse(readFileSync(notes, 'utf8')) : undefined;
    mocha.files = files.filter((_, index) => !plain?.[index] || events.selects(`${index}`));
    const found = !plain && events.recording && files.length > 1 && watchPlainness(mocha);
    await mocha.loadFilesAsync();
    if (!found) return;
    mkdirSync(dirname(notes), { recursive: true });
    writeFileSync(notes, JSON.stringify(found));
  };
}
