import path from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../app/little-project.js';
import { sarifErrors } from '../reports/schema.js';
import { PASSING, redcheck, start, testFile } from './redcheck.js';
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

  expect(await start(folder, ['report'], github).finished).toEqual({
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
