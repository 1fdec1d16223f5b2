import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../../dist/index.js';
import { littleProject, runnableProject } from '../app/little-project.js';
import { ageProject, redcheck } from '../cli/redcheck.js';
import { causesProject, RUNNER_NAMES, TOKEN } from './causes-project.js';

const SLOW = 120_000;
const FAMILIES = 'ArithmeticOperator DeletedStatement DroppedOperand EqualityOperator NumberLiteral'.split(' ');

/** The cause of the mutant that turns `before` into `after`, with its tests named by their titles. */
function causeOf({ sources, mutants, tests }, before, after) {
  const textOf = ({ file, start, end }) => sources.find((source) => source.file === file).text.slice(start, end);
  const { cause, status } = mutants.find((mutant) => textOf(mutant) === before && mutant.replacement === after);
  expect(status).toMatch(/Survived|NoCoverage/);
  return { ...cause, tests: cause.tests?.map((id) => tests.find((known) => known.id === id).titles.at(-1)) };
}

test.each(RUNNER_NAMES)(
  'each survivor gets its cause and, where one exists, a separating input, under %s',
  async (runner) => {
    const cwd = runnableProject(causesProject(runner, 'old.txt'));
    const paths = ['src', '!src/hazards.js'];
    const { result, findings } = await run({ cwd, paths, mutators: FAMILIES, concurrency: 1 });
    const cause = (before, after) => causeOf(result, before, after);

    const division = cause('visits / days', 'visits');
    expect.soft(division).toMatchObject({
      kind: 'same-result',
      calls: ['advise({ visits: 8, days: 7 })', 'advise({ visits: 140, days: 7 })'],
      search: 'found',
    });
    const [visits, days] = division.input.call.match(/-?\d+/g).map(Number);
    expect.soft(visits / days < 20, 'the input separates').not.toBe(visits < 20);
    expect.soft(division.input.neighbours).toBeUndefined();

    const adult = { call: 'isAdult(18)', neighbours: ['isAdult(17)', 'isAdult(19)'] };
    expect.soft(cause('age >= ADULT', 'age > ADULT').input).toEqual(adult);
    expect.soft(cause('18', '19').input, 'a constant').toEqual(adult);
    expect.soft(cause('guests / rooms > 37', 'guests / rooms >= 37').input, 'a computed boundary').toEqual({
      call: 'isCrowded(111, 3)',
      neighbours: ['isCrowded(110, 3)', 'isCrowded(112, 3)'],
    });
    expect.soft(cause('name.length <= 30', 'name.length < 30').input.call).toBe('fitsOnBadge("x".repeat(30))');
    expect.soft(cause('n < 0', 'n <= 0'), 'an equivalent mutant').toMatchObject({ search: 'exhausted' });

    expect.soft(cause('net * 7', 'net / 7')).toEqual({ kind: 'unchecked', changes: 'value', tests: ['bills'] });
    expect.soft(cause('price * count', 'price')).toEqual({ kind: 'unchecked', changes: 'value', tests: ['rings up'] });
    const unsent = { kind: 'unchecked', changes: 'effect', tests: ['reminds'] };
    expect.soft(cause("mailer.send('overdue');", ';')).toEqual(unsent);
    expect.soft(cause('days > 14', 'days <= 14')).toEqual(unsent);
    expect.soft(cause('days > 14', 'days >= 14')).toMatchObject({
      kind: 'same-result',
      calls: ['remind({ send: <function> }, 20)'],
      search: 'impossible',
    });

    const told = JSON.stringify(findings.flatMap((finding) => [finding, ...finding.others]).map((each) => each.cause));
    expect.soft(told).toContain('signIn(');
    expect.soft(told).not.toContain(TOKEN.slice(0, 12));
    expect.soft(told, 'the tax on 1234 is an expected value').not.toContain('8638');
  },
  SLOW,
);

test(
  'the search neither acts on files nor trusts code that keeps state, and changes no verdict',
  async () => {
    const outside = path.join(littleProject({}), 'precious.txt');
    const cwd = runnableProject(causesProject('node:test', outside));
    // No mutant of these families takes an age of 2 for old, so only a varied input could make `purge` write.
    const options = { cwd, paths: ['src/hazards.js'], mutators: ['NumberLiteral', 'ArithmeticOperator'], cache: false };
    const [{ result }, { result: plain }] = [await run(options), await run({ ...options, causes: false })];

    expect(causeOf(result, '30', '31')).toMatchObject({ kind: 'same-result', search: 'exhausted' });
    expect(fs.readdirSync(path.dirname(outside))).toEqual([]);
    expect(causeOf(result, '5', '6')).toMatchObject({ kind: 'same-result', search: 'impossible' });
    expect(causeOf(result, 'a + 1', 'a - 1').kind).toBe('unreached');
    const verdicts = ({ mutants }) => mutants.map(({ id, status }) => [id, status]);
    expect(verdicts(result)).toEqual(verdicts(plain));
    expect(plain.mutants.filter(({ cause }) => cause)).toEqual([]);
  },
  SLOW,
);

test.each(['vitest', 'node:test'])(
  'a function that is exported by default with no name is searched too, under %s',
  async (runner) => {
    const files = causesProject(runner, 'old.txt');
    const cwd = runnableProject({
      ...files,
      'src/arrow.js': 'export default (size) => size > 7\n',
      'src/plain.js': 'export default function (size) {\n  return size > 9;\n}\n',
      'test/all.test.js': `${files['test/all.test.js']}
        import arrow from '../src/arrow.js';
        import plain from '../src/plain.js';
        it('sizes', () => assert.deepEqual([arrow(1), arrow(50), plain(1), plain(50)], [false, true, false, true]));`,
    });
    const { result } = await run({ cwd, paths: ['src/arrow.js', 'src/plain.js'], concurrency: 1 });
    expect(causeOf(result, 'size > 7', 'size >= 7').input.call).toBe('defaultExport(7)');
    expect(causeOf(result, 'size > 9', 'size >= 9').input.call).toBe('defaultExport(9)');
  },
  SLOW,
);

test(
  'run and explain give the same cause and next step',
  async () => {
    const cwd = ageProject();
    const { stdout } = await redcheck(cwd, '--mutators', 'EqualityOperator');
    const explained = await redcheck(cwd, 'explain', /redcheck explain (\w+)/.exec(stdout)[1]);
    for (const text of [stdout, explained.stdout]) {
      expect(text).toContain('isAdult(5) and isAdult(40)');
      expect(text).toContain('Add the boundary isAdult(18) and its neighbours isAdult(17) and isAdult(19).');
      expect(text).toContain('from the requirement');
    }
  },
  SLOW,
);
