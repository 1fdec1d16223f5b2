import path from 'node:path';
import { claimsOf, type ClaimsResult } from '../checks/claims/claims.ts';
import { isNamed } from '../checks/requirements/ties.ts';
import { triageOf, type TriageResult } from '../checks/triage/triage.ts';
import { relativePath } from '../host/paths.ts';
import { Problem } from '../model/problem.ts';
import type { Notice, Test } from '../model/result.ts';
import { adviceOf, openAdvisor, requireAdvisor, withoutSecrets, type Advised, type ModelOptions } from './advice.ts';
import { enter } from './languages.ts';
import { isFile } from './files.ts';
import { openProject } from './open.ts';
import { openCodebase } from './requirements/codebase.ts';
import { hasLedger, loadLedger, selectRequirements } from './requirements/ledger.ts';
import { jobFor, type JudgeOptions } from './requirements/verify.ts';
import { testTexts } from './test-text.ts';

export interface ReadingOptions extends JudgeOptions, ModelOptions {
  /** Ids of the ledger. The default is the requirements that are tied to the tests. */
  requirements?: readonly string[];
}

export interface Claims extends ClaimsResult, Advised {
  notices: Notice[];
}

export interface Triage extends TriageResult, Advised {
  /** `UNJUDGED` if a red test is left without a verdict. What is found fails nothing. */
  verdict: 'PASS' | 'UNJUDGED';
  notices: Notice[];
}

async function open(options: ReadingOptions) {
  const opened = await openProject(options);
  const { folder } = opened.place;
  const { requirements: ids = [] } = options;
  const isKept = ids.length > 0 || hasLedger(folder, opened.config.requirements);
  const ledger = isKept ? await loadLedger(folder, opened.config.requirements) : [];
  const chosen = ids.length > 0 ? selectRequirements(ledger, ids) : undefined;
  const notices = [...opened.notices];
  return {
    notices,
    job: { ...jobFor(opened, options, notices), ledger, chosen, codebase: await openCodebase(opened.place) },
  };
}

/** What a test file claims, and which wrong implementations would pass it. Rejects with a `Problem`. */
export async function claims(testFile: string, options: ReadingOptions = {}): Promise<Claims> {
  const { cwd, folder } = await enter(options.cwd);
  const place = path.resolve(cwd, testFile.replaceAll('\\', '/'));
  if (!isFile(place)) throw new Problem('usage', `There is no file ${testFile}.`, 'Name one test file.');
  const advisor = requireAdvisor(folder, options, '`claims`');
  const { job, notices } = await open(options);
  const result = await claimsOf({ ...job, file: relativePath(folder, place), advisor });
  if (result.requirements.length === 0) {
    const remedy = 'Put [ID] in their titles, or give --requirement.';
    notices.push({ message: 'No requirement is tied to these tests, so nothing says what is wrong.', remedy });
  }
  return { ...withoutSecrets(result), notices, ...adviceOf(advisor) };
}

/** Whether the test, the code or the wording is wrong. `name` is a file, `file:line`, `file > title` or part of a title. */
export async function triage(name?: string, options: ReadingOptions = {}): Promise<Triage> {
  const { cwd, folder } = await enter(options.cwd);
  const advisor = openAdvisor(folder, options);
  const { job, notices } = await open(options);
  const [first = '', ...titles] = name?.split(' > ') ?? [];
  const [, given = '', line] = /^([^]*?)(?::(\d+))?$/.exec(first)!;
  const place = path.resolve(cwd, given.replaceAll('\\', '/'));
  const file = isFile(place) ? relativePath(folder, place) : undefined;
  const words = (file ? titles.join(' > ') : (name ?? '')).trim();
  const wants = (test: Test) =>
    (!file || (test.file === file && (!line || test.line === Number(line)))) &&
    (test.titles.join(' > ').toLowerCase().includes(words.toLowerCase()) || isNamed(test, words));

  const result = await triageOf({
    ...job,
    surveys: (files) => !file || files.includes(file),
    wants,
    textsOf: (tests) => testTexts(folder, tests),
    advisor,
  });
  if (result.examined + result.brokenFiles.length === 0) {
    throw name
      ? new Problem('usage', `No test matches "${name}".`, 'Give a test file, or a part of a title.')
      : new Problem(
          'unjudged',
          'No test can be told apart, or there is no source.',
          'Name a supported runner with --runner.',
        );
  }
  const isOpen =
    result.brokenFiles.length > 0 || result.tests.some(({ verdict }) => verdict === 'unsure' || verdict === 'unjudged');
  return { verdict: isOpen ? 'UNJUDGED' : 'PASS', ...withoutSecrets(result), notices, ...adviceOf(advisor) };
}
