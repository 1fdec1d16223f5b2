import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { report } from '../../dist/index.js';
import { littleProject, writeFiles } from '../app/little-project.js';
import { sarifErrors } from '../reports/schema.js';
import { ADULT, ageProject, PASSING, redcheck, start, testFile } from './redcheck.js';
import { ageRepository, read, UNGUARDED_CHANGE } from './repository.js';

test('on GitHub an audit annotates its lines and writes the summary, and report gives the same as SARIF', async () => {
  const folder = ageRepository();
  writeFiles(folder, {
    ...UNGUARDED_CHANGE,
    'test/age.test.js': testFile(`${PASSING}\ntest('##[error] <b>idle</b>', () => void isAdult(3));`),
  });
  const github = { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: path.join(folder, '../summary.md') };

  const { code, stdout } = await start(folder, ['audit'], github).finished;
  expect(code).toBe(1);
  expect(stdout).toMatch(/^::error file=src\/age\.js,line=1,title=Surviving mutant::.*age > 21/m);
  expect(stdout).toMatch(/^::error file=test\/age\.test\.js,line=5,title=Hollow test::/m);
  expect(stdout.replace(/^::error .*/gm, '')).not.toContain('##[');
  const summary = read(folder, '../summary.md');
  expect(summary).toMatch(/^## redcheck audit: FAIL\n/);

  expect(await start(folder, ['report', '--format', 'markdown'], github).finished).toEqual({
    code: 0,
    stdout: expect.stringContaining('Hollow test'),
    stderr: '',
  });
  expect(read(folder, '../summary.md'), 'written once').toBe(summary);

  await redcheck(folder, 'report', '--output', '../out/redcheck.sarif');
  const log = JSON.parse(read(folder, '../out/redcheck.sarif'));
  expect(sarifErrors(log)).toEqual([]);
  expect(log.runs[0].results.map(({ ruleId }) => ruleId).sort()).toEqual(['hollow-test', 'survivor']);

  const json = await start(folder, ['audit', '--json'], github).finished;
  expect(json.stdout).not.toContain('##[');
  expect(JSON.stringify(JSON.parse(json.stdout).findings)).toContain('##[error] <b>idle</b>');
  expect(json.stderr).toContain('::error file=src/age.js');

  expect(await redcheck(folder, 'report', '--format', 'pdf')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('markdown, sarif'),
  });
});

const standing = async (cwd) => {
  const { parts } = await report({ cwd });
  return Object.fromEntries(parts.map(({ name, state, advice }) => [name, advice ? `${state}: ${advice}` : state]));
};

const dataIn = (folder) =>
  JSON.parse(/<script id="data"[^>]*>(.*?)<\/script>/.exec(read(folder, '.redcheck/report.html'))[1]);

test('the page says what is missing, partial or out of date, and which command supplies it', async () => {
  const folder = ageRepository();
  await redcheck(folder, 'tests', '--title', 'adults');
  const { code, stdout } = await redcheck(path.join(folder, 'src'), 'report');
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Wrote \.\.\/\.redcheck\/report\.html\n/);
  expect(stdout).toMatch(/^run \(missing\): .*`redcheck`/m);
  expect(stdout).toMatch(/^tests \(partial\): .*"adults".*`redcheck tests`/m);
  expect(stdout).toMatch(/^audit \(missing\): .*`redcheck audit`/m);
  expect(stdout).toMatch(/^requirements \(missing\): .*`redcheck verify`/m);

  writeFiles(folder, {
    'requirements.yaml': '- id: AGE.010\n  rule: Adults are 18 or more.\n  tests: [test/age.test.js]\n',
  });
  for (const command of ['run', 'tests', 'audit']) await redcheck(folder, command);
  expect((await standing(folder)).requirements).toMatch(
    /^outdated: AGE\.010 has no current receipt.*`redcheck verify`/,
  );
  await redcheck(folder, 'verify');
  expect(await standing(folder)).toEqual({
    run: 'current',
    tests: 'current',
    audit: 'current',
    requirements: 'current',
  });

  writeFiles(folder, { 'notes.md': 'No test reads this.', 'src/age.js': ADULT.replace('\n', '\r\n') });
  expect((await standing(folder)).run, 'the same source with other line ends').toBe('current');
  writeFiles(folder, UNGUARDED_CHANGE);
  await redcheck(folder, 'audit');
  expect(await standing(folder)).toMatchObject({
    run: 'outdated: src/age.js changed after it began. `redcheck` renews it.',
    tests: expect.stringMatching(/^outdated: src\/age\.js/),
    audit: 'current',
    requirements: expect.stringMatching(/^outdated/),
  });
  const { findings, sources } = dataIn(folder);
  expect(findings[0]).toMatchObject({ part: 'audit', kind: 'survivor' });
  expect(sources, "the audit's text is the later").toMatchObject([{ text: UNGUARDED_CHANGE['src/age.js'] }]);

  fs.rmSync(path.join(folder, 'test/age.test.js'));
  writeFiles(folder, { 'requirements.yaml': '- id: [', '.redcheck/last/run.json': '{"cut' });
  expect(await standing(folder), 'a damaged part costs only itself').toMatchObject({
    run: expect.stringMatching(/^missing/),
    audit: expect.stringMatching(/^outdated: test\/age\.test\.js/),
    requirements: expect.stringMatching(/^missing: requirements\.yaml/),
  });
});

test('the page of joined shards is that of a whole run, and one shard is never passed off as one', async () => {
  const folder = ageProject();
  await redcheck(folder, '--shard', '1/2');
  expect((await standing(folder)).run).toMatch(/^missing: .*only shard 1 of 2.*`redcheck report FILES`/);
  await redcheck(folder, '--shard', '2/2');

  const joiner = ageProject();
  const { stdout } = await redcheck(joiner, 'report', path.join(folder, '.redcheck'));
  expect(stdout).toMatch(/`>=` can become `>`[^]*Wrote \.redcheck\/report\.html/);
  await redcheck(folder, 'run');
  await redcheck(folder, 'report');
  const [joined, whole] = [joiner, folder].map(dataIn);
  expect(joined.parts.run.state).toBe('current');
  expect([joined.findings, joined.sources]).toEqual([whole.findings, whole.sources]);

  expect(await report({ cwd: folder, output: 'out/REPORT.MD' })).toMatchObject({ format: 'markdown' });
  expect(JSON.parse((await redcheck(folder, 'report', '--json')).stdout)).not.toHaveProperty('document');
});

test("with a plain command the page is current and claims no reach, and it knows another language's code", async () => {
  const folder = ageProject();
  await redcheck(folder, '--command', 'node test/age.test.js', '--mutators', 'EqualityOperator');
  expect((await standing(folder)).run).toMatch(/^partial: .*EqualityOperator/);
  expect(dataIn(folder).knowsReach).toBe(false);

  const inGo = littleProject({ 'go.mod': 'module age\n', 'src/age.js': ADULT });
  fs.cpSync(path.join(folder, '.redcheck'), path.join(inGo, '.redcheck'), { recursive: true });
  writeFiles(inGo, { 'age_test.go': 'package age\n' });
  expect((await standing(inGo)).run).toMatch(/^outdated: age_test\.go/);
});
