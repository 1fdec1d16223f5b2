// Each subject is an npm package that ships its tests. Published packages leave out their test configuration,
// so it is supplied here. `mutate` is sized so that StrykerJS needs at most about three minutes on two cores.

const vitest = { vitest: '4.1.12' };
const jest = { jest: '^30.0.0', '@babel/preset-env': '^7.26.0' };
const presetEnv = ['@babel/preset-env', { targets: { node: 'current' } }];

const zod = {
  source: 'zod@4.6.7',
  keep: ['src/v3'],
  drop: ['src/v3/benchmarks', 'src/v3/tests/language-server.source.ts', 'src/v3/tests/language-server.test.ts'],
  manifest: { type: 'module', scripts: { test: 'vitest run' }, devDependencies: vitest },
  files: {
    'vitest.config.js': `import { fileURLToPath } from 'node:url';

export default { resolve: { alias: { 'zod/v3': fileURLToPath(new URL('src/v3/index.ts', import.meta.url)) } } };
`,
  },
};

export const subjects = {
  zod: { ...zod, mutate: ['src/v3/ZodError.ts'] },

  'zod-whole': {
    ...zod,
    mutate: ['src/v3/*.ts', 'src/v3/helpers/*.ts', 'src/v3/locales/*.ts'],
    tools: ['redcheck', 'redcheck-full'],
  },

  react: {
    source: 'react-calendar@5.1.0',
    keep: ['src'],
    manifest: {
      type: 'module',
      scripts: { test: 'vitest run' },
      devDependencies: {
        ...vitest,
        '@testing-library/dom': '^10.4.0',
        '@testing-library/jest-dom': '^6.6.0',
        '@testing-library/react': '^16.3.0',
        jsdom: '^26.1.0',
        react: '^18.3.1',
        'react-dom': '^18.3.1',
      },
    },
    files: {
      'tsconfig.json': JSON.stringify({ compilerOptions: { jsx: 'react-jsx' } }),
      'vitest.config.js': `export default { test: { environment: 'jsdom', setupFiles: 'vitest.setup.js' } };\n`,
      'vitest.setup.js': `import '@testing-library/jest-dom/vitest';
import { cleanup } from '@testing-library/react';
import { afterEach } from 'vitest';

afterEach(cleanup);
`,
    },
    mutate: ['src/Calendar/Navigation.tsx', 'src/Tile.tsx', 'src/MonthView/Day.tsx'],
  },

  'wordpress-url': {
    source: '@wordpress/url@3.59.0',
    keep: ['src'],
    drop: ['src/is-url.native.js', 'src/test/index.native.js', 'src/test/is-url.native.js'],
    manifest: {
      scripts: { test: 'jest' },
      // StrykerJS would load a Babel config of its own accord, with a Babel too new for this preset.
      jest: {
        testMatch: ['**/test/*.js'],
        transform: { '\\.js$': ['babel-jest', { presets: [presetEnv] }] },
        moduleNameMapper: { '/wpt-data$': '<rootDir>/url-cases.cjs' },
      },
      devDependencies: jest,
    },
    // Node 26 accepts these three addresses, and StrykerJS stops at a failing test.
    files: {
      'url-cases.cjs': `const outdated = ['http://a.b.c.xn--pokxncvks', 'http://10.0.0.xn--pokxncvks', 'file://xn--/p'];
module.exports = require('./src/test/fixtures/wpt-data.json').filter(({ input }) => !outdated.includes(input));
`,
    },
    mutate: ['src/*.js'],
  },

  'query-core': {
    source: '@tanstack/query-core@4.36.1',
    keep: ['src'],
    drop: ['src/logger.native.ts'],
    manifest: {
      scripts: { test: 'jest' },
      jest: {
        testEnvironment: 'jsdom',
        clearMocks: true,
        moduleNameMapper: { '^@tanstack/query-core$': '<rootDir>/src' },
      },
      babel: { presets: [presetEnv, '@babel/preset-typescript'] },
      devDependencies: {
        jest: '^29.7.0',
        'jest-environment-jsdom': '^29.7.0',
        '@babel/preset-env': '^7.26.0',
        '@babel/preset-typescript': '^7.26.0',
        '@testing-library/jest-dom': '^5.17.0',
        '@testing-library/react': '^13.4.0',
        react: '^18.3.1',
        'react-dom': '^18.3.1',
      },
    },
    mutate: ['src/hydration.ts', 'src/infiniteQueryObserver.ts'],
  },

  'find-my-way': {
    source: 'find-my-way@9.11.0',
    keep: ['index.js', 'lib', 'test'],
    drop: ['test/types'],
    manifest: {
      main: 'index.js',
      scripts: { test: 'node --test' },
      devDependencies: { proxyquire: '^2.1.3', rfdc: '^1.3.0' },
    },
    mutate: ['lib/url-sanitizer.js:20-110'],
  },

  jmespath: {
    source: 'jmespath@0.15.0',
    keep: ['jmespath.js', 'test'],
    manifest: { main: 'jmespath.js', scripts: { test: 'mocha test/' }, devDependencies: { mocha: '^11.7.0' } },
    mutate: ['jmespath.js'],
  },
};
