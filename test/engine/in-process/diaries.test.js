import { afterEach, describe, expect, test, vi } from 'vitest';
import { Lock } from '../../../src/engine/lock.ts';
import { idle, kindOf, run, simple, testFile } from './project.js';

afterEach(() => void vi.restoreAllMocks());

/**
 * Every trial of a run: the mutant's number or what else it is for, its depth and tests, its worker, whether it had the
 * outside world to itself, and `fails` if it did. A line that repeats has its count.
 */
async function diary(files, options) {
  const { alone } = Lock.prototype;
  let runner;
  vi.spyOn(Lock.prototype, 'alone').mockImplementation(function (work) {
    return alone.call(this, () => work().finally(() => (runner.trials.at(-1).alone = true)));
  });
  vi.spyOn(performance, 'now').mockImplementation(() => (options?.pace ?? 0) * (runner?.trials.length ?? 0));
  const { trials } = await run(files, { ...options, watch: (given) => (runner = given) });
  const lines = [];
  for (const trial of trials) {
    const purpose = trial.switch?.number ?? (trial.record ? 'record' : 'plain');
    const words = [
      purpose,
      kindOf(trial),
      trial.warm && `#${trial.worker}`,
      trial.alone && 'alone',
      trial.failed && 'fails',
    ];
    const line = words.filter((word) => word || word === 0).join(' ');
    if (lines.at(-1)?.line === line) lines.at(-1).count += 1;
    else lines.push({ line, count: 1 });
  }
  return lines.map(({ line, count }) => (count > 1 ? `${line} ×${count}` : line)).join('; ');
}

const failsOn = (...runs) => `same([${runs}].includes(machine.count('runs')), false)`;
const ONE = 'same(f(), 1)';
const KILLED = 'return «1 → 2»';

describe('the baseline looks for the cheapest depth', () => {
  test.each([
    [
      'is red everywhere',
      { red: 'same(1, 2)', one: ONE },
      'record warm #0 fails; record patch alone fails; 0 warm #0 fails; plain warm #0',
    ],
    [
      'needs a new process',
      { one: `same(machine.warm, false); ${ONE}` },
      'record warm #0 fails; record patch alone; record warm #2 alone fails; record cold alone; 0 cold fails ×2; plain cold ×8',
    ],
    [
      'fails in other tests in a warm worker',
      { warm: 'same(machine.warm, false)', cold: 'same(machine.warm, true)', one: ONE },
      'record warm #0 fails; record patch alone fails; record warm #2 alone fails; record cold alone fails; 0 cold fails ×2; plain cold ×8',
    ],
    [
      'fails once',
      { one: `${failsOn(1)}; ${ONE}` },
      'record warm #0 fails; record patch alone; record warm #2 alone; 0 warm #2 fails ×2; plain warm #2 ×9',
    ],
    [
      'dies on instrumented code',
      { one: `if (machine.instrumented) machine.end('died'); ${ONE}` },
      'record warm #0 fails; record patch alone; record warm #2 alone fails; record cold alone fails; plain patch fails; plain patch alone fails; plain patch alone',
    ],
    [
      'has a test that fails on instrumented code',
      { plain: `same(machine.instrumented, false); ${ONE}`, other: '' },
      'record warm #0 fails; record patch alone; record warm #2 alone fails; record cold alone fails; plain patch fails; plain patch alone fails; plain patch alone',
    ],
  ])('for a file that %s', async (_, tests, expected) => {
    expect(await diary(simple(KILLED, tests))).toBe(expected);
  });
});

describe('a failure that no mutant explains is looked into in a new worker, alone, six times', () => {
  test.each([
    [
      'after a control fails',
      KILLED,
      { one: `f(); ${failsOn(2, 3)}` },
      'record warm #0; 0 warm #0 fails; plain warm #0 fails; plain warm #1 alone ×6; plain warm #1 ×8; 0 warm #2',
    ],
    [
      'after a failure before the mutant is reached',
      KILLED,
      { one: `${failsOn(2)}; f()` },
      'record warm #0; 0 warm #0 fails; plain warm #1 alone ×6; 0 cold alone',
    ],
    [
      'after a failure that does not repeat',
      KILLED,
      { one: `machine.uses('dependency'); f(); ${failsOn(2)}` },
      'record warm #0; 0 warm #0 fails; 0 warm #0; plain warm #1 alone ×6; 0 cold alone',
    ],
    [
      'but not if the repeat was alone already',
      KILLED,
      { one: `machine.uses('process'); f(); ${failsOn(2)}` },
      'record warm #0; 0 warm #0 fails; 0 warm #0 alone; 0 cold alone',
    ],
    [
      'and then in new processes, if the second run in a worker fails',
      KILLED,
      { one: 'f(); same(machine.worker.ran, undefined); machine.worker.ran = true' },
      'record warm #0; 0 warm #0 fails; plain warm #0 fails; plain warm #1 alone; plain warm #1 alone fails; plain cold alone ×5; plain cold ×8; 0 cold',
    ],
    [
      'until a new worker fails',
      KILLED,
      { one: `f(); ${failsOn(2, 3, 4)}`, other: 'f()' },
      'record warm #0; 0 warm #0 fails; plain warm #0 fails; plain warm #1 alone fails; plain warm #1 ×8; 0 warm #2',
    ],
  ])('%s', async (_, body, tests, expected) => {
    expect(await diary(simple(body, tests))).toBe(expected);
  });
});

