import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { idle, kindOf, run, simple, testFile, wrongNumbers } from './project.js';

const POLLUTES = '(machine.worker.dirty = 1)';
const CLEAN = 'same(machine.worker.dirty, undefined)';
/** Fails on these runs of the test, counted from 1 over all workers. */
const failsOn = (...runs) => `same([${runs}].includes(machine.count('runs')), false)`;
/** A mutant that gives a wrong answer on these of its runs only. */
const wrongOn = (...runs) => `([${runs}].includes(machine.count('on')) ? 2 : 1)`;
const kinds = (trials) => trials.map(kindOf);

describe('a kill needs the same file to pass later in the same worker', () => {
  test('one run with no mutant on vouches for the kills before it', async () => {
    const { trials } = await run(simple(`return ${wrongNumbers(3)}`));
    expect(trials.map((trial) => [trial.switch?.number, trial.worker, trial.failed])).toEqual([
      [undefined, 0, false],
      [0, 0, true],
      [1, 0, true],
      [2, 0, true],
      [undefined, 0, false],
    ]);
  });

  test("a survivor's pass vouches as well", async () => {
    expect((await run(simple('return «1 → 2 → +1»'))).trialsOf()).toEqual([]);
  });

  test.each([
    ['', 64, 1],
    ['', 65, 2],
    ["machine.uses('dependency');", 16, 1],
    ["machine.uses('dependency');", 17, 2],
  ])('kills wait for a control in batches (`%s` and %i kills make %i)', async (effect, count, controls) => {
    const { trialsOf } = await run(simple(`return ${wrongNumbers(count)}`, { one: `${effect} same(f(), 1)` }));
    expect(trialsOf()).toHaveLength(controls);
  });

  test('what one mutant leaves in a worker kills no other', async () => {
    const { inOrder, states } = await run(
      simple(`return «1 → ${POLLUTES} → +1 → 2»`, { one: `${CLEAN}; same(f(), 1)` }),
    );
    expect([inOrder, states]).toEqual([['Survived', 'Survived', 'Killed'], { one: 'passing' }]);
  });

  test('nor does it where the failure comes after the other is reached', async () => {
    const tests = { one: `const dirty = machine.worker.dirty; same(f(), 1); same(dirty, undefined)` };
    const { inOrder, states, notices } = await run(simple(`return «1 → ${POLLUTES} → +1 → 2 → 1.0»`, tests));
    expect(inOrder).toEqual(['Survived', 'Survived', 'Killed', 'Survived']);
    expect([states, notices]).toEqual([{ one: 'passing' }, []]);
  });

  test('kills are judged again if their worker is lost before their control', async () => {
    const { inOrder, trialsOf } = await run(simple(`return «1 → ${wrongOn(1)} → (machine.spoil(), 3) → 4 → 5»`));
    expect(inOrder).toEqual(['Survived', 'Killed', 'Killed', 'Killed']);
    expect([trialsOf('4').length, trialsOf('5').length]).toEqual([1, 1]);
  });

  test('a pass in another worker vouches for nothing', async () => {
    const { inOrder } = await run(simple(`return «1 → (machine.spoil(), ${wrongOn(1)}) → +1»`));
    expect(inOrder).toEqual(['Survived', 'Survived']);
  });

  test('a kill in a worker that has run nothing else needs no control', async () => {
    const { statuses, trialsOf } = await run(simple('return «1 → 2»', { one: 'machine.spoil(); same(f(), 1)' }));
    expect([statuses, trialsOf('2').length, trialsOf()]).toEqual([{ 2: 'Killed' }, 1, []]);
  });

  test('nor does one in a worker that starts a new process for each trial, where the message may differ too', async () => {
    const tests = { ...idle(1), one: "machine.isFresh(); machine.uses('dependency'); same(f(), 1)" };
    expect(kinds((await run(simple("return «1 → 1 + machine.count('on')»", tests))).trials)).toEqual([
      'warm',
      'warm',
      'warm 1',
    ]);
  });

  test('a run ends even if every mutant takes its worker with it', async () => {
    const mark = '«1 → +1 → (machine.spoil(), 2) → 3 → (machine.spoil(), 4)»';
    expect((await run(simple(`return ${mark}`))).inOrder).toEqual(['Survived', 'Killed', 'Killed', 'Killed']);
  });
});

