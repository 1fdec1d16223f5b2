import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { redcheck } from '../../cli/redcheck.js';
import { CHECKOUT, runnableProject, writeFiles } from '../little-project.js';

const json = async (folder, ...args) => {
  const { code, stdout } = await redcheck(folder, ...args, '--json');
  return { code, ...JSON.parse(stdout) };
};
const byId = (requirements, pick) => Object.fromEntries(requirements.map((one) => [one.id, pick(one)]));

test('on the tickets project every rule gets its known state, and status repeats it with the drift', async () => {
  const folder = runnableProject({});
  fs.cpSync(path.join(CHECKOUT, 'test/fixtures/tickets'), folder, { recursive: true });
  const truth = JSON.parse(fs.readFileSync(path.join(folder, 'truth.json'), 'utf8'));
  const known = Object.entries(truth).map(([id, kind]) => ({
    id,
    state: { 'wrong-boundary': 'contradicted', right: 'verified' }[kind] ?? kind,
  }));

  const { code, requirements } = await json(folder, 'verify');
  expect(requirements).toMatchObject(known);
  expect(code).toBe(1);
  expect(requirements[0].limits).toMatchObject([
    {
      phrase: 'more than 30 kg',
      comparison: { file: 'src/counter.ts', line: 6 },
      pinnedBy: [{ name: 'the counter > [SHIP.010] turns away a heavy parcel' }],
    },
  ]);
  const status = await json(folder, 'status');
  expect(status.requirements).toMatchObject(known);
  expect(status.drift.map(({ label }) => label)).toEqual([
    'attachPhoto',
    'claim.photos.length >= 6',
    'canTakeRoute',
    'hoursOnDuty < 9',
  ]);
});

const SOURCE = `exports.accept = (age) => {
  if (age > 7) throw new Error('expired');
  return 'welcome';
};
exports.sum = (list) => {
  let total = 0;
  for (let at = 0; ; at++) {
    if (at === list.length) return total;
    total += list[at];
  }
};
`;

const TESTS = `const assert = require('node:assert');
const { accept, sum } = require('../src/invite.js');
let shared;
it('rejects an old invitation', () => assert.throws(() => accept(8), /expired/));
it('welcomes', () => assert.equal(accept(1), 'welcome'));
it('adds', () => assert.equal((shared = sum([1, 2])), 3));
it('leans on the test before', () => assert.equal(sum([shared]), 3));
it('is wrong', () => assert.equal(accept(1), 'hello'));
it.skip('is skipped', () => {});
`;

const rule = (id, title, control) => ({
  id,
  rule: 'It behaves.',
  tests: [`test/invite.test.js > ${title}`],
  controls: control && [{ file: 'src/invite.js', ...control }],
});
const NEVER = { find: 'age > 7', replace: 'false' };
const OLD = 'rejects an old invitation';

test.each(['mocha', 'jest'])("under %s only an assertion of the rule's own tests is a catch", async (runner) => {
  const folder = runnableProject({
    'package.json': { name: 'invite', scripts: { test: runner } },
    'src/invite.js': SOURCE,
    'test/invite.test.js': TESTS,
    'requirements.yaml': [
      rule('caught', OLD, NEVER),
      rule('caught-by-another', 'welcomes', NEVER),
      rule('in-company', 'leans on the test before', { find: 'total = 0', replace: 'total = 1' }),
      rule('gone', OLD, { ...NEVER, find: 'age > 9' }),
      rule('syntax', OLD, { ...NEVER, replace: 'age >' }),
      rule('crash', 'welcomes', { ...NEVER, replace: 'age.a.b' }),
      rule('crash-in-assertion', OLD, { ...NEVER, replace: 'nope()' }),
      rule('endless', 'adds', { find: 'at === list.length', perturb: 'force-false' }),
      rule('red', 'is wrong', NEVER),
      rule('skipped', 'is skipped', NEVER),
      rule('unmatched', 'welcomes'),
    ],
  });
  const { requirements } = await json(folder, 'verify');
  expect(byId(requirements, ({ state, controls }) => (state === 'incomplete' ? controls[0].cause : state))).toEqual({
    caught: 'verified',
    'caught-by-another': 'vacuous',
    'in-company': 'verified',
    gone: 'does-not-apply',
    syntax: 'does-not-build',
    crash: 'crashes',
    'crash-in-assertion': 'crashes',
    endless: 'hangs',
    red: 'failing',
    skipped: 'untested',
    unmatched: 'uncontrolled',
  });
  expect(fs.readFileSync(path.join(folder, 'src/invite.js'), 'utf8')).toBe(SOURCE);
});

