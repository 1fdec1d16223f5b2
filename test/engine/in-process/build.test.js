import { describe, expect, test } from 'vitest';
import { Lab } from '../../../src/engine/lab.ts';
import { hearPatched } from '../../../src/engine/panels.ts';
import { prepare } from '../../../src/engine/preparation.ts';
import { jobOf, run, simple } from './project.js';

const built = (build, files = simple('return «1 → 2 → +1»')) => run(files, { project: { build } });

describe.skipIf(process.platform === 'win32')('a project with a build', () => {
  test('has its instrumented sources built, for tests that load the output', async () => {
    const files = {
      ...simple('return «1 → 2 → +1»'),
      'a.test.js': "test('t', () => same(require('./out.js').f(), 1))",
    };
    const { statuses, notices, language, trials } = await built('cp src/a.js out.js', files);
    expect([statuses, notices]).toEqual([{ 2: 'Killed', '+1': 'Survived' }, []]);
    expect([language.asked[0].typeChecked, trials.every(({ instrumented }) => instrumented)]).toEqual([true, true]);
  });

  test('gets real patches if the build rejects instrumented code, and a patch that it rejects is no kill', async () => {
    const { mutants, notices } = await built("! grep -e __rc -e 'return 2' src/a.js");
    expect(mutants).toMatchObject([
      { status: 'CompileError', reason: expect.stringContaining('return 2') },
      { status: 'Survived' },
    ]);
    expect(notices[0].message).toMatch(/^The build rejects instrumented code/);
  });

  test('depends on every file, and has a panel told of a patch that does not build', () => {
    const files = simple('return «1 → 2»');
    const { job } = jobOf(files, { project: { build: "! grep 'return 2' src/a.js" } });
    return Lab.use(job.project, undefined, async (lab) => {
      const { suites, mutants, posts } = await prepare(lab, job);
      const { end } = await hearPatched({ ...mutants[0], original: files['src/a.js'] }, [], posts[0]);
      expect([suites[0].inputs, end]).toEqual(['all', 'unbuildable']);
    });
  });

  test("gives the build's own words as the reason why a patch was rejected", async () => {
    const { mutants } = await built("! grep -o -e __rc -e 'return 2' src/a.js", simple('return «1 → 2»'));
    expect(mutants[0].reason.trim()).toBe('return 2');
  });

  test('cannot be judged if the build fails as it is', async () => {
    await expect(built('exit 1')).rejects.toMatchObject({
      kind: 'unjudged',
      message: 'The build fails with no mutant on: exit 1\nIt printed nothing.',
      remedy: expect.stringContaining('--build'),
    });
  });
});
