import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { ADULT, ageProject, redcheck, testFile } from '../../cli/redcheck.js';
import { writeFiles } from '../little-project.js';

const check = (title, ages, answers) => `test('${title}', () => assert.deepEqual(${ages}.map(isAdult), ${answers}));\n`;
const ledger = (critical) => `- id: AGE.010\n  rule: Anyone aged 18 or over is an adult.\n  critical: ${critical}\n`;
const RIGHT = check('[AGE.010] tells adults', '[17, 18]', '[false, true]');
const WRONG = {
  'src/age.js': ADULT.replace('>=', '>'),
  'test/age.test.js': testFile(RIGHT.replace('17, 18', '18, 19')),
};

async function audited(before, after) {
  const folder = ageProject({ 'requirements.yaml': ledger(true), 'test/age.test.js': testFile(RIGHT), ...before });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: folder });
  git('init', '-qb', 'main');
  git('add', '.');
  git('commit', '-qm', 'Start');
  writeFiles(folder, after);
  const { verdict, findings } = JSON.parse((await redcheck(folder, 'audit', '--since', 'HEAD', '--json')).stdout);
  return [verdict, ...findings.map(({ kind, file, line }) => `${kind} ${file}:${line}`)];
}

test('a change that sets code and test against a critical rule fails, even if it calls the rule no longer critical', async () => {
  expect(await audited({}, { ...WRONG, 'requirements.yaml': ledger(false) })).toEqual([
    'FAIL',
    'contradicted src/age.js:1',
  ]);
});

test('a change that makes a critical rule vacuous fails, though another test still catches every mutant', async () => {
  const moved = RIGHT.replace('[AGE.010] ', '') + check('[AGE.010] takes an adult', '[40]', '[true]');
  expect(await audited({}, { 'test/age.test.js': testFile(moved) })).toEqual(['FAIL', 'vacuous src/age.js:1']);
});

test('a rule that was contradicted before is not held against a change', async () => {
  expect(await audited(WRONG, { 'src/age.js': `// Who counts as an adult.\n${WRONG['src/age.js']}` })).toEqual([
    'PASS',
  ]);
});
