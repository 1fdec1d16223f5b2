import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { explain, run } from '../../dist/index.js';
import { littleProject, writeFiles } from '../app/little-project.js';
import { schemaErrors } from '../reports/schema.js';
import { ADULT, ageProject, PASSING, redcheck, start, testFile } from './redcheck.js';
import { ageRepository } from './repository.js';

const BOUNDARY = ['--mutators', 'EqualityOperator', '--concurrency', '1'];

test('a run with no configuration lists the survivor, exits 0 and leaves a valid report that git ignores', async () => {
  const folder = ageProject();
  const { code, stdout } = await redcheck(folder);
  expect(stdout).toMatch(/^src\/age\.js:1 .* every test still passes {2}\[\w+\]$/m);
  expect(stdout).toContain('+ export const isAdult = (age) => age > 18;');
  expect(stdout).toContain('adults are told from children');
  expect(stdout).not.toContain('\u001B');
  expect(code).toBe(0);
  expect(schemaErrors(JSON.parse(fs.readFileSync(path.join(folder, '.redcheck/report.json'), 'utf8')))).toEqual([]);
  expect(fs.readdirSync(path.join(folder, '.redcheck')).sort()).toEqual([
    '.gitignore',
    'cache',
    'last',
    'last.json',
    'report.json',
  ]);
});

test('--break-at fails below the score and passes at it', async () => {
  const folder = ageProject();
  const below = await redcheck(folder, 'run', ...BOUNDARY, '--no-cache', '--break-at', '51', '--json');
  expect(JSON.parse(below.stdout)).toMatchObject({ verdict: 'FAIL', total: { killed: 1, survived: 1, score: 50 } });
  expect(below.code).toBe(1);
  expect((await redcheck(folder, ...BOUNDARY, '--break-at', '50')).code).toBe(0);
});

test('a threshold for a glob is scored on its files alone', async () => {
  const folder = ageProject({
    'src/ui/label.js': 'export const isShort = (text) => text.length < 9;\n',
    'redcheck.config.json': { breakAt: { 'src/*.js': 50, 'src/ui': 1 } },
  });
  const { thresholds } = JSON.parse((await redcheck(folder, ...BOUNDARY, '--json')).stdout);
  expect(thresholds).toMatchObject([
    { score: 50, verdict: 'PASS' },
    { score: 0, verdict: 'FAIL' },
  ]);
  expect((await redcheck(folder, 'src/age.js', ...BOUNDARY)).code).toBe(0);
});

test('a script with no known runner is judged by its exit code, and the report says so', async () => {
  const folder = ageProject({
    'package.json': { type: 'module', scripts: { test: 'node test/check.js' } },
    'test/check.js': "import { isAdult } from '../src/age.js';\nprocess.exit(isAdult(40) ? 0 : 1);\n",
  });
  const { total, notices } = JSON.parse((await redcheck(folder, ...BOUNDARY, '--json')).stdout);
  expect(total).toMatchObject({ killed: 1, survived: 1 });
  expect(notices[0].message).toContain('exit code');
});

test('explain replays a survivor, follows it through edits, and says when its code is gone', async () => {
  const folder = ageProject();
  const [{ id }] = JSON.parse((await redcheck(folder, ...BOUNDARY, '--json')).stdout).findings;
  expect((await redcheck(folder, 'explain', id.slice(0, 4))).stdout).toContain('real patch: survived');

  writeFiles(folder, {
    'src/age.js': `// The age of majority.\n${ADULT}`,
    'test/line.test.js': testFile("test('18 is adult', () => assert.ok(isAdult(18)));"),
  });
  expect(JSON.parse((await redcheck(folder, 'explain', id, '--json')).stdout)).toMatchObject({
    line: 2,
    sourceChanged: true,
    recorded: { status: 'Survived' },
    replayed: { status: 'Killed', killedBy: { file: 'test/line.test.js', name: '18 is adult' } },
  });

  writeFiles(folder, { 'src/age.js': 'export const isAdult = () => true;\n' });
  expect(await redcheck(folder, 'explain', id)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('has changed'),
  });
  expect(await redcheck(folder, 'explain', 'no-such')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no mutant'),
  });
  expect(await redcheck(folder, 'explain', '')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Give more'),
  });
});