describe('a server on a fixed port', () => {
  const serving = (rest = '') => ({ one: `machine.listens(); ${rest}; ${ONE}` });

  test.each([
    [
      'gets a stand-in, and runs beside other workers',
      simple(KILLED, serving()),
      'record warm #0; 0 warm #0 fails ×2; plain warm #0 ×9',
    ],
    [
      'gets the real one, alone, if the tests start a process',
      simple(KILLED, serving("machine.uses('process')")),
      'record warm #0; record warm #0 alone; 0 warm #0 alone fails ×2; plain warm #0 alone ×9',
    ],
    [
      'or fail with the stand-in',
      simple(KILLED, serving(failsOn(1))),
      'record warm #0 fails; record warm #0 alone; 0 warm #0 alone fails ×2; plain warm #0 alone ×9',
    ],
    [
      'or must run in new processes',
      simple(KILLED, serving('same(machine.worker.ran, undefined); machine.worker.ran = true')),
      'record warm #0; 0 warm #0 fails; plain warm #1 alone; plain warm #1 alone fails; plain cold alone ×5; 0 cold alone fails; plain cold alone ×8',
    ],
  ])('%s', async (_, files, expected) => {
    expect(await diary(files)).toBe(expected);
  });

  test('a new process is never told to move it', async () => {
    const { trials } = await run(simple(KILLED, { one: `same(machine.warm, false); ${ONE}` }));
    expect(new Set(trials.filter(({ warm }) => !warm).map(({ movesPorts }) => movesPorts))).toEqual(new Set([false]));
  });
});

test.each([
  ['starts a process', "machine.uses('process')", [true, true]],
  ['has a stand-in for its port', 'machine.listens()', [true, true]],
  ['is not yet known to keep to itself', "machine.uses('loopback')", [true, false]],
])('a trial that %s waits for one that runs alone', async (_, deed, expected) => {
  const { together } = Lock.prototype;
  let runner;
  vi.spyOn(Lock.prototype, 'together').mockImplementation(function (work) {
    return together.call(this, () => work().finally(() => (runner.trials.at(-1).waits = true)));
  });
  const { trials } = await run(simple('return «1 → +1»', { one: `${deed}; ${ONE}` }), {
    watch: (given) => (runner = given),
  });
  expect(trials.map(({ waits = false }) => waits)).toEqual(expected);
});

test('with several workers, the repeats that must run alone wait until the other mutants have been tried', async () => {
  const files = simple('return «1 → 2 → 3 → 4 → 5»', { one: `machine.uses('process'); ${ONE}` });
  const { trials, statuses } = await run(files, { job: { concurrency: 2 } });
  const numbers = trials.flatMap((trial) => trial.switch?.number ?? []);
  expect([numbers.slice(0, 4).sort(), numbers.slice(4)]).toEqual([
    [0, 1, 2, 3],
    [0, 1, 2, 3],
  ]);
  expect(Object.values(statuses)).toEqual(Array(4).fill('Killed'));
});

describe('a file that depends on chance is repeated', () => {
  const CHANCY = simple(KILLED, { one: `machine.uses('chance'); ${ONE}` });

  test.each([
    [0, 8],
    [25, 4],
  ])('up to eight times or 100 ms (%i ms each: %i)', async (pace, runs) => {
    expect(await diary(CHANCY, { pace })).toBe(`record warm #0; 0 warm #0 fails ×2; plain warm #0 ×${1 + runs}`);
  });

  test('once, though its kills take another round', async () => {
    const files = simple('return «1 → 3 → (machine.spoil(), 2)»', {
      one: `machine.uses('chance'); ${ONE}`,
    });
    expect(await diary(files)).toBe(
      'record warm #0; 0 warm #0 fails ×2; 1 warm #0 fails; 1 warm #1 fails; plain warm #2 ×8; 0 warm #2 fails ×2; plain warm #2',
    );
  });
});

