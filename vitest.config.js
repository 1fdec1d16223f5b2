import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Most tests start real runners on little projects, so a loaded machine needs room.
  test: {
    include: ['test/**/*.test.js'],
    exclude: ['test/fixtures/**', 'test/toolchains/**'],
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
