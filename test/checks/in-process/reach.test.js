import { describe, expect, test } from 'vitest';
import { caughtBy } from '../../../src/checks/audit/weakening.ts';
import { coverageOf, runBaseline } from '../../../src/checks/gate/reach.ts';
import { jobOf, simple, testFile } from '../../engine/in-process/project.js';
import { refusalOf } from '../refusal.js';

describe('coverage', () => {
  const baseline = (files, options) => runBaseline(jobOf(files, options).job);

  test('counts the statements that hold something to mutate, in files that no test loads too', async () => {
    const source = 'exports.f = (x) => x ? «1 → 2» : «1 → 3»;\nexports.g = () => «1 → 4»;\n«1 → 5 → 6 → 7»';
    const files = { ...simple(''), 'src/a.js': source, 'src/b.js': '«1 → 8»', 'b.test.js': "test('b', () => {})" };
    const traits = { 5: { setAside: 'noise' }, 6: { arid: 'log' }, 7: { switch: undefined } };
    const { reach, tests, brokenFiles } = await baseline(files, { traits });
    expect(reach).toEqual([
      { file: 'src/a.js', reached: 1, total: 2 },
      { file: 'src/b.js', reached: 0, total: 1 },
    ]);
    expect([tests.map(({ state }) => state), brokenFiles]).toEqual([['passing', 'passing'], []]);
    expect([coverageOf(reach), coverageOf([{ reached: 2, total: 8 }]), coverageOf([])]).toEqual([100 / 3, 25, 100]);
  });

  test('is unknown if a file leaves no record of its reach', async () => {
    const { reach, brokenFiles } = await baseline({ ...simple('return «1 → 2»'), 'b.test.js': "throw 'bad'" });
    expect([reach, brokenFiles]).toEqual([undefined, [{ file: 'b.test.js', message: 'bad' }]]);
  });

  test('cannot be judged with nothing to mutate', async () => {
    expect(await refusalOf(baseline(simple('')))).toMatch(/^unjudged: The sources hold no operation.*"mutate"/);
  });
});

describe('what suspected tests caught at the base', () => {
  async function caught(files, options) {
    const { job, runner } = jobOf(files, options);
    const suspicion = {
      concerns: (file) => file !== 'z.test.js',
      includes: ({ titles }) => titles[0].startsWith('suspect'),
    };
    const catches = await caughtBy(suspicion, job);
    return { ...runner, catches: catches.map(({ mutant, test: { titles } }) => `${mutant.id} by ${titles}`) };
  }

  test('is what they themselves kill among the mutants that they reach', async () => {
    const tests = {
      other: 'f(1); same(f(0) < 3, true)',
      'suspect 1': '',
      'suspect 2': 'same(f(0), 1)',
      'suspect red': 'f(1); same(1, 2)',
    };
    const files = { ...simple('return x ? «5 → 6» : «1 → 2 → 3 → +1 → 4»', tests), 'z.test.js': 'nope' };
    const { catches, trials } = await caught(files, { traits: { 4: { switch: undefined } } });
    expect(catches).toEqual(['2 by suspect 2']);
    expect(trials.filter((trial) => trial.unit === 'z.test.js' || trial.switch?.number === 0)).toEqual([]);
  });

  test("and what breaks their file's import or never ends, which is no one test's catch", async () => {
    const source = "«1 → nope»; exports.f = () => «1 → machine.end('runaway')»;";
    const files = { 'src/a.js': source, 'a.test.js': testFile({ 'suspect 1': '', 'suspect 2': 'f()' }) };
    expect((await caught(files)).catches).toEqual(['nope by suspect 1', "machine.end('runaway') by suspect 2"]);
  });

  test('under a plain command is any mutant, and with no suspect none is tried', async () => {
    const plain = { session: { patchesOnly: true } };
    expect((await caught(simple('return «1 → 2»', { suspect: 'same(f(), 1)' }), plain)).catches).toEqual([
      '2 by suspect',
    ]);
    for (const options of [plain, {}])
      expect((await caught(simple('«1 → 2»', { other: '' }, 'f();'), options)).trials).toHaveLength(1);
  });
});
