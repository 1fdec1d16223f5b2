import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ageProject, PASSING, redcheck, testFile } from './redcheck.js';

const BOUNDARY = ['--mutators', 'EqualityOperator', '--concurrency', '1'];
const RED = "test('is wrong', () => assert.ok(isAdult(1)));";
const BROKEN = 'export const a = 1;\nexport const b = (;\n';

/** One message with a cause and then a remedy, and no stack trace. */
function expectRefusal({ code, stdout, stderr }, expectedCode, cause, remedy) {
  const message = stderr.slice(stderr.indexOf('redcheck: '));
  expect(message).toContain(cause);
  expect(message.trimEnd().split('\n').slice(1).join('\n')).toContain(remedy);
  expect(message).not.toMatch(/^\s+at /m);
  expect({ code, stdout }).toEqual({ code: expectedCode, stdout: '' });
}

test.each([
  ['a wrong flag', ['--brake-at', '80'], {}, 2, "unknown option '--brake-at'", '--break-at'],
  ['a wrong number of workers', ['--concurrency', '0'], {}, 2, 'whole number', 'redcheck help run'],
  ['a wrong score', ['--break-at', 'high'], {}, 2, 'from 0 to 100', 'redcheck help run'],
  ['a wrong mutator', ['--mutators', 'Regexp'], {}, 2, '"Regexp"', '"Regex"'],
  ['a wrong path', ['src/aeg.js'], {}, 2, 'No file matches', 'src/age.js'],
  ['a test file as the path', ['test/age.test.js'], {}, 2, 'Nothing to mutate', 'Name the code'],
  ['two ways to run the tests', ['--runner', 'jest', '--command', 'jest'], {}, 2, 'Both', 'Keep one'],
  ['a wrong config key', [], { 'redcheck.config.json': { mutator: 'all' } }, 2, '"mutator"', '"mutators"'],
  ['a damaged package.json', [], { 'package.json': '{' }, 2, 'package.json is not valid JSON', 'Correct'],
  ['no runner', [], { 'package.json': { name: 'age' }, 'test/age.test.js': '' }, 2, 'no test runner', '--command'],
  [
    'code with nothing to change',
    [],
    { 'src/age.js': "export { isFinite as isAdult } from 'x';" },
    3,
    'Nothing to mutate',
    'Name',
  ],
  ['a syntax error in the only source', ['src/bad.js'], { 'src/bad.js': BROKEN }, 3, 'skipped', 'src/bad.js:2'],
  ['a build that fails', ['--build', 'exit 1'], {}, 3, 'build fails', '--build'],
  ['explain before any run', ['explain', 'abc'], {}, 2, 'no earlier run', 'Run `redcheck`'],
  ['explain with no id', ['explain'], {}, 2, "argument 'id'", 'redcheck help explain'],
  [
    'explain with a damaged report',
    ['explain', 'abc'],
    { '.redcheck/report.json': '{"fi' },
    2,
    'not valid JSON',
    'Run `redcheck`',
  ],
])('%s gets one message with cause and remedy', async (_, args, files, code, cause, remedy) => {
  expectRefusal(await redcheck(ageProject(files), ...args), code, cause, remedy);
});

test.each([
  ['test', 'No tests', 'Write a test'],
  ['src', 'Nothing to mutate', 'Name the sources'],
])('a project with no %s folder cannot be judged', async (missing, cause, remedy) => {
  const folder = ageProject();
  fs.rmSync(path.join(folder, missing), { recursive: true });
  expectRefusal(await redcheck(folder), 3, cause, remedy);
});

test('under --json an error is JSON too', async () => {
  const { code, stdout } = await redcheck(ageProject(), '--json', '--wrong');
  expect(JSON.parse(stdout)).toMatchObject({ error: { kind: 'usage', message: expect.stringContaining('--wrong') } });
  expect(code).toBe(2);
});

test('files with a syntax error or past the size limit are named, and the others go on', async () => {
  const folder = ageProject({ 'src/bad.js': BROKEN, 'src/huge.js': 'void 0;\n'.repeat(130_000) });
  const { code, stdout } = await redcheck(folder, ...BOUNDARY);
  expect(stdout).toMatch(/Skipped 2 files:\n {2}src\/bad\.js:2 .*\n {2}src\/huge\.js .*1,000,000/);
  expect(stdout).toContain('1 killed, 1 survived');
  expect(code).toBe(0);
});

test('a red test is named and earns no kill, and no threshold rests on the rest', async () => {
  const folder = ageProject({ 'test/age.test.js': testFile(PASSING + RED) });
  const { code, stdout } = await redcheck(folder, ...BOUNDARY);
  expect(stdout).toContain('is wrong (failing)');
  expect(stdout).toContain('1 killed, 1 survived');
  expect(code).toBe(0);
  expect(await redcheck(folder, ...BOUNDARY, '--break-at', '10')).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('UNJUDGED'),
  });
});

test('a suite that is mostly red cannot be judged', async () => {
  const { code, stdout } = await redcheck(
    ageProject({ 'test/age.test.js': testFile(PASSING + RED + RED) }),
    ...BOUNDARY,
  );
  expect(stdout).toContain('Most of the tests are red');
  expect(code).toBe(3);
});
