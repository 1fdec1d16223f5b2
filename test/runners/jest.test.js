import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { jest } from '../../src/runners/jest/runner.ts';
import * as projects from './jest-projects.js';

const TOOLCHAINS = { 29: ['node_modules', 'test/toolchains/jest-29/node_modules'], 30: ['node_modules'] };

/** Opens a session on the files, in a lane that finds the chosen release of Jest above it. */
async function open(release, files, { args = [], nodeArgs = [], instrumented = true } = {}) {
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'jest runner-')));
  let above = scratch;
  for (const modules of TOOLCHAINS[release]) {
    fs.mkdirSync((above = path.join(above, 'in')));
    fs.symlinkSync(path.resolve(import.meta.dirname, '../..', modules), path.join(above, 'node_modules'), 'junction');
  }
  const [lane, other] = ['000', '001'].map((name) => {
    const folder = path.join(above, name);
    const root = path.join(folder, 'copy');
    for (const [file, text] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
      fs.writeFileSync(path.join(root, file), text);
    }
    return {
      folder,
      root,
      original: path.join(above, 'original'),
      cache: path.join(above, 'cache'),
      env: { PATH: process.env.PATH, HOME: folder },
    };
  });
  const started = [];
  onTestFinished(async () => {
    for (const stop of started.reverse()) await stop();
    fs.rmSync(scratch, { recursive: true });
  });
  const session = await jest({ folder: '', args, nodeArgs, env: {} }).open({ lane, instrumented });
  started.push(session.close);
  await session.prepare();
  const start = (warm) => {
    const worker = session.startWorker({ lane: other, group: '', warm });
    started.push(worker.stop);
    return (unit, trial = {}) => worker.run({ unit: unit.id, ...trial }, 60_000);
  };
  return { session, units: session.units, root: other.root, lane: other, start };
}

const one = (source, rest = {}) => ({ 'package.json': '{}', 'a.test.js': source, ...rest });

async function expectAlwaysGreen(release, files, options) {
  const { units, start } = await open(release, files, options);
  const run = start(true);
  expect(units.length).toBeGreaterThan(0);
  for (const unit of [...units, ...units, ...units.toReversed()]) {
    const { end, failures, ran, spoiled } = await run(unit);
    expect({ unit: unit.id, end, failures, spoiled }).toEqual({ unit: unit.id, end: 'finished', failures: [] });
    expect(ran).toBeGreaterThan(0);
  }
}