describe('a failure that chance could explain must come twice', () => {
  const using = (effect, more) => ({ ...more, one: `machine.uses('${effect}'); same(f(), 1)` });

  test.each(['dependency', 'chance', 'files', 'loopback', 'process', 'shared'])('after a use of %s', async (effect) => {
    const { inOrder, trialsOf, states } = await run(simple(`return «1 → ${wrongOn(1)} → 2»`, using(effect)));
    expect([inOrder, states]).toEqual([['Survived', 'Killed'], { one: 'passing' }]);
    expect(kinds(trialsOf('2'))).toEqual(['warm', 'warm']);
  });

  test('the second time the failing test alone will do, if it says the same', async () => {
    const { trialsOf } = await run(simple("return «1 → 2 → 2 + machine.count('n')»", using('dependency', idle(1))));
    expect(kinds(trialsOf('2'))).toEqual(['warm', 'warm 1']);
    expect(kinds(trialsOf("2 + machine.count('n')"))).toEqual(['warm', 'warm 1', 'warm']);
  });

  test('a test that fails only in company is run again in company', async () => {
    const tests = { sets: "machine.uses('dependency'); kept = f()", gets: 'same(kept, 1)' };
    const { statuses, trialsOf } = await run(simple('return «1 → 2»', tests, 'let kept = 1;'));
    expect([statuses, kinds(trialsOf('2'))]).toEqual([{ 2: 'Killed' }, ['warm', 'warm 1', 'warm']]);
  });

  test('a failure on import is repeated too', async () => {
    const { trialsOf } = await run(simple('return «1 → 2»', idle(1), "machine.uses('dependency'); same(f(), 1);"));
    expect(kinds(trialsOf('2'))).toEqual(['warm', 'warm']);
  });

  test("so is a test's own time limit, whatever the test uses", async () => {
    const { inOrder } = await run(simple("return «1 → machine.count('on') === 1 ? machine.timeOut() : 1»"));
    expect(inOrder).toEqual(['Survived']);
  });

  test('an endless loop is not repeated, since steps are counted', async () => {
    const { mutants, trialsOf } = await run(simple("return «1 → machine.end('runaway')»", using('dependency')));
    expect(kinds(trialsOf(mutants[0].id))).toEqual(['warm']);
  });

  test.each([
    [[1, 3], 'Killed', ['warm', 'warm', 'cold']],
    [[1], 'Survived', ['warm', 'warm', 'cold']],
  ])('new processes decide when warm runs disagree (wrong on runs %j: %s)', async (runs, status, trials) => {
    const { mutants, trialsOf } = await run(simple(`return «1 → ${wrongOn(...runs)}»`, using('dependency')));
    expect([mutants[0].status, kinds(trialsOf(mutants[0].id))]).toEqual([status, trials]);
  });

  test('with processes, the second run has the outside world to itself', async () => {
    const { trials } = await run(simple(`return ${wrongNumbers(6)}`, using('process', idle(1))), {
      job: { concurrency: 2 },
    });
    const switched = trials.filter((trial) => trial.switch);
    expect(switched.filter(({ only }) => only).map(({ beside }) => beside.length)).toEqual([0, 0, 0, 0, 0, 0]);
    expect(switched.filter(({ only, beside }) => !only && beside.length > 0)).not.toEqual([]);
  });

  test.each([
    ['shared', false],
    ['files', true],
  ])('files that use %s overlap: %s', async (effect, overlap) => {
    const { trials } = await run(simple(`return ${wrongNumbers(4)}`, using(effect)), { job: { concurrency: 2 } });
    expect(trials.some(({ beside }) => beside.length > 0)).toBe(overlap);
  });
});

