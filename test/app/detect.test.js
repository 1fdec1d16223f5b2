import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import which from 'which';
import { planTests } from '../../src/app/detect/project.ts';
import { locate } from '../../src/app/detect/workspace.ts';
import { littleProject } from './little-project.js';

/** It leaves globs to the program. */
const USES_CMD = process.platform === 'win32';

const planOf = (files, start = '', settings = {}) =>
  planTests(locate(path.join(littleProject(files), start)), settings);
const withScripts = (scripts, files = {}) => ({ 'package.json': { name: 'shop', scripts }, ...files });
const native = (runner, args = [], rest = {}) => ({
  runner,
  invocation: { folder: '', args, nodeArgs: [], env: {}, ...rest },
});

describe('a test script', () => {
  test.each([
    ['vitest run', native('vitest', ['run'])],
    ['eslint . && tsc --noEmit && jest --ci && tsd', native('jest', ['--ci'])],
    ['TZ=UTC NAME="a b" mocha', native('mocha', [], { env: { TZ: 'UTC', NAME: 'a b' } })],
    ['export TZ=UTC; mocha', native('mocha', [], { env: { TZ: 'UTC' } })],
    ['cross-env TZ=UTC npx --no-install jest', native('jest', [], { env: { TZ: 'UTC' } })],
    ['c8 --100 -r lcov node --test && c8 report', native('node-test', ['--test'])],
    ['nyc --reporter=text mocha -R dot', native('mocha', ['-R', 'dot'])],
    ['pnpm exec vitest --run', native('vitest', ['--run'])],
    ['yarn jest -i', native('jest', ['-i'])],
    [
      'node --experimental-vm-modules node_modules/.bin/jest -i',
      native('jest', ['-i'], { nodeArgs: ['--experimental-vm-modules'] }),
    ],
    ['node -r ./env.js node_modules/jest/bin/jest.js', native('jest', [], { nodeArgs: ['-r', './env.js'] })],
    ['tsx --test test/a.js', native('node-test', ['--import', 'tsx', '--test', 'test/a.js'])],
    ['mocha test/*.js', native('mocha', USES_CMD ? ['test/*.js'] : ['test/a.js', 'test/b.js'])],
    ['mocha test/**/*.js', native('mocha', USES_CMD ? ['test/**/*.js'] : ['test/deep/c.js'])],
    ['mocha "test/**/*.js"', native('mocha', ['test/**/*.js'])],
    ['mocha -R ${UNSET_REPORTER:-dot} > log.txt', native('mocha', ['-R', 'dot'])],
    ['cd test && mocha', native('mocha', [], { folder: 'test' })],
    ['node test/b.js', native('node-test', ['--test', 'test/b.js'])],
  ])('`%s` is understood', async (script, suite) => {
    const files = { 'test/a.js': '', 'test/b.js': "require('node:test')", 'test/deep/c.js': '' };
    expect(await planOf(withScripts({ test: script }, files))).toEqual({ suites: [suite], notices: [] });
  });

  test.each([
    'npm run lint && npm run test:unit -- --bail',
    'pnpm lint && pnpm test:unit --bail',
    'yarn run lint && yarn test:unit --bail',
    'run-s lint "test:* -- --bail"',
    'node --run test:unit -- --bail',
  ])('`%s` is followed to the runner, past the lint step', async (script) => {
    const plan = await planOf(withScripts({ test: script, lint: 'node rules.js', 'test:unit': 'TZ=UTC jest -i' }));
    expect(plan).toEqual({ suites: [native('jest', ['-i', '--bail'], { env: { TZ: 'UTC' } })], notices: [] });
  });

  test('that calls itself is followed once', async () => {
    expect((await planOf(withScripts({ test: 'jest && npm test' }))).suites).toEqual([native('jest')]);
  });

  test.each([
    ['xo && c8 ava', 'ava', 'ava'],
    ['bun test', 'bun test', 'bun test'],
    ['TZ=UTC tape test/*.js | tap-spec', `${USES_CMD ? 'set "TZ=UTC" &&' : 'TZ=UTC'} tape test/*.js`, 'tape'],
    ['vitest --browser', 'vitest --browser', 'browser mode'],
    ['mocha $(cat list.txt)', 'mocha $(cat list.txt)', 'No known runner'],
    ['node check.js', 'node check.js', 'No known runner'],
  ])('`%s` falls back to the exit code, and says why', async (script, line, why) => {
    const plan = await planOf(withScripts({ test: script }));
    expect(plan.suites).toEqual([{ runner: 'command', line, folder: '' }]);
    expect(plan.notices[0].message).toContain(why);
  });

  test('has its other test steps named when they are left out', async () => {
    const plan = await planOf(withScripts({ test: 'vitest run && playwright test' }));
    expect(plan.suites).toEqual([native('vitest', ['run'])]);
    expect(plan.notices[0].message).toContain('playwright test');
  });

  test('gives way to a runner or a command that the user names', async () => {
    const files = withScripts({ test: 'jest' });
    expect((await planOf(files, '', { runner: 'mocha -b' })).suites).toEqual([native('mocha', ['-b'])]);
    expect((await planOf(files, '', { command: 'mocha -b' })).suites).toEqual([
      { runner: 'command', line: 'mocha -b', folder: '' },
    ]);
  });
});

