import { expect, test } from 'vitest';
import { ageProject, redcheck, testFile } from './redcheck.js';

const verdicts = ({ stdout }) => JSON.parse(stdout).tests.map(({ name, verdict }) => `${name}: ${verdict}`);

const MIXED = testFile(`test('a child is no adult', () => assert.equal(isAdult(5), false));
test('a child is still no adult', () => assert.equal(isAdult(5), false));
test('gives an answer \\u001B[31m', () => {
  assert.equal(typeof isAdult(40), 'boolean');
});
test('runs', () => void isAdult(1));`);

test('the report lists hollow tests, then weak ones, and findings alone exit 0', async () => {
  const windows = `\uFEFF${MIXED.replaceAll('\n', '\r\n')}`;
  const { code, stdout } = await redcheck(ageProject({ 'test/age.test.js': windows }), 'tests');
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /test\/age.test.js:9 {2}"runs" is hollow[^]*test\/age.test.js:6 {2}"gives an answer.*" is weak/,
  );
  expect(stdout).toContain('`isAdult(40)` may be false and this test stays green.');
  expect(stdout).toContain('4 tests: 1 hollow, 1 weak, 2 proven');
  expect(stdout).not.toContain('\u001B');
});

test('the rows of a table that share a fault are one entry', async () => {
  const table = testFile('for (const age of [1, 2, 3]) test(`runs for ${age}`, () => void isAdult(age));');
  const { stdout } = await redcheck(ageProject({ 'test/age.test.js': table }), 'tests');
  expect(stdout.match(/is hollow|The same goes for .*/g)).toEqual([
    'is hollow',
    'The same goes for 2 more rows of its table.',
  ]);
});

test('paths, lines and titles choose tests, and other files are not run', async () => {
  const cwd = ageProject({ 'test/age.test.js': MIXED, 'test/broken.test.js': 'throw new Error("loaded");' });
  const [byLine, byTitle] = await Promise.all([
    redcheck(cwd, 'tests', '--json', 'test/age.test.js:7'),
    redcheck(cwd, 'tests', '--json', '!test/broken.test.js', '-t', 'STILL no', '-t', 'runs'),
  ]);
  expect(verdicts(byLine)).toEqual(['gives an answer \u001B[31m: weak']);
  expect(JSON.parse(byLine.stdout).brokenFiles).toEqual([]);
  expect(verdicts(byTitle)).toEqual(['a child is still no adult: proven', 'runs: hollow']);
});

test.each([
  [['src/age.js'], 'src/age.js holds no test file'],
  [['-t', 'pensioner'], 'No test has "pensioner" in its title'],
  [['-t', ' '], 'The title is empty'],
])('tests %j is refused with its cause', async (args, cause) => {
  const { code, stderr } = await redcheck(ageProject(), 'tests', ...args);
  expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
});

test('red tests are unjudged, and exit 3 when they are most', async () => {
  const red = testFile("test('a child is an adult', () => assert.equal(isAdult(5), true));");
  const result = await redcheck(ageProject({ 'test/age.test.js': red }), 'tests', '--json');
  expect([result.code, verdicts(result)]).toEqual([3, ['a child is an adult: unjudged']]);
});

test('a test that fails only for want of an earlier one is not proven by that', async () => {
  const dependent = testFile(`const seen = [];
test('an adult is one', () => {
  seen.push(1);
  assert.equal(isAdult(40), true);
});
test('looks at its neighbour', () => {
  isAdult(40);
  assert.deepEqual(seen, [1]);
});`);
  const result = await redcheck(ageProject({ 'test/age.test.js': dependent }), 'tests', '--json', '-t', 'neighbour');
  expect(verdicts(result)).toEqual([expect.not.stringContaining('proven')]);
});

test('a constant is pinned by a test in a file that was not chosen', async () => {
  const header =
    "import assert from 'node:assert';\nimport test from 'node:test';\nimport * as age from '../src/age.js';\n";
  const cwd = ageProject({
    'src/age.js': 'export const ADULT_AGE = 18;\nexport const yearsToGo = (age) => ADULT_AGE - age;\n',
    'test/age.test.js': `${header}test('counts down', () => assert.equal(age.yearsToGo(5), age.ADULT_AGE - 5));`,
    'test/law.test.js': `${header}test('ends at 18', () => assert.equal(age.yearsToGo(18), 0));`,
  });
  const { stdout } = await redcheck(cwd, 'tests', '--json', 'test/age.test.js');
  expect(JSON.parse(stdout).tests).toMatchObject([{ tells: [{ kind: 'mirror', pinnedElsewhere: true }] }]);
});
