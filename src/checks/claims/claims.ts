import { z } from 'zod';
import type { Advisor } from '../../advisor/advisor.ts';
import type { Job } from '../../engine/job.ts';
import { Lab } from '../../engine/lab.ts';
import { hearPatched, type Panel } from '../../engine/panels.ts';
import { prepare, type Post, type Prepared } from '../../engine/preparation.ts';
import { Queue } from '../../engine/queue.ts';
import { applyPatch } from '../../model/mutant.ts';
import { Problem } from '../../model/problem.ts';
import type { TestName } from '../../model/result.ts';
import type { Codebase } from '../requirements/codebase.ts';
import { outcomeOf, patchOf } from '../requirements/controls.ts';
import { oneLine, type Control, type Requirement } from '../requirements/ledger.ts';
import { reachFinder } from '../requirements/reach.ts';
import { EDIT_FORM, editSchema, sourceMaterial, strayEdit } from '../requirements/suggestion.ts';
import { tier } from '../requirements/ties.ts';
import { compared, numbered, readTests, type Alternative, type Claim } from './reading.ts';

export interface ClaimsJob extends Job {
  /** Relative to the project. */
  file: string;
  ledger: Requirement[];
  /** The default is those that are tied to the file's tests. */
  chosen: Requirement[] | undefined;
  codebase: Codebase;
  advisor: Advisor;
}

/** What became of an alternative when it was really written in. */
export interface Attempt {
  /** `confirmed`: the file's tests all passed. `refuted`: one went red. `untried`: the run showed neither. */
  outcome: 'confirmed' | 'refuted' | 'untried';
  edit?: { file: string; line: number; from: string; to: string };
  /** The test that went red. */
  test?: TestName | undefined;
  message?: string | undefined;
}

export interface ClaimsResult {
  file: string;
  /** The ids of those that the claims were held against. */
  requirements: string[];
  claims: Claim[];
  /** One that the requirements allow is not tried. */
  alternatives: (Alternative & { attempt?: Attempt })[];
}

/** Reads a test file in reverse, holds the reading against the requirements, and tries what it says would pass. */
export function claimsOf(job: ClaimsJob): Promise<ClaimsResult> {
  const { file, codebase, advisor } = job;
  job.onProgress?.({ phase: 'preparing' });
  return Lab.use(job.project, job.signal, async (lab) => {
    const prepared = await prepare(lab, { ...job, surveys: (files) => files.includes(file) });
    const panel = panelOf(file, prepared);
    const tie = tier(
      panel.flatMap(({ tests }) => tests.map(({ test }) => test)),
      codebase,
    );
    const requirements = job.chosen ?? job.ledger.filter((requirement) => tie(requirement).tied.size > 0);

    const blind = await readTests(codebase.read(file)!, advisor);
    const isEmpty = blind.claims.length + blind.alternatives.length === 0;
    const reading = requirements.length === 0 || isEmpty ? blind : await compared(blind, requirements, advisor);
    const result: ClaimsResult = { file, requirements: requirements.map(({ id }) => id), ...reading };

    const suspects = result.alternatives.filter(({ comparison }) => comparison?.relation !== 'allowed');
    const edits = await editsFor(suspects, reachFinder(prepared, codebase)(panel).files, job);
    await Queue.share([...suspects.entries()], prepared.posts, async ([index, suspect], post) => {
      suspect.attempt = await attempt(edits[index], panel, post, codebase);
    });
    return result;
  });
}

function panelOf(file: string, { suites, files }: Prepared): Panel {
  if (files.some(({ target }) => target.file === file))
    throw new Problem(
      'usage',
      `${file} holds product code, which the first reading must not see.`,
      'Name a test file.',
    );
  // The whole unit runs, as it does for the user, but only this file's tests count.
  const panel = suites.map((suite) => ({
    suite,
    tests: [...suite.tests.values()].filter(({ test }) => test.file === file && test.state !== 'skipped'),
    needsOthers: true,
  }));
  const tests = panel.flatMap((seat) => seat.tests.map(({ test }) => test));
  const failure =
    suites.find(({ broken }) => broken)?.broken ?? tests.find(({ state }) => state !== 'passing')?.titles.join(' > ');
  if (failure) {
    const remedy = 'Get it green first. `redcheck triage` says whether the test or the code is wrong.';
    throw new Problem('unjudged', `${file} is red with no change made: ${failure}`, remedy);
  }
  if (tests.length > 0) return panel.filter((seat) => seat.tests.length > 0);
  throw new Problem('usage', `The runner names no test in ${file}.`, 'Name a test file of a supported runner.');
}

async function editsFor(
  suspects: Alternative[],
  files: ReadonlySet<string>,
  { codebase, advisor }: ClaimsJob,
): Promise<(Control | null)[]> {
  if (suspects.length === 0 || files.size === 0) return [];
  const { edits } = await advisor.ask({
    task: 'patch',
    instructions:
      'For each alternative, in order, give the one edit that makes the source behave as it describes. Give null if ' +
      `the source behaves so already, or if no single edit will do.\n${EDIT_FORM}`,
    material: {
      alternatives: numbered(suspects.map(({ description }) => description)),
      ...sourceMaterial(files, codebase),
    },
    answer: z.object({ edits: z.array(editSchema.nullable()).length(suspects.length) }),
    objection: (answer) =>
      strayEdit(
        answer.edits.filter((edit) => edit !== null),
        files,
      ),
    standIn: { edits: [] },
  });
  return edits;
}

async function attempt(
  control: Control | null | undefined,
  panel: Panel,
  post: Post,
  codebase: Codebase,
): Promise<Attempt> {
  const patch = control ? patchOf(control, codebase) : 'No edit was found for it.';
  if (typeof patch === 'string') return { outcome: 'untried', message: patch };
  const { file, start, end, replacement } = patch;
  const original = codebase.read(file)!;
  const edit = {
    file,
    line: codebase.lineAt(file, start),
    from: oneLine(original.slice(start, end)),
    to: oneLine(replacement),
  };
  if (edit.from.replaceAll(' ', '') === edit.to.replaceAll(' ', ''))
    return { outcome: 'untried', message: 'It changes only spaces.' };
  if (codebase.isBroken({ file, text: applyPatch(original, patch) }))
    return { outcome: 'untried', edit, message: 'The file has a syntax error after the change.' };
  const { outcome, test, message } = outcomeOf(await hearPatched({ ...patch, original }, panel, post), () => false);
  return { outcome: outcome === 'unnoticed' ? 'confirmed' : test ? 'refuted' : 'untried', edit, test, message };
}