describe('a kill that takes its worker with it', () => {
  test('is repeated at once in a new one, and needs no control', async () => {
    expect(await diary(simple('return «1 → (machine.spoil(), 2) → 3 → 4»'))).toBe(
      'record warm #0; 0 warm #0 fails; 0 warm #1 fails; 1 warm #2 fails; 2 warm #2 fails; plain warm #2',
    );
  });

  test('puts the kills before it in doubt, and each gets a control of its own', async () => {
    expect(await diary(simple('return «1 → 2 → 3 → (machine.spoil(), 4) → +1»'))).toBe(
      [
        'record warm #0; 0 warm #0 fails; 1 warm #0 fails; 2 warm #0 fails; 2 warm #1 fails; 3 warm #2',
        '0 warm #2 fails; plain warm #2; 1 warm #2 fails; plain warm #2',
      ].join('; '),
    );
  });
});

describe('a repeat', () => {
  const using = (effect, more) => ({ ...idle(1), one: `machine.uses('${effect}'); ${ONE}`, ...more });

  test.each([
    [
      'is of the failing test, beside other workers',
      simple('return «1 → 2 → +1»', using('dependency')),
      'record warm #0; 0 warm #0 fails; 0 warm 1 #0 fails; 1 warm #0',
    ],
    [
      'is alone if only the mutant starts a process',
      simple("return «1 → (machine.uses('process'), 2) → +1»", using('dependency')),
      'record warm #0; 0 warm #0 fails; 0 warm 1 #0 alone fails; 1 warm #0',
    ],
    [
      'is alone if only the baseline did',
      simple('return «1 → 2 → +1»', using('dependency', { last: "machine.uses('process')" })),
      'record warm #0; 0 warm #0 fails; 0 warm 1 #0 alone fails; 1 warm #0; plain warm #0 ×8',
    ],
    [
      'is of the whole file where the test is known to need others',
      simple(
        'return «1 → 2 → +1»',
        { ...idle(10, 10), sets: 'n = 0', gets: "machine.uses('dependency'); same(f() + n, 1)" },
        'let n;',
      ),
      'record warm #0; 0 warm 11 #0 fails; record warm 11 #0 fails; 0 warm #0 fails ×2; 1 warm #0',
    ],
    [
      'is of the whole file in a new process',
      simple(KILLED, { cold: 'same(machine.warm, false)', one: ONE }),
      'record warm #0 fails; record patch alone; record warm #2 alone fails; record cold alone; 0 cold fails ×2; plain cold ×8',
    ],
    [
      'in a new process counts only if it reaches the mutant',
      simple(KILLED, { one: `${failsOn(2, 9)}; f()` }),
      'record warm #0; 0 warm #0 fails; plain warm #1 alone ×6; 0 cold alone fails; 0 cold alone; plain warm #4 alone ×6',
    ],
    [
      'of a patch is cold and alone, as is its control',
      {
        ...simple('return «1 → 7»', { one: `machine.uses('dependency'); ${ONE}` }),
        'b.test.js': testFile({ never: '' }),
      },
      'record warm #0 ×2; plain patch #1 fails; plain patch alone fails; plain patch alone',
    ],
  ])('%s', async (_, files, expected) => {
    expect(await diary(files, { traits: { 7: { switch: undefined } } })).toBe(expected);
  });
});

test("if a neighbour's killer passes, all the tests that reach the mutant are tried before the whole file", async () => {
  const tests = { ...idle(10, 10), small: 'same(f() < 3, true)', one: ONE };
  expect(await diary(simple('return «1 → 3 → 2»', tests))).toBe(
    [
      'record warm #0; 0 warm 10,11 #0 fails; record warm 10 #0',
      '1 warm 10 #0; 1 warm 10,11 #0 fails; record warm 11 #0; 1 warm 11 #0 fails; plain warm #0',
    ].join('; '),
  );
});

test('a shortcut that fails on import leaves the mutant to the whole file', async () => {
  const files = simple('return «1 → 2 → +1»', { ...idle(10, 10), one: ONE }, `if (machine.count('loads') > 1) ${ONE};`);
  expect(await diary(files)).toBe('record warm #0; 0 warm 10 #0 fails; 0 warm #0 fails; 1 warm 10 #0; 1 warm #0');
});

test.each([
  ['on import, in a used worker', '«1 → 2»; exports.f = () => 1', '', 'record warm #0; 0 warm #0; 0 cold alone'],
  ['on import, in a new worker', '«1 → 2»; exports.f = () => 1', 'machine.spoil();', 'record warm #0; 0 warm #1'],
  ['in a test', 'exports.f = () => («1 → 2», 1)', '', 'record warm #0; 0 warm #0'],
  [
    'on import, and is killed',
    'const n = «1 → 2»; exports.f = () => n',
    '',
    'record warm #0; 0 warm #0 fails; plain warm #0',
  ],
])(
  'a mutant that sets up a package %s survives only where no earlier set-up can hide it',
  async (_, source, deed, expected) => {
    const files = { ...simple('', { one: deed + ONE }), 'src/a.js': source };
    expect(await diary(files, { traits: { 2: { setsUpPackage: true } } })).toBe(expected);
  },
);