describe('a run that leaves no account of itself is confirmed in new processes', () => {
  test.each(['overtime', 'memory', 'died'])('%s once is no verdict', async (end) => {
    const mark = `«1 → machine.warm ? machine.end('${end}') : 1»`;
    const { mutants, trialsOf } = await run(simple(`return ${mark}`));
    expect([mutants[0].status, kinds(trialsOf(mutants[0].id))]).toEqual(['Survived', ['warm', 'cold']]);
  });

  test.each([
    ["machine.end('overtime')", 'Timeout', 2, false],
    ["machine.end('runaway')", 'Timeout', 2, false],
    ['2', 'Killed', 3, false],
    [wrongOn(1), 'Survived', 3, true],
    [`machine.count('on') === 1 ? machine.end('memory') : 2`, 'Killed', 3, true],
  ])('running out of time and then `%s` is %s after %i trials', async (cold, status, count, isInvestigated) => {
    const { mutants, trialsOf } = await run(simple(`return «1 → machine.warm ? machine.end('overtime') : ${cold}»`));
    expect([mutants[0].status, trialsOf(mutants[0].id).length, trialsOf().length > 0]).toEqual([
      status,
      count,
      isInvestigated,
    ]);
  });

  test('a runner that can no longer start detects nothing', async () => {
    const tests = { one: "f(); if (machine.count('runs') > 1) machine.end('died')" };
    const { statuses, brokenFiles } = await run(simple('return «1 → 2 → 3»', tests));
    expect(statuses).toEqual({ 2: 'RuntimeError', 3: 'RuntimeError' });
    expect(brokenFiles).toEqual([{ file: 'a.test.js', message: 'The run ended early.' }]);
  });

  test('a mutant that a warm worker never reaches, thanks to a cache, is judged in a new process', async () => {
    const { statuses, trialsOf } = await run(simple('return machine.worker.kept ??= «1 → 2 → +1»'));
    expect(statuses).toEqual({ 2: 'Killed', '+1': 'Survived' });
    expect([kinds(trialsOf('2')), kinds(trialsOf('+1'))]).toEqual([
      ['warm', 'cold', 'cold'],
      ['warm', 'cold'],
    ]);
  });

  test('a worker that has run nothing else is believed when it does not reach the mutant', async () => {
    const tests = { one: "machine.spoil(); if (machine.count('runs') === 1) f()" };
    expect(kinds((await run(simple('«1 → 2»', tests))).trialsOf('2'))).toEqual(['warm']);
  });
});