describe.each([29, 30])('under Jest %i', (release) => {
  test('packages that stay loaded look fresh to every test file', () => expectAlwaysGreen(release, projects.packages));

  test("one file's mocks, timers and matchers do not reach the next", () =>
    expectAlwaysGreen(release, projects.jestState));

  test('each project and docblock gets its environment, set up anew', () =>
    expectAlwaysGreen(release, projects.environments));

  test('native ES modules are evaluated afresh', () =>
    expectAlwaysGreen(release, projects.nativeModules, { nodeArgs: ['--experimental-vm-modules'] }));

  test('a large package is evaluated once in a warm worker, and a small one for every trial', async () => {
    const source = `test.each(['small', 'large'])('%s', (name) => expect(require(name).next()).toBe(1));`;
    const counter = 'let count = 0; exports.next = () => ++count;';
    const packages = { 'node_modules/small/index.js': counter, 'node_modules/large/index.js': counter + projects.BULK };
    const { units, start } = await open(release, one(source, packages));
    const run = start(true);
    expect(await run(units[0])).toMatchObject({ failures: [], effects: expect.arrayContaining(['dependency']) });
    expect((await run(units[0])).failures).toMatchObject([{ test: '1' }]);
  });

  test.each([true, false])('a failure skips the remaining tests but not the clean-up (warm: %s)', async (warm) => {
    const source = `
      describe('suite', () => {
        afterAll(() => require('node:fs').writeFileSync(__dirname + '/cleaned', ''));
        test('passes', () => {});
        test('fails', () => require('node:assert').equal(1, 2));
        test('is not reached', () => { throw new Error('ran'); });
      });`;
    const { units, start, root } = await open(release, one(source));
    expect(await start(warm)(units[0])).toMatchObject({ ran: 2, failures: [{ test: '0.1', kind: 'assertion' }] });
    expect(fs.existsSync(path.join(root, 'cleaned'))).toBe(true);
  });

  test('all that makes Jest exit with an error is a failure', async () => {
    const files = {
      'package.json': '{}',
      'count.test.js': `test('x', () => { expect.assertions(1); });`,
      'empty.test.js': '',
      'hook.test.js': `afterAll(() => { throw new Error('hook'); }); test('x', () => {});`,
      'import.test.js': `require('./missing');`,
      'late-log.test.js': `test('x', () => { setTimeout(() => console.log('late'), 500); });`,
      'obsolete.test.js': `test('x', () => {});`,
      '__snapshots__/obsolete.test.js.snap':
        '// Jest Snapshot v1, https://goo.gl/fbAQLP\n\nexports[`x 1`] = `1`;\n'.replace(
          'https://goo.gl/fbAQLP',
          release === 29 ? '$&' : 'https://jestjs.io/docs/snapshot-testing',
        ),
      'slow.test.js': `test('x', () => new Promise(() => {}), 50);`,
    };
    const { units, start } = await open(release, files, { args: ['--runInBand'] });
    const run = start(true);
    const kinds = {};
    for (const unit of units) kinds[unit.files[0]] = (await run(unit)).failures[0]?.kind;
    expect(kinds).toEqual({
      'count.test.js': 'assertion',
      'empty.test.js': 'crash',
      'hook.test.js': 'crash',
      'import.test.js': 'crash',
      'late-log.test.js': 'crash',
      'obsolete.test.js': 'assertion',
      'slow.test.js': 'timeout',
    });
  });

  test('a rejection that surfaces after the last test is a failure, and the worker goes on', async () => {
    const { units, start } = await open(release, one(`test('x', () => { Promise.reject(new Error('late')); });`));
    const { failures, spoiled } = await start(true)(units[0]);
    expect({ failures, spoiled }).toEqual({ failures: [{ kind: 'crash', message: 'Error: late' }] });
  });

  test('new snapshots pass and are never written', async () => {
    const source = `test('x', () => { expect(1).toMatchSnapshot(); expect(2).toMatchInlineSnapshot(); });`;
    const { units, start, root } = await open(release, one(source), { args: ['--ci=false', '--coverage'] });
    expect(await start(false)(units[0])).toMatchObject({ ran: 1, failures: [] });
    expect(fs.readdirSync(root).sort()).toEqual(['a.test.js', 'package.json']);
    expect(fs.readFileSync(path.join(root, 'a.test.js'), 'utf8')).toBe(source);
  });

  test("the test script's flags choose the projects and files", async () => {
    const { session } = await open(release, projects.environments, { args: ['one', '--selectProjects', 'own'] });
    expect(session.units.map(({ files }) => files)).toEqual([['own-one.js']]);
    expect(session.supportFiles.sort()).toEqual(['environment.js', 'global.js']);
  });

  test('a configuration that cannot be loaded is one problem with its cause', async () => {
    const opening = open(release, one('', { 'jest.config.js': `throw new Error('no such setting');` }));
    await expect(opening).rejects.toMatchObject({
      name: 'Problem',
      message: expect.stringContaining('no such setting'),
    });
  });
});

describe('TypeScript', () => {
  test.each([
    ['ts-jest', projects.tsJest],
    ['swc', projects.swc],
  ])('tests are found at their lines in the source under %s', async (name, files) => {
    const { session, units, start } = await open(29, files);
    const { failures, recording } = await start(true)(units[0], { record: true });
    expect(failures).toEqual([]);
    expect(recording.tests).toMatchObject([{ titles: ['adds'], line: 5, file: 'sum.test.ts' }]);
    expect(session.checksTypes).toBe(name === 'ts-jest');
  });

  test('ts-jest rejects a type error in a real patch, but not in instrumented code', async () => {
    const files = { ...projects.tsJest, 'sum.ts': `export const sum = (a: number, b: number): string => a + b;` };
    const endOf = async (instrumented) => {
      const { units, start } = await open(29, files, { instrumented });
      return (await start(false)(units[0])).end;
    };
    expect(await Promise.all([endOf(false), endOf(true)])).toEqual(['unbuildable', 'finished']);
  });

  test('ts-jest counts only the errors of files that the tests load', async () => {
    const { session, units, start, lane } = await open(29, { ...projects.tsJest, 'unused.ts': 'export {};' });
    await start(true)(units[0]);
    const [{ reported }] = await session.typeRules(lane);
    expect(reported.map((file) => path.relative(lane.root, file)).sort()).toEqual(['sum.test.ts', 'sum.ts']);
  });
});
