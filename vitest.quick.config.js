import path from 'node:path';
import { defineConfig } from 'vitest/config';

// Tests that start no runner, and so are cheap enough to run for every mutant: those of the sources in .ci/self-audit.json.
export default defineConfig({
  resolve: { alias: { './temporary.ts': path.join(import.meta.dirname, 'test/engine/in-process/temporary.js') } },
  test: {
    include: [
      'test/{engine,checks}/in-process/*.test.js',
      'test/engine/{scheduling,shards}.test.js',
      'test/checks/*.test.js',
      'test/checks/{audit,requirements}/*.test.js',
      'test/checks/tests/{difference,objection,reading}.test.js',
      'test/app/{config,detect,sources}.test.js',
      'test/languages/common/{cases,chart,outline}.test.js',
      'test/languages/javascript/{families,noise}.test.js',
      'test/reports/{ci,reports}.test.js',
    ],
    testTimeout: 60_000,
  },
});