describe('flaky tests', () => {
  test('a test that fails with no mutant on is set aside, and its kills are judged again', async () => {
    const tests = { flaky: `f(); same(machine.count('runs') > 1, false)`, steady: 'same(f(), 1)' };
    const { mutants, tests: known } = await run(simple('return «1 → +1 → 2»', tests));
    expect(known).toMatchObject([{ state: 'flaky', message: 'true is not false' }, { state: 'passing' }]);
    expect(mutants).toMatchObject([{ status: 'Survived' }, { status: 'Killed', killedBy: known[1].id }]);
  });

  test.each(['chance', 'loopback', 'process', 'shared'])(
    'a file that uses %s is repeated before its kills are believed',
    async (effect) => {
      const tests = { flaky: `machine.uses('${effect}'); f(); ${failsOn(2, 3, 5, 6)}` };
      const { statuses, states } = await run(simple('return «1 → +1»', tests));
      expect([statuses, states]).toEqual([{ '+1': 'RuntimeError' }, { flaky: 'flaky' }]);
    },
  );

  test('a file that has killed nothing, or uses only a dependency, is not', async () => {
    const chance = await run(simple('return «1 → +1»', { one: "machine.uses('chance'); f()" }));
    const files = await run(simple('return «1 → 2 → +1»', { one: "machine.uses('dependency'); same(f(), 1)" }));
    expect([chance.trialsOf(), files.trialsOf()]).toEqual([[], []]);
  });

  test('a file whose only test turns out flaky before the mutant is reached judges nothing more', async () => {
    const { statuses, trialsOf } = await run(
      simple('return «1 → 2»', { flaky: "same(machine.count('runs'), 1); f()" }),
    );
    expect([statuses, kinds(trialsOf('2'))]).toEqual([{ 2: 'RuntimeError' }, ['warm']]);
  });

  test('a file that fails once in the baseline gets a control for each kill', async () => {
    const { statuses, states, trials } = await run(
      simple('return «1 → 2 → 3»', { one: `${failsOn(1)}; same(f(), 1)` }),
    );
    expect([statuses, states]).toEqual([{ 2: 'Killed', 3: 'Killed' }, { one: 'passing' }]);
    expect(
      trials
        .slice(0, 9)
        .map((trial) => `${trial.worker} ${trial.switch?.number ?? '-'}`)
        .join(', '),
    ).toBe('0 -, 1 -, 2 -, 2 0, 2 0, 2 -, 2 1, 2 1, 2 -');
  });

  test('a file that does not pass twice in one worker is given a new process for each mutant', async () => {
    const tests = { once: `${CLEAN}; ${POLLUTES}; same(f(), 1)` };
    const { statuses, states, notices, trialsOf } = await run(simple('return «1 → 2 → +1»', tests));
    expect([statuses, states]).toEqual([{ 2: 'Killed', '+1': 'Survived' }, { once: 'passing' }]);
    expect([notices[0].message, kinds(trialsOf('+1'))]).toEqual([expect.stringContaining('new process'), ['cold']]);
  });
});

describe('one test on its own may kill a mutant in a long file', () => {
  const LONG = idle(10, 10);
  const long = (body, tests, preamble) => simple(body, { ...LONG, ...tests }, preamble);
  const ONE = { one: 'same(f(), 1)' };

  test('if it passes on its own, which is found out once', async () => {
    const { statuses, trials } = await run(long('return «1 → 2 → 3 → +1»', ONE));
    expect(statuses).toEqual({ 2: 'Killed', 3: 'Killed', '+1': 'Survived' });
    expect(trials.map((trial) => `${trial.switch?.number ?? '-'} ${kindOf(trial)}`)).toEqual([
      '- warm',
      '0 warm 10',
      '- warm 10',
      '1 warm 10',
      '2 warm 10',
      '2 warm',
    ]);
  });

  test('where each trial has a process of its own, even in a short file that starts others', async () => {
    const tests = { ...idle(1, 10), one: "machine.isFresh(); machine.uses('process'); same(f(), 1)" };
    expect(kinds((await run(simple('return «1 → 2»', tests))).trialsOf('2'))).toEqual(['warm 1', 'warm 1']);
  });

  test('not if it needs the tests before it', async () => {
    const tests = { sets: 'ready = true', gets: 'f(); same(ready, true)' };
    const { statuses, trialsOf } = await run(long('return «1 → 2 → 3»', tests, 'let ready;'));
    expect([statuses, kinds(trialsOf('3'))]).toEqual([{ 2: 'Survived', 3: 'Survived' }, ['warm']]);
  });

  test('nor if it makes other calls on its own', async () => {
    const tests = { sets: 'ready = true', gets: 'f(); if (!ready) same(f(), 1)' };
    expect((await run(long('return «1 → 2»', tests, 'let ready;'))).statuses).toEqual({ 2: 'Survived' });
  });

  test('one of several must then fail alone as well', async () => {
    const tests = { sets: 'kept = f()', gets: 'f(); same(kept, 1)', last: 'same(f() < 3, true)' };
    const body = 'return «1 → 2»';
    expect(kinds((await run(long(body, tests, 'let kept = 1;'))).trialsOf('2'))).toEqual([
      'warm 10,11,12',
      'warm 11',
      'warm',
    ]);
    expect(kinds((await run(long(body, { loose: 'f()', ...ONE }))).trialsOf('2'))).toEqual(['warm 10,11', 'warm 11']);
  });

  test('with chance in play it must fail twice', async () => {
    const tests = { one: "machine.uses('dependency'); same(f(), 1)" };
    const { inOrder, trialsOf } = await run(long(`return «1 → 2 → ${wrongOn(1)}»`, tests));
    expect([inOrder, kinds(trialsOf('2'))]).toEqual([
      ['Killed', 'Survived'],
      ['warm 10', 'warm 10'],
    ]);
  });

  test.each([
    ["machine.end('runaway')", ['warm 10']],
    ["machine.end('unbuildable')", ['warm 10', 'warm']],
  ])('of the other endings, only an endless loop counts there (%s)', async (wrong, trials) => {
    expect(kinds((await run(long(`return «1 → ${wrong}»`, ONE))).trialsOf(wrong))).toEqual(trials);
  });

  test.each([
    ['the mutant touches lasting state', ONE, { 2: { orderSensitive: true } }],
    ['the file starts a process', { one: "machine.uses('process'); same(f(), 1)" }, {}],
    ['the file has failed with no mutant on', { one: `${failsOn(1)}; same(f(), 1)` }, {}],
  ])('never first if %s', async (_, tests, traits) => {
    expect(kindOf((await run(long('return «1 → 2»', tests), { traits })).trialsOf('2')[0])).toBe('warm');
  });
});

