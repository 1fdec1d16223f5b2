import { expect, test } from 'vitest';
import { writeFiles } from '../app/little-project.js';
import { ADULT, redcheck, testFile } from './redcheck.js';
import { ageRepository, git, GUARDED_CHANGE, UNGUARDED_CHANGE } from './repository.js';

async function gate(folder, ...args) {
  const { code, stdout } = await redcheck(folder, 'gate', ...args, '--json');
  const summary = JSON.parse(stdout);
  return { ...summary, code, rows: summary.steps?.map(({ name, verdict }) => `${name} ${verdict}`) };
}

const manifest = (scripts) => ({
  'package.json': { name: 'age', type: 'module', scripts: { test: 'node --test', ...scripts } },
});

test('the commit gate runs build, lint, tests, coverage and audit, and leaves the working tree alone', async () => {
  const folder = ageRepository(manifest({ build: 'echo built > out.txt', lint: 'grep -q built out.txt' }));
  writeFiles(folder, GUARDED_CHANGE);
  expect(await gate(folder, 'commit')).toMatchObject({
    code: 0,
    rows: ['build PASS', 'lint PASS', 'typecheck SKIPPED', 'tests PASS', 'coverage PASS', 'audit PASS'],
  });
  expect(git(folder, 'status', '--short')).toBe(' M src/age.js\n M test/age.test.js\n');
});

test('a gate runs the cheapest step first, stops at the first failure and shows its output', async () => {
  const steps = ['audit', 'tests', { command: 'echo too untidy&& exit 4' }];
  const { code, stdout } = await redcheck(
    ageRepository({ 'redcheck.config.json': { gates: { quick: steps } } }),
    'gate',
    'Quick',
  );
  expect(stdout).toMatch(
    /^FAIL {2}the quick gate stopped at echo[^]*exited with code 4.*\n {2}NOT RUN +tests\n {2}NOT RUN +audit\n\ntoo untidy\n$/,
  );
  expect(code).toBe(1);
});

test('a red test fails a gate, though the change does not touch it', async () => {
  const folder = ageRepository({ 'test/old.test.js': testFile("test('infants vote', () => assert(isAdult(1)));") });
  const { code, stdout } = await redcheck(folder, 'gate', 'commit');
  expect(stdout).toMatch(/FAIL +tests .*\n {2}NOT RUN +coverage\n {2}NOT RUN +audit/);
  expect(stdout).toMatch(/test\/old\.test\.js:4 {2}"infants vote" is failing[^]*which, and why\?/);
  expect(code).toBe(1);
  expect((await redcheck(folder, 'report', '--format', 'github')).stdout).toMatch(
    /^::error file=test\/old\.test\.js,line=4,title=Red test::/,
  );
});

test('a change can lower the coverage floor or drop a step only with approval', async () => {
  const folder = ageRepository({
    'src/age.js': `${ADULT}export const isSenior = (age) => age >= 65;\n`,
    'redcheck.config.json': { minCoverage: 90, gates: { commit: ['tests', 'coverage'] } },
  });
  writeFiles(folder, { 'redcheck.config.json': { minCoverage: 10, gates: { commit: ['tests'] } } });
  const held = await gate(folder, 'commit');
  expect(held).toMatchObject({
    code: 1,
    rows: ['tests PASS', 'coverage FAIL'],
    notices: [{ remedy: expect.stringContaining('--approve-exceptions') }],
  });
  expect(held.steps[1]).toMatchObject({
    message: 'the tests reach 50.0% of the statements, and must reach 90%',
    details: expect.stringContaining('src/age.js  1 of 2 statements reached'),
  });
  expect(await gate(folder, 'commit', '--approve-exceptions')).toMatchObject({ code: 0, rows: ['tests PASS'] });
});

test('the commit gate shows the findings of its audit, and the integration gate holds the run to its threshold', async () => {
  const folder = ageRepository({ 'redcheck.config.json': { breakAt: 100 } });
  writeFiles(folder, UNGUARDED_CHANGE);
  expect(await redcheck(folder, 'gate', 'commit')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/stopped at audit[^]*age > 21/),
  });
  const { code, rows } = await gate(folder, 'integration');
  expect({ code, last: rows.at(-1) }).toEqual({ code: 1, last: 'run FAIL' });
});

test('the release gate adds release-check, which runs before the evals', async () => {
  const folder = ageRepository({ 'requirements.yaml': '- id: AGE.010\n  rule: Guests are greeted by name.\n' });
  const { code, rows } = await gate(folder, 'release');
  expect(rows).toContain('run PASS');
  expect({ code, last: rows.slice(-2) }).toEqual({ code: 1, last: ['release-check FAIL', 'eval NOT RUN'] });
});

test('a gate with nothing to check is no pass, and an unknown tier or step is bad usage', async () => {
  const folder = ageRepository({ 'redcheck.config.json': { gates: { tidy: ['lint'] } } });
  expect(await gate(folder, 'tidy')).toMatchObject({ code: 3, rows: ['lint SKIPPED'] });
  expect(await gate(folder, 'comit')).toMatchObject({ code: 2, error: { remedy: 'Did you mean "commit"?' } });
  writeFiles(folder, { 'redcheck.config.json': { gates: { commit: ['lnit'] } } });
  expect(await gate(folder, 'commit')).toMatchObject({
    code: 2,
    error: { remedy: expect.stringContaining('build, lint') },
  });
});
