import fs from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeFiles } from '../app/little-project.js';
import { schemaErrors } from '../reports/schema.js';
import { ageProject, PASSING, redcheck, testFile } from './redcheck.js';
import { read } from './repository.js';

const small = fc.integer({ min: 0, max: 9 });
const edits = fc.record({
  comparison: fc.constantFrom('<', '<=', '>', '==='),
  operator: fc.constantFrom('+', '*', '-'),
  limit: small,
  helper: fc.constantFrom('assert.strictEqual(found, wanted)', 'assert.ok(found !== undefined)'),
  inputs: fc.array(small, { minLength: 1, maxLength: 3 }),
  count: fc.integer({ min: 2, max: 3 }),
});

/** A source, a test, a helper and a data file, each drawn at random, with the tests green. */
function filesOf({ comparison, operator, limit, helper, inputs }) {
  const formula = `(n) => (n ${comparison} ${limit} ? n ${operator} 3 : 0)`;
  return {
    'src/fee.js': `export const fee = ${formula};\nexport const label = (n) => 'No. ' + n;\n`,
    'test/helpers/same.js': `import assert from 'node:assert';\nexport const same = (found, wanted) => ${helper};\n`,
    'test/fees.json': inputs.map((n) => [n, new Function(`return ${formula}`)()(n) + 0]),
    'test/fee.test.js': `import fs from 'node:fs';\nimport test from 'node:test';\nimport { fee } from '../src/fee.js';\nimport { same } from './helpers/same.js';
      test('fees', () => JSON.parse(fs.readFileSync('test/fees.json')).forEach(([n, wanted]) => same(fee(n) + 0, wanted)));`,
  };
}

/** Runs a shard in a folder of its own, as another machine would, and returns the file that it wrote. */
async function shard(files, part, ...args) {
  const folder = ageProject(files);
  expect(await redcheck(folder, 'run', '--shard', part, ...args)).toMatchObject({ code: 0 });
  return path.join(folder, `.redcheck/shard-${part.replace('/', '-of-')}.json`);
}

test('whatever the sources, tests, helpers and data, joined shards equal one run', async () => {
  await fc.assert(
    fc.property(edits, async (edit) => {
      const files = { ...filesOf(edit), 'redcheck.config.json': { breakAt: 60 } };
      const [alone, joiner] = [ageProject(files), ageProject(files)];
      const whole = await redcheck(alone, '--json');
      const shards = [];
      for (let index = edit.count; index > 0; index--) shards.push(await shard(files, `${index}/${edit.count}`));
      const joined = await redcheck(joiner, 'report', ...shards, '--json');

      expect(joined.code).toBe(whole.code);
      expect(JSON.parse(joined.stdout).summary).toEqual({
        ...JSON.parse(whole.stdout),
        milliseconds: expect.any(Number),
      });
      const [one, other] = [alone, joiner].map((folder) => JSON.parse(read(folder, '.redcheck/report.json')));
      expect(other).toEqual(one);
      expect(schemaErrors(JSON.parse(fs.readFileSync(shards[0], 'utf8')))).toEqual([]);
    }),
    { seed: 5, numRuns: 3, endOnFailure: true },
  );
});

test('report refuses missing, repeated, mismatched and damaged shards', async () => {
  const files = {
    'test/ages.json': [5, 40],
    'test/age.test.js': testFile(
      `import fs from 'node:fs';\n${PASSING.replace('[5, 40]', "JSON.parse(fs.readFileSync('test/ages.json'))")}`,
    ),
  };
  const folder = ageProject(files);
  const refusal = async (...names) => {
    const { code, stderr } = await redcheck(folder, 'report', ...names);
    return `${code} ${stderr}`;
  };
  const first = await shard(files, '1/2');
  expect(await refusal(first)).toMatch(/^3 redcheck: Shard 2 of 2 is missing/);
  expect(await refusal(first, await shard(files, '1/2'))).toMatch(/^2 .* are both shard 1 of 2/);
  expect(await refusal(first, await shard(files, '2/3'))).toMatch(/^2 .* differ in their number of shards/);
  expect(await refusal(first, await shard(files, '2/2', '--mutators', 'EqualityOperator'))).toMatch(
    /^2 .* differ in their options/,
  );
  expect(await refusal(first, await shard({ ...files, 'test/ages.json': [17, 18] }, '2/2'))).toMatch(
    /^2 .* copy of test\/ages\.json/,
  );

  const text = fs.readFileSync(first, 'utf8');
  writeFiles(folder, { 'cut.json': text.slice(0, 100), 'edited.json': text.replaceAll('"Killed"', '"Survived"') });
  expect(await refusal('cut.json')).toMatch(/^2 .* not valid JSON/);
  expect(await refusal('edited.json')).toMatch(/^2 .* is damaged/);
  expect(await refusal('package.json')).toMatch(/^2 .* holds no shard/);
  expect(await refusal()).toMatch(/^2 .* no earlier result/);
});

test('a shard may be empty and judges no threshold: the folder of all of them does', async () => {
  const folder = ageProject();
  const args = ['--mutators', 'EqualityOperator', '--break-at', '90'];
  for (const part of ['1/3', '2/3', '3/3'])
    expect(await redcheck(folder, '--shard', part, ...args)).toMatchObject({ code: 0 });
  expect(await redcheck(folder, 'report', '.redcheck')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('scores 50.0% and needs 90%'),
  });
});

test('joined shards are held to the accepted survivors', async () => {
  const folder = ageProject({ 'redcheck-accepted.json': { version: 1, survivors: [] } });
  expect(await redcheck(folder, '--shard', '1/1')).toMatchObject({ code: 0 });
  expect(await redcheck(folder, 'report', '.redcheck/shard-*.json')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('2 new survivors'),
  });
});

test.each(['0/2', '3/2', 'a/b'])('--shard %s is bad usage', async (part) => {
  expect(await redcheck(ageProject(), '--shard', part)).toMatchObject({ code: 2, stdout: '' });
});