describe('a test that computes past its time limit', () => {
  const slow = (milliseconds, more = '') =>
    `«1 → machine.instrumented ? (${more}machine.takes(${milliseconds}), machine.timeOut()) : 1»`;

  test('is tried again as a real patch, since instrumented code is slower', async () => {
    const { mutants, trials } = await run(simple(`return ${slow(501)}`));
    expect([mutants[0].status, kinds(trials)]).toEqual(['Survived', ['warm', 'warm', 'patch']]);
  });

  test.each([
    ['it only waited', slow(500)],
    ['it waited for a process', slow(501, "machine.uses('process'), ")],
  ])('is a timeout if %s', async (_, mark) => {
    expect((await run(simple(`return ${mark}`))).mutants[0].status).toBe('Timeout');
  });

  test('is killed as usual if an assertion fails, however slowly', async () => {
    const { trials } = await run(simple('return «1 → (machine.takes(900), 2)»'));
    expect(kinds(trials)).toEqual(['warm', 'warm', 'warm']);
  });
});

describe('workers', () => {
  test('a trial has the time that the manual gives it', async () => {
    const { trials } = await run(simple("return «1 → machine.end('overtime')»", { one: 'machine.takes(99); f()' }));
    expect(trials.map(({ limit, patience }) => [limit, patience])).toEqual([
      [20 * 60_000, 20 * 60_000],
      [4000 + 5 * 100, 6000 + 4 * (100 + 150)],
      [12_000 + 5 * 100, 6000 + 4 * (100 + 150)],
    ]);
  });

  test('and so has a control', async () => {
    const { trialsOf } = await run(simple('return «1 → 2»', { one: 'machine.takes(99); same(f(), 1)' }));
    expect(trialsOf()).toMatchObject([{ limit: 4000 + 5 * 100, usual: { calls: 1 }, exhaustive: true }]);
  });

  test('a warm worker gets the whole time where the tests start processes', async () => {
    const { trialsOf } = await run(simple('«1 → 2»', { one: "machine.uses('process'); f()" }));
    expect(trialsOf('2')).toMatchObject([{ limit: 12_005, usual: { calls: 1 } }]);
  });

  test('files of different environments share none, and the one longest unused gives way to a fourth', async () => {
    const files = Object.fromEntries([...'abcde'].map((name) => [`${name}.test.js`, testFile({ [name]: '' })]));
    const groups = { a: 'node', b: 'jsdom', c: 'node', d: 'edge', e: 'other' };
    let alive;
    const job = {
      choose: async (_, { posts, suites }) => (
        (alive = suites.map((suite) => !!posts[0].station.workerFor(suite))),
        []
      ),
    };
    const { workers } = await run({ ...simple('«1 → 2»'), ...files }, { groupOf: ([name]) => groups[name], job });
    expect(workers.map(({ group, stopped }) => [group, stopped])).toEqual(
      ['node', 'jsdom', 'edge', 'other'].map((group) => [group, true]),
    );
    expect(alive).toEqual([true, false, true, true, true]);
  });

  test('one that keeps its lane from being repaired is ended, and the repair made again', async () => {
    const repairs = [];
    const choose = async (all, { posts: [{ station }], suites: [suite] }) => {
      const { lane } = runner.workers[0];
      lane.repair = (written) => {
        if (repairs.push([written?.length, station.workerFor(suite) !== undefined]) === 1) throw new Error('EBUSY');
        return false;
      };
      return all;
    };
    let runner;
    await run(simple("«1 → (machine.uses('files'), machine.write('new', '')) → 2»", { one: 'f()' }), {
      job: { choose },
      watch: (given) => (runner = given),
    });
    expect(repairs).toEqual([
      [1, true],
      [1, false],
    ]);
  });

  test('a cold or spoiled one is stopped', async () => {
    const { workers } = await run(simple("return «1 → machine.end('memory')»"));
    expect(workers.map(({ warm, stopped }) => [warm, stopped])).toEqual([
      [true, true],
      [false, true],
    ]);
  });

  test.each([
    ['by itself', "machine.write('data.txt', 'bad')"],
    ['through a process', "machine.uses('process'), machine.fs.rmSync(machine.place('data.txt'))"],
    ['unseen', "machine.uses('files'), machine.fs.rmSync(machine.place('data.txt'))"],
  ])('a file that a mutant damages %s is repaired for the next', async (_, damage) => {
    const files = simple(`return «1 → (${damage}, 1) → +1»`, { one: "same(machine.read('data.txt'), 'good'); f()" });
    const { inOrder, workers, states } = await run({ ...files, 'data.txt': 'good' });
    expect([inOrder, states, workers.length]).toEqual([['Survived', 'Survived'], { one: 'passing' }, 1]);
  });

  test.each([
    ['by itself', "machine.write('data/x', '')"],
    ['through a process', "machine.uses('process')"],
  ])('one whose folder a mutant removes %s is replaced', async (_, how) => {
    const damage = `${how}, machine.fs.rmSync(machine.place('data'), { recursive: true })`;
    const { workers } = await run({ ...simple(`return «1 → (${damage}, 1) → +1»`), 'data/x': '' });
    expect(workers).toHaveLength(2);
  });
});

test('whatever mutants leave behind, and however many workers there are, each is judged as if it ran alone', () => {
  const deeds = fc.constantFrom(
    '0',
    POLLUTES,
    'machine.spoil()',
    "machine.uses('chance')",
    "machine.warm && machine.end('died')",
  );
  const mutants = fc.array(fc.tuple(deeds, fc.boolean()), { minLength: 1, maxLength: 6 });
  const property = fc.property(mutants, fc.integer({ min: 1, max: 3 }), async (all, concurrency) => {
    const wrongs = all.map(([deed, isWrong], at) => `(${at}, ${deed}, ${isWrong ? 2 : 1})`);
    const tests = { one: 'const dirty = machine.worker.dirty; same(f(), 1); same(dirty, undefined)' };
    const { inOrder } = await run(simple(`return «1 → ${wrongs.join(' → ')}»`, tests), { job: { concurrency } });
    expect(inOrder).toEqual(all.map(([, isWrong]) => (isWrong ? 'Killed' : 'Survived')));
  });
  return fc.assert(property, { seed: 2, numRuns: 12, endOnFailure: true });
});
