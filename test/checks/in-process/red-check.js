import { checkTests } from '../../../src/checks/tests/check.ts';
import { testReader } from '../../../src/languages/javascript/tests/reader.ts';
import { littleLanguage } from '../../engine/in-process/language.js';
import { jobOf } from '../../engine/in-process/project.js';

export const READER = testReader('/guest.js');

/** Red-checks a project on the little runner. `told` has each test's verdict and the kinds of its tells. */
export async function redCheck(files, options = {}) {
  const { reader = READER, compiled } = options;
  const { job, runner, read } = jobOf(files, {
    language: { ...littleLanguage(options.traits), tests: reader, compiled },
    ...options,
  });
  const sources = (file) =>
    file in files && !file.startsWith('src/') ? { file, text: read(file), reader } : undefined;
  const result = await checkTests({ wantsFile: () => true, wantsTest: () => true, ...job, sources });
  const told = result.tests.map(({ verdict, tells }) => [verdict, ...tells.map(({ kind }) => kind)].join(' '));
  return { ...runner, ...result, told, first: result.tests[0] };
}