describe('with no test script', () => {
  const placeholder = { test: 'echo "Error: no test specified" && exit 1' };

  test.each([
    ['a dependency', { 'package.json': { scripts: placeholder, devDependencies: { jest: '30' } } }, 'jest'],
    ['a configuration file', { 'package.json': { devDependencies: { jest: '30' } }, '.mocharc.yml': '' }, 'mocha'],
    ['an import', withScripts({}, { 'test/a.js': "import test from 'node:test'" }), 'node-test'],
  ])('the runner is told by %s', async (_, files, runner) => {
    expect((await planOf(files)).suites).toMatchObject([{ runner }]);
  });

  test('and no sign of a runner, the remedy is a script or --command', async () => {
    await expect(planOf(withScripts(placeholder))).rejects.toMatchObject({
      kind: 'usage',
      remedy: expect.stringContaining('--command'),
    });
  });
});

describe('a build step', () => {
  const built = (scripts, test, files) => ({
    'package.json': { name: 'shop', main: 'dist/index.js', scripts: { build: 'tsc', ...scripts } },
    'test/a.test.js': test,
    ...files,
  });

  test.each([
    [{ pretest: 'npm run build', test: 'mocha' }, "require('../dist/index.js')", 'npm run build'],
    [{ test: 'tsc -p . && jest' }, "require('..')", 'tsc -p .'],
    [{ test: 'pnpm build && vitest' }, "import { a } from 'shop'", 'pnpm build'],
    [{ test: 'tsc && node --test dist/test' }, '', 'tsc'],
    [{ test: 'npm run build && vitest' }, "import '../src/index.js'", undefined],
    [{ pretest: 'eslint . && tsc --noEmit', test: 'mocha' }, "require('../dist')", undefined],
    [{ test: 'vitest run && npm run build && playwright test' }, "import '../src/index.js'", undefined],
    [{ test: 'mocha && npm run build' }, "require('../dist')", undefined],
  ])('of %j with the test `%s` is %s', async (scripts, testText, build) => {
    expect((await planOf(built(scripts, testText))).build).toBe(build);
  });

  test('is not a compiler whose configuration emits nothing', async () => {
    const files = built({ test: 'tsc && jest' }, "require('..')", {
      'tsconfig.json': { compilerOptions: { noEmit: true } },
    });
    expect((await planOf(files)).build).toBeUndefined();
  });

  test('can be replaced or turned off', async () => {
    const files = built({ test: 'tsc && jest' }, "require('..')");
    expect((await planOf(files, '', { build: 'make' })).build).toBe('make');
    expect((await planOf(files, '', { build: false })).build).toBeUndefined();
  });
});

