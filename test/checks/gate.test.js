import { describe, expect, test, vi } from 'vitest';
import { runSteps } from '../../src/checks/gate/steps.ts';
import { asksLess, nameOf, strictestTier, tiersOf } from '../../src/checks/gate/tiers.ts';
import { Problem } from '../../src/model/problem.ts';

describe('tiers', () => {
  const stepsOf = (name, ...settings) => strictestTier(name, settings).steps.map(nameOf).join(' ');

  test('have the steps of the manual, the cheapest first', () => {
    expect([...tiersOf({}).keys()].map((name) => `${name}: ${stepsOf(name, {})}`)).toEqual([
      'commit: build lint typecheck tests coverage audit',
      'integration: build lint typecheck tests coverage run',
      'scheduled: build lint typecheck tests coverage run eval',
      'release: build lint typecheck tests coverage run release-check eval',
    ]);
  });

  test("can be replaced or added, and a project's own commands run with the type check", () => {
    const gates = {
      commit: ['audit', { command: 'one' }, 'tests', { command: 'two' }, 'lint', 'build'],
      quick: ['lint'],
    };
    expect([stepsOf('commit', { gates }), stepsOf('quick', { gates }, {})]).toEqual([
      'build lint one two tests audit',
      'lint',
    ]);
  });

  test('ask all that any of the settings ask, each step once', () => {
    const [one, other] = [
      { gates: { q: ['run', { command: 'x' }] }, minCoverage: 10 },
      { gates: { q: [{ command: 'x' }, 'lint'] } },
    ];
    expect(strictestTier('q', [one, other])).toEqual({ steps: ['lint', { command: 'x' }, 'run'], minCoverage: 50 });
  });

  test.each([
    [{}, false],
    [{ minCoverage: 51 }, false],
    [{ minCoverage: 49 }, true],
    [{ gates: { commit: ['lint'] } }, true],
    [{ gates: { release: ['lint'] } }, false],
  ])('a change to %j asks less of a commit: %s', (settings, expected) => {
    expect(asksLess('commit', settings, {})).toBe(expected);
  });
});

describe('a gate', () => {
  const stepOf = (verdict) => ({ name: verdict, check: async () => ({ verdict, message: 'Said.' }) });
  const failing = (error) => runSteps([{ name: 'run', check: () => Promise.reject(error) }]);

  test.each([
    ['PASS SKIPPED', 'PASS', 'PASS,SKIPPED'],
    ['SKIPPED SKIPPED', 'UNJUDGED', 'SKIPPED,SKIPPED'],
    ['PASS FAIL PASS', 'FAIL', 'PASS,FAIL,NOT RUN'],
    ['PASS UNJUDGED FAIL', 'UNJUDGED', 'PASS,UNJUDGED,NOT RUN'],
  ])('whose steps say %s is %s', async (said, verdict, steps) => {
    const gate = await runSteps(said.split(' ').map(stepOf));
    expect([gate.verdict, `${gate.steps.map((step) => step.verdict)}`]).toEqual([verdict, steps]);
  });

  test('times each step that it runs', async () => {
    const clock = vi.spyOn(performance, 'now').mockReturnValueOnce(100).mockReturnValueOnce(130);
    const { steps } = await runSteps(['FAIL', 'PASS'].map(stepOf));
    clock.mockRestore();
    expect(steps).toEqual([
      { name: 'FAIL', verdict: 'FAIL', message: 'Said.', milliseconds: 30 },
      { name: 'PASS', verdict: 'NOT RUN', message: '', milliseconds: 0 },
    ]);
  });

  test('reports a step that cannot judge, but lets bad usage and bugs through', async () => {
    expect((await failing(new Problem('unjudged', 'No tests.\nNone at all.', 'Write one.'))).steps).toMatchObject([
      { verdict: 'UNJUDGED', message: 'No tests.', details: 'None at all.\nWrite one.' },
    ]);
    for (const error of [new Problem('usage', 'Bad.', ''), new Error('Bug.')])
      await expect(failing(error)).rejects.toBe(error);
  });
});
