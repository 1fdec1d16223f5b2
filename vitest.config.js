import fs from 'node:fs';
import os from 'node:os';
import { configDefaults, defineConfig } from 'vitest/config';
import { skippedReporter } from './test/skipped-reporter.js';

// redcheck reports real paths, and the usual name is a link on macOS and may be a short form on Windows.
const temporary = fs.realpathSync.native(os.tmpdir());

export default defineConfig({
  // Most tests start real runners on little projects, so a loaded machine needs room.
  test: {
    include: ['test/**/*.test.js'],
    exclude: ['test/fixtures/**', 'test/toolchains/**'],
    reporters: [...configDefaults.reporters, skippedReporter],
    env: { TMPDIR: temporary, TEMP: temporary, TMP: temporary },
    // Vitest would leave a core idle, which on a small machine is half of them.
    maxWorkers: os.availableParallelism(),
    expect: { poll: { timeout: 30_000 } },
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