describe('a monorepo', () => {
  const packages = {
    'packages/a/package.json': { name: 'a', scripts: { test: 'jest' } },
    'packages/b/package.json': { name: 'b', scripts: { test: 'vitest run' } },
    'packages/c/package.json': { name: 'c' },
  };
  const npm = (script) => ({ 'package.json': { workspaces: ['packages/*'], scripts: { test: script } }, ...packages });
  const each = [native('jest', [], { folder: 'packages/a' }), native('vitest', ['run'], { folder: 'packages/b' })];

  test.each(['npm test --workspaces', 'turbo run test', 'yarn workspaces foreach -A run test', 'pnpm -r test', ''])(
    'whose root script is `%s` gets a runner for each package',
    async (script) => expect(await planOf(npm(script))).toEqual({ suites: each, notices: [] }),
  );

  test("takes pnpm's list of packages, exclusions included", async () => {
    const list = '\uFEFFpackages:\r\n  - packages/*\r\n  - "!packages/b"\r\n';
    const plan = await planOf({ 'package.json': { name: 'top' }, 'pnpm-workspace.yaml': list, ...packages });
    expect(plan.suites).toEqual([each[0]]);
  });

  test('whose root starts a runner uses that alone', async () => {
    expect((await planOf(npm('vitest'))).suites).toEqual([native('vitest')]);
  });

  test("started in a package uses that package's runner, or the root's if it has none", async () => {
    expect((await planOf(npm('mocha'), 'packages/a')).suites).toEqual([each[0]]);
    expect((await planOf(npm('mocha'), 'packages/c')).suites).toEqual([native('mocha')]);
  });
});

describe('the project', () => {
  const files = { '.git/HEAD': '', 'web/package.json': { name: 'web' }, 'web/src/package.json': { type: 'module' } };

  test('is the nearest package, and its root is the top of the repository', () => {
    const top = littleProject(files);
    expect(locate(path.join(top, 'web/src'))).toMatchObject({ folder: path.join(top, 'web'), root: top });
  });

  test('never has the home folder for its root, even one kept in git', () => {
    const home = littleProject(files);
    for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home);
    onTestFinished(vi.unstubAllEnvs);
    expect(locate(path.join(home, 'web')).root).toBe(path.join(home, 'web'));
    expect(() => locate(home)).toThrow('too large a place');
  });
});

describe.skipIf(!which.sync('go', { nothrow: true }))('a project with Go in it (needs Go)', () => {
  const MODULE = 'module example.com/shop\n';
  const started = ({ suites }) =>
    suites.map(({ runner, invocation: { folder, args, env } }) => [runner, folder, args, env]);

  test('each module is tested, but not one that is an example or test data', async () => {
    const files = {
      'go.mod': MODULE,
      'tools/go.mod': MODULE,
      'examples/a/go.mod': MODULE,
      'x/testdata/go.mod': MODULE,
    };
    expect(started(await planOf(files))).toEqual([
      ['go-test', '', ['./...'], {}],
      ['go-test', 'tools', ['./...'], {}],
    ]);
  });

  test('a module that the workspace above it does not name is tested without it', async () => {
    const files = { 'go.work': 'go 1.21\nuse ./a // ./b\n', 'a/go.mod': MODULE, 'b/go.mod': MODULE };
    expect(started(await planOf(files)).map((suite) => suite[3])).toEqual([{}, { GOWORK: 'off' }]);
  });

  test('a front end beside a module runs too, and is named if it is not installed', async () => {
    const files = { 'api/go.mod': MODULE, 'web/package.json': { name: 'web', scripts: { test: 'vitest run' } } };
    expect((await planOf(files)).notices.map(({ message }) => message)).toEqual([
      expect.stringContaining('web has no node_modules'),
    ]);
    const installed = await planOf({ ...files, 'web/node_modules/vitest/package.json': {} });
    expect(installed.suites.map(({ runner }) => runner)).toEqual(['vitest', 'go-test']);
  });

  test('a plain command gets a build, so that a failure to build is no kill', async () => {
    expect((await planOf({ 'go.mod': MODULE }, '', { command: 'make test' })).build).toBe('go build ./...');
  });
});

test("Yarn's Plug'n'Play is refused, with the setting that replaces it", async () => {
  await expect(planOf(withScripts({ test: 'jest' }, { '.pnp.cjs': '' }))).rejects.toMatchObject({
    remedy: expect.stringContaining('nodeLinker: node-modules'),
  });
});