const nodeProject = (files) =>
  runnableProject({
    'package.json': { name: 'invite', scripts: { test: 'node --test' } },
    'src/invite.js': SOURCE,
    'test/invite.test.js': `const { it } = require('node:test');\n${TESTS}`,
    ...files,
  });

test('a control that the build rejects is incomplete, though the tests would catch it', async () => {
  const folder = nodeProject({
    'scripts/build.js':
      "process.exitCode = require('fs').readFileSync('src/invite.js', 'utf8').includes('age > 99') ? 1 : 0;",
    'requirements.yaml': [rule('A.1', OLD, { ...NEVER, replace: 'age > 99' })],
  });
  const built = await json(folder, 'verify', '--build', 'node scripts/build.js');
  expect(built).toMatchObject({
    code: 3,
    requirements: [{ state: 'incomplete', controls: [{ cause: 'does-not-build' }] }],
  });
  const { code, stdout } = await redcheck(folder, 'verify', 'a.1');
  expect(stdout).toMatch(
    /- age > 7\n +\+ age > 99\n +as written: +green.*\n +with control: red: test\/invite.test.js:5 {2}rejects an old/,
  );
  expect(code).toBe(0);
});

test('a test that does not exist and a tag with no rule are errors with their place', async () => {
  const folder = nodeProject({
    'requirements.yaml': '- id: A.1\n  rule: It behaves.\n  tests:\n    - test/invite.test.js > welcome\n',
  });
  expect(await json(folder, 'verify')).toMatchObject({
    code: 2,
    error: {
      message: expect.stringMatching(/^requirements.yaml:4 /),
      remedy: 'Did you mean "test/invite.test.js > welcomes"?',
    },
  });
  writeFiles(folder, {
    'requirements.yaml': [rule('A.1', OLD)],
    'test/more.test.js': "\nrequire('node:test')('[A.2] strays', () => {});",
  });
  expect(await json(folder, 'verify')).toMatchObject({
    code: 2,
    error: { message: expect.stringMatching(/^test\/more.test.js:2 .*\[A\.2\]/) },
  });
});

test('a test that pins a boundary gets a tell only if its rule is silent on it', async () => {
  const pin = (id) => `it('[${id}] day 7', () => assert.equal(accept(7), 'welcome'));`;
  const folder = nodeProject({
    'test/pins.test.js': `const { it } = require('node:test');\n${TESTS.split('let')[0]}${pin('A.1')}\n${pin('A.2')}\nit('[A.1] day 1', () => assert.equal(accept(1), 'welcome'));`,
    'requirements.yaml': [
      { id: 'A.1', rule: 'Old ones are turned down.' },
      { id: 'A.2', rule: 'It is good for up to 7 days.' },
    ],
  });
  const { tests } = await json(folder, 'tests', 'test/pins.test.js');
  expect(tests.map(({ tells }) => tells.map(({ kind }) => kind))).toEqual([['pinned-boundary'], [], []]);
});

test('the demo goes from a green suite through BLOCKED to READY', async () => {
  const { code, stdout } = await redcheck(runnableProject({}), 'demo');
  expect(stdout).toMatch(/100% of the lines[^]*is hollow[^]*contradicted[^]*vacuous[^]*BLOCKED[^]*READY/);
  expect(code).toBe(0);
});
