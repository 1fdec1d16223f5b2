import path from 'node:path';
import { expect, test } from 'vitest';
import { locate } from '../../src/app/detect/workspace.ts';
import { familiesNamed } from '../../src/app/languages.ts';
import { isTestMaterial } from '../../src/app/sources/conventions.ts';
import { chooseTargets } from '../../src/app/sources/targets.ts';
import { littleProject } from './little-project.js';

function targetsOf(files, paths = [], { start = '', testFiles = [] } = {}) {
  const contents = Array.isArray(files) ? Object.fromEntries(files.map((file) => [file, ''])) : files;
  const place = locate(path.join(littleProject({ 'package.json': { name: 'shop' }, ...contents }), start));
  return chooseTargets(place, { paths, typed: true, families: familiesNamed(['stryker']) })(new Set(testFiles));
}
const chosen = (...args) => targetsOf(...args).map(({ file }) => file);

const PRODUCT = [
  'bin/cli.js',
  'index.js',
  'lib/old.cjs',
  'src/App.vue',
  'src/app.config.ts',
  'src/build/plan.ts',
  'src/checks/tests/judge.ts',
  'src/latest.ts',
  'src/lib/testing/harness.ts',
  'src/scripts/load.ts',
];
const SUPPORT = [
  'test/helper.js',
  'Tests/a.js',
  'src/a.test.ts',
  'src/a.spec.tsx',
  'src/__mocks__/db.ts',
  'src/fixtures/user.ts',
  'src/tests/helper.ts',
  'src/tests/b.test.ts',
  'src/Button.stories.tsx',
  'src/types.d.ts',
  'src/setupTests.ts',
  'src/testing/setup-tests.ts',
  'src/testing/data.ts',
  'src/utils/test/test.utils.ts',
  'src/utils/test/users.ts',
  'playwright/login-page.ts',
  'plopfile.cjs',
  'examples/a.js',
  'src/benchmarks/a.ts',
  'scripts/release.js',
  'vite.config.ts',
  '.eslintrc.cjs',
  'dist/index.js',
  'node_modules/x/index.js',
  '.storybook/main.js',
  'README.md',
  'index.d.ts',
];

test('with no paths, all product code is chosen and nothing else', () => {
  expect(chosen([...PRODUCT, ...SUPPORT])).toEqual(PRODUCT);
});

test('each package of a monorepo has its own top folders', () => {
  const files = {
    'packages/build/package.json': {},
    'packages/build/index.js': '',
    'packages/build/dist/index.js': '',
  };
  expect(chosen(files)).toEqual(['packages/build/index.js']);
});

test("compiler output is told by tsconfig's outDir or by the files beside it", () => {
  const tsconfig = { compilerOptions: { outDir: './lib/' } };
  const files = {
    'tsconfig.json': tsconfig,
    'lib/a.js': '',
    'src/a.ts': '',
    'src/a.js': '',
    'v3/b.js': '',
    'v3/b.d.ts': '',
  };
  expect(chosen(files)).toEqual(['src/a.ts']);
});

test('.gitignore is honoured at every level, with CRLF and a byte-order mark too', () => {
  const files = {
    '.gitignore': '\uFEFF*.gen.js\r\n/made/\r\n',
    'src/.gitignore': '!keep.gen.js',
    'made/a.js': '',
    'src/made/a.js': '',
    'src/a.gen.js': '',
    'src/keep.gen.js': '',
  };
  expect(chosen(files)).toEqual(['src/keep.gen.js', 'src/made/a.js']);
  expect(chosen(files, ['src'])).toEqual(['src/keep.gen.js', 'src/made/a.js']);
  expect(chosen(files, ['made', 'src/a.gen.js'])).toEqual(['made/a.js', 'src/a.gen.js']);
});

test('what the runner calls a test is left out, unless its tests are written in the source', () => {
  const files = { 'src/checks.js': '', 'src/sum.js': 'if (import.meta.vitest) {}' };
  expect(chosen(files, [], { testFiles: Object.keys(files) })).toEqual(['src/sum.js']);
});

test.each([
  [['scripts/release.js'], ['scripts/release.js']],
  [['scripts'], ['scripts/release.js']],
  [['**/*.stories.tsx'], ['src/Button.stories.tsx']],
  [['./src/*.ts'], ['src/app.config.ts', 'src/latest.ts']],
  [['src\\build\\'], ['src/build/plan.ts']],
  [
    ['!src', '!lib/*'],
    ['bin/cli.js', 'index.js'],
  ],
  [['app/[id]/page.tsx'], ['app/[id]/page.tsx']],
])('the paths %j choose %j', (paths, expected) => {
  expect(chosen([...PRODUCT, ...SUPPORT, ...paths.filter((given) => given.startsWith('app/'))], paths)).toEqual(
    expected,
  );
});

test('paths start where the user is, and results at the project', () => {
  expect(chosen(PRODUCT, ['latest.ts'], { start: 'src' })).toEqual(['src/latest.ts']);
});

test('a range wants the mutants that lie within its lines, of the chosen families', () => {
  const [{ wanted }] = targetsOf({ 'a.js': 'one\r\ntwo\r\nsix\r\nten\r\n' }, ['a.js:2-3']);
  const spans = [
    [0, 3],
    [5, 8],
    [5, 13],
    [10, 18],
  ];
  expect(spans.map(([start, end]) => wanted('Regex', { start, end }))).toEqual([false, true, true, false]);
  expect(wanted('NumberLiteral', { start: 5, end: 8 })).toBe(false);
});

test.each([
  ['src/lates.ts', 'No file matches', 'src/latest.ts'],
  // Elsewhere the disk usually takes either case.
  ...(process.platform === 'linux' ? [['SRC', 'No file matches', '"src"']] : []),
  ['src/*.mjs', 'No file matches', 'glob'],
  ['README.md', 'no code', 'tsx'],
  ['index.js:9-3', 'not a range', 'lower first'],
  ['index.js:7', 'no line 7', 'from 1'],
  ['..', 'outside the project', 'Start in'],
])('the path %s is refused: %s', (given, cause, remedy) => {
  expect(() => chosen([...PRODUCT, ...SUPPORT], [given])).toThrow(
    expect.objectContaining({
      kind: 'usage',
      message: expect.stringContaining(cause),
      remedy: expect.stringContaining(remedy),
    }),
  );
});

test('a project of nothing but support files has nothing to mutate', () => {
  expect(() => chosen(SUPPORT)).toThrow('Nothing to mutate');
});

test('mutator families are named in any letter case, and a wrong one gets a suggestion', () => {
  expect([...familiesNamed(['regex', 'NUMBERLITERAL'])]).toEqual(['Regex', 'NumberLiteral']);
  expect(() => familiesNamed(['striker'])).toThrow(expect.objectContaining({ remedy: 'Did you mean "stryker"?' }));
});

test('a configured path that matches nothing is named, and refused if no other matches', () => {
  const place = locate(littleProject({ 'package.json': { name: 'shop' }, 'src/a.js': '' }));
  const notices = [];
  const choose = (paths) => chooseTargets(place, { paths, typed: false, onNotice: (notice) => notices.push(notice) });
  choose(['src', 'lib/*.js']);
  expect(notices).toEqual([{ message: expect.stringContaining('lib/*.js') }]);
  expect(() => choose(['scr'])).toThrow('No file matches scr');
});

test('a receipt is never test material, though a file of its name elsewhere is', () => {
  const files = ['redcheck-receipts/red-tests.json', 'api/redcheck-receipts/red-tests.json', 'data/red-tests.json'];
  expect(files.map(isTestMaterial)).toEqual([false, false, true]);
});