test('explain finds a kill that has moved to another test file', async () => {
  const folder = ageProject();
  const { result } = await run({ cwd: folder, mutators: ['EqualityOperator'], concurrency: 1 });
  const { id } = result.mutants.find(({ status }) => status === 'Killed');
  expect((await explain(id, { cwd: folder })).replayed.killedBy.file).toBe('test/age.test.js');
  writeFiles(folder, {
    'test/age.test.js': testFile("test('idles', () => {});"),
    'test/new.test.js': testFile(PASSING),
  });
  expect((await explain(id, { cwd: folder })).replayed.killedBy.file).toBe('test/new.test.js');
});

// On Windows, one process cannot send another a signal that it could catch.
test.skipIf(process.platform === 'win32').each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
  ['SIGHUP', 129],
])('%s leaves no process or scratch copy behind', async (signal, expectedCode) => {
  const [scratch, marks] = [littleProject({}), littleProject({})];
  const mark = path.join(marks, 'pid');
  const waits = `test('waits', async () => {
    (await import('node:fs')).writeFileSync(${JSON.stringify(mark)}, String(process.pid));
    await new Promise(() => { for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000); });
  });`;
  const { child, finished } = start(ageProject({ 'test/age.test.js': testFile(PASSING + waits) }), [], {
    TMPDIR: scratch,
  });
  const pid = await vi.waitUntil(() => fs.existsSync(mark) && Number(fs.readFileSync(mark, 'utf8')), {
    timeout: 60_000,
  });
  child.kill(signal);
  expect(await finished).toMatchObject({ code: expectedCode, stdout: '' });
  expect(fs.readdirSync(scratch, { recursive: true }).filter((file) => file.endsWith('age.js'))).toEqual([]);
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), { timeout: 30_000 });
});

test('a reader that closes the pipe causes no error', async () => {
  const { child, finished } = start(ageProject(), BOUNDARY);
  child.stdout.destroy();
  const { code, stderr } = await finished;
  expect(stderr).not.toContain('EPIPE');
  expect(code).toBe(0);
});

test('with nothing changed, an audit loads no parser', async () => {
  const { stdout, stderr } = await start(ageRepository(), ['audit'], { NODE_DEBUG: 'esm' }).finished;
  expect(stdout).toContain('nothing has changed');
  expect(stderr).toContain('audit/audit.js');
  expect(stderr).not.toMatch(/dist\/engine\/|oxc-parser|tree-sitter|zod|unbash/);
});

test('--help loads neither the engine nor a parser', async () => {
  const { code, stdout, stderr } = await start(littleProject({}), ['--help'], { NODE_DEBUG: 'esm' }).finished;
  expect(stdout).toContain('explain');
  expect(stderr).toContain('cli/main.js');
  expect(stderr).not.toMatch(/dist\/engine\/|oxc-parser|zod|unbash/);
  expect(code).toBe(0);
});

test('a Jest that is too old for warm workers runs as a plain command', async () => {
  const cwd = ageProject({
    'package.json': { name: 'age', type: 'module', scripts: { test: 'jest --coverage' } },
    'node_modules/jest/package.json': { name: 'jest', version: '27.5.1' },
    'node_modules/jest/bin/jest.js': "import(require('node:url').pathToFileURL('test/age.test.js'));",
  });
  const { stdout } = await redcheck(cwd, '--mutators', 'EqualityOperator');
  expect(stdout).toMatch(/Jest runs as a plain command.*older than version 29[^]*1 killed, 1 survived/);
});
