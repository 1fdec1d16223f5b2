import { z } from 'zod';
import type { Advisor } from '../../advisor/advisor.ts';
import { consensusOf, type Agreement } from '../../advisor/consensus.ts';
import { isQuoted, sentence, STAND_IN } from '../../advisor/question.ts';
import type { Job } from '../../engine/job.ts';
import { Lab } from '../../engine/lab.ts';
import { hearPatched, type Panel } from '../../engine/panels.ts';
import { prepare, type Prepared } from '../../engine/preparation.ts';
import { type Test, testName, type TestName } from '../../model/result.ts';
import type { TestText } from '../evals/subjects.ts';
import type { Codebase } from '../requirements/codebase.ts';
import type { Origin, Requirement } from '../requirements/ledger.ts';
import { reachFinder, type Reach } from '../requirements/reach.ts';
import { sourceMaterial } from '../requirements/suggestion.ts';
import { tier } from '../requirements/ties.ts';
import { hypothesesOf, type Culprit } from './limits.ts';

export interface TriageJob extends Job {
  wants(test: Test): boolean;
  ledger: Requirement[];
  /** The default is those that are tied to each test. */
  chosen: Requirement[] | undefined;
  codebase: Codebase;
  textsOf(tests: Test[]): (test: Test) => TestText;
  advisor: Advisor | undefined;
}

interface Finding extends Partial<Agreement> {
  /** What is wrong. */
  verdict: Culprit | 'unsure' | 'unjudged';
  reason: string;
  decidedBy?: 'limits' | 'model';
  /** The id of the requirement, and the words of it that decide. */
  requirement?: string | undefined;
  quote?: string;
  comparison?: Origin;
}

export interface Diagnosis extends Finding {
  test: TestName;
  failure: string;
}

export interface TriageResult {
  /** How many tests were looked at, green ones included. */
  examined: number;
  tests: Diagnosis[];
  brokenFiles: { file: string; message: string }[];
}

interface Patient {
  test: Test;
  text: TestText;
  panel: Panel;
  reach: Reach;
  requirements: Requirement[];
}

/** Says for each red test whether the test, the code or the wording is wrong. */
export function triageOf(job: TriageJob): Promise<TriageResult> {
  job.onProgress?.({ phase: 'preparing' });
  return Lab.use(job.project, job.signal, async (lab) => {
    const prepared = await prepare(lab, job);
    const all = prepared.suites.flatMap((suite) => [...suite.tests.values()].map((known) => ({ suite, known })));
    const tests = all.map(({ known }) => known.test);
    const [tie, textOf, reachOf] = [tier(tests, job.codebase), job.textsOf(tests), reachFinder(prepared, job.codebase)];
    const ties = job.ledger.map((requirement) => ({ requirement, tied: tie(requirement).tied }));
    const wanted = all.filter(({ known }) => job.wants(known.test));

    const diagnoses: Diagnosis[] = [];
    for (const { suite, known } of wanted) {
      const { test } = known;
      if (test.state !== 'failing') continue;
      // Run alone, a test that an earlier one turns red would seem cured by any patch.
      const panel = [{ suite, tests: [known], needsOthers: true }];
      const requirements = job.chosen ?? ties.filter(({ tied }) => tied.has(test)).map((one) => one.requirement);
      const patient = { test, text: textOf(test), panel, reach: reachOf(panel), requirements };
      diagnoses.push({
        test: testName(test),
        failure: test.message ?? '',
        ...(await findingOn(patient, prepared, job)),
      });
    }
    const brokenFiles = prepared.suites.flatMap(({ broken: message, unit }) =>
      message === undefined ? [] : unit.files.map((file) => ({ file: lab.inProject(file), message })),
    );
    return { examined: wanted.length, tests: diagnoses, brokenFiles };
  });
}

async function findingOn(patient: Patient, { posts }: Prepared, { codebase, advisor }: TriageJob): Promise<Finding> {
  const { test, text, panel, reach, requirements } = patient;
  const unjudged = (reason: string) => ({ verdict: 'unjudged', reason }) as const;
  if (requirements.length === 0)
    return unjudged('No requirement is tied to it. Put [ID] in its title, or give --requirement.');

  const cures: Finding[] = [];
  for (const { id, rule } of requirements) {
    for (const { patch, decision, ...finding } of hypothesesOf(rule, reach, `${test.titles.at(-1)} ${text.code}`)) {
      const { objections } = await hearPatched({ ...patch, original: codebase.read(patch.file)! }, panel, posts[0]!);
      const comparison = { file: decision.file, line: codebase.lineAt(decision.file, decision.start) };
      if (objections.length === 0) cures.push({ ...finding, requirement: id, comparison, decidedBy: 'limits' });
    }
  }
  if (new Set(cures.map(({ verdict }) => verdict)).size === 1) return cures[0]!;
  return advisor ? opinionOn(patient, codebase, advisor) : unjudged('No limit decides it, and no model is configured.');
}

async function opinionOn(
  { test, text, reach, requirements }: Patient,
  codebase: Codebase,
  advisor: Advisor,
): Promise<Finding> {
  const quoted = (quote: string) => requirements.find(({ rule }) => isQuoted(quote, rule));
  const samples = await advisor.sample({
    task: 'triage',
    instructions:
      'A test is red. Only the requirement says what is right: neither the test nor the code is evidence of that. ' +
      'Say which is wrong: the "test" if it expects what the requirement rules out, the "code" if the test expects ' +
      'what the requirement asks for, or the "wording" if the requirement can be read either way. Quote the words of ' +
      'the requirement that decide, exactly. For "wording", give as your reason the question that its author must answer.',
    material: {
      requirement: requirements.map(({ rule }) => rule).join('\n'),
      title: test.titles.join(' > '),
      test: text.code,
      'the rest of its file': text.surroundings,
      failure: test.message,
      ...sourceMaterial(reach.files, codebase),
    },
    answer: z.object({ quote: sentence, reason: sentence, verdict: z.enum(['test', 'code', 'wording']) }),
    objection: ({ quote }) => (quoted(quote) ? undefined : '"quote" is not in the requirement'),
    standIn: { quote: STAND_IN, reason: STAND_IN, verdict: 'test' as const },
  });
  // Any rule can be called unclear. That counts only if the samples find the same thing unclear.
  const { answers, unsure, ...agreement } = await consensusOf(
    advisor,
    samples,
    ({ verdict, reason }) => ({ label: verdict, text: verdict === 'wording' ? reason : undefined }),
    { context: 'What does the requirement leave open?' },
  );
  const { verdict, quote, reason } = answers[0];
  const requirement = quoted(quote)?.id;
  return { verdict: unsure ? 'unsure' : verdict, reason, requirement, quote, decidedBy: 'model', ...agreement };
}
