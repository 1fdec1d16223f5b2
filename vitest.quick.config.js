import path from 'node:path';
import { defineConfig } from 'vitest/config';

// The tests of src/engine and src/checks that start no runner, and so are cheap enough to run for every mutant.
export default defineConfig({
  resolve: { alias: { './temporary.ts': path.join(import.meta.dirname, 'test/engine/in-process/temporary.js') } },
  test: {
    include: [
      'test/{engine,checks}/in-process/*.test.js',
      'test/engine/{scheduling,shards}.test.js',
      'test/checks/*.test.js',
      'test/checks/{audit,requirements}/*.test.js',
      'test/checks/tests/{difference,objection,reading}.test.js',
    ],
    testTimeout: 60_000,
  },
});
