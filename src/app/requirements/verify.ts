import fs from 'node:fs';
import path from 'node:path';
import type { Advisor } from '../../advisor/advisor.ts';
import { acceptable, withControls } from '../../checks/requirements/acceptance.ts';
import type { Judgement } from '../../checks/requirements/judgement.ts';
import type { Control, Requirement } from '../../checks/requirements/ledger.ts';
import { verification, type Verified } from '../../checks/requirements/verification.ts';
import type { Outcome } from '../../checks/survivors/outcome.ts';
import type { Job } from '../../engine/job.ts';
import { writeAtomically } from '../../host/atomic.ts';
import { Problem } from '../../model/problem.ts';
import type { Notice } from '../../model/result.ts';
import type { Advised, ModelOptions } from '../advice.ts';
import { isFile } from '../files.ts';
import { checkNumbers, meansOf } from '../job.ts';
import { familiesNamed } from '../languages.ts';
import { remember } from '../last.ts';
import { openProject, type OpenProject, type ProjectOptions } from '../open.ts';
import { type RunOptions } from '../run.ts';
import { chooseTargets } from '../sources/targets.ts';
import { didYouMean } from '../suggestion.ts';
import { openBooks, type Books } from './books.ts';
import { loadLedger, selectRequirements } from './ledger.ts';
import { placesOf } from './places.ts';
import { writeReceipts } from './receipts.ts';

export type JudgeOptions = ProjectOptions & Pick<RunOptions, 'concurrency' | 'onProgress'>;

export interface VerifyOptions extends JudgeOptions, ModelOptions {
  /** The default is every requirement. */
  ids?: readonly string[];
  /** Write the proposed controls into the ledger. */
  accept?: boolean;
  /** Ask a model for controls where none is declared or found. */
  suggest?: boolean;
}

export interface Verification extends Advised {
  /** `PASS` if all are verified. `UNJUDGED` if the rest are only `incomplete` or `uncontrolled`. */
  verdict: Outcome;
  requirements: Judgement[];
  notices: Notice[];
  milliseconds: number;
}

/** A job on all of the project's sources. What it has to say is added to `notices`. */
export function jobFor(opened: OpenProject, options: JudgeOptions, notices: Notice[]): Job {
  checkNumbers(options);
  const scope = { paths: opened.config.mutate ?? [], typed: false, families: familiesNamed(['all']) };
  return {
    ...meansOf(opened, { ...options, causes: false }),
    targets: chooseTargets(opened.place, { ...scope, onNotice: (notice) => notices.push(notice) }),
  };
}

/** Runs the controls of some requirements, and writes nothing. */
export async function judgeRequirements(
  opened: OpenProject,
  { ledger, codebase }: Books,
  chosen: Requirement[],
  options: JudgeOptions & { advisor?: Advisor | undefined },
): Promise<{ results: Verified[]; notices: Notice[] }> {
  const notices = [...opened.notices];
  const job = jobFor(opened, options, notices);
  const ran = await verification({ ...job, ledger, codebase, chosen, suggest: didYouMean, advisor: options.advisor });
  return { results: ran.results, notices: [...notices, ...ran.notices] };
}

/** Judges requirements and writes their receipts. Rejects with a `Problem` on bad input. */
export async function verify(options: VerifyOptions = {}): Promise<Verification> {
  const began = Date.now();
  const opened = await openProject(options);
  const books = await openBooks(opened);
  if (!options.suggest && (options.model || options.modelCommand || options.showPrompt))
    throw new Problem('usage', '`verify` asks a model only with --suggest.', 'Add --suggest.');
  const advice = options.suggest ? await import('../advice.ts') : undefined;
  const advisor = advice?.requireAdvisor(opened.place.folder, options, '--suggest');
  const { results, notices } = await judgeRequirements(opened, books, selectRequirements(books.ledger, options.ids), {
    ...options,
    advisor,
  });
  const advised = advice?.adviceOf(advisor);
  if (advised?.prompts)
    return { verdict: 'UNJUDGED', requirements: [], notices, milliseconds: Date.now() - began, ...advised };
  if (options.accept) notices.push(...(await accept(books, results)));
  const overtaken = writeReceipts(books, results, began);
  // The sources are parsed by now, and `status` will want them.
  placesOf(books);
  if (overtaken.length > 0) {
    notices.push({
      message: `Files changed during the run, so no receipt was written for ${overtaken.join(', ')}.`,
      remedy: 'Verify again.',
    });
  }
  const requirements = results.map(({ judgement }) => judgement);
  const open = requirements.filter(({ state }) => state !== 'verified');
  const fails = open.some(({ state }) => state !== 'incomplete' && state !== 'uncontrolled');
  const verdict = fails ? 'FAIL' : open.length + overtaken.length > 0 ? 'UNJUDGED' : 'PASS';
  const summary: Verification = { verdict, requirements, notices, milliseconds: Date.now() - began, ...advised };
  return remember(opened.place.folder, { command: 'verify', summary });
}

/** Writes the proposed controls into the ledger, and makes the results those of declared ones. */
async function accept({ place: { folder }, config }: Books, results: Verified[]): Promise<Notice[]> {
  const accepted = results.filter(({ judgement }) => acceptable(judgement).length > 0);
  const files = new Map<string, Map<string, Control[]>>();
  for (const { requirement, judgement } of accepted) {
    const file = homeOf(requirement, folder, config.requirements);
    files.getOrInsert(file, new Map()).set(requirement.id, acceptable(judgement));
  }
  for (const [file, additions] of files) {
    const place = path.join(folder, file);
    writeAtomically(place, withControls(fs.readFileSync(place, 'utf8'), additions));
  }
  const ledger = await loadLedger(folder, config.requirements);
  for (const result of accepted) {
    const { judgement, requirement } = result;
    const { controls } = ledger.find(({ id }) => id === requirement.id)!;
    result.requirement = { ...requirement, controls };
    Object.assign(judgement, {
      proposed: false,
      controls: judgement.controls.filter(({ outcome }) => outcome !== 'incomplete'),
    });
  }
  return Array.from(files, ([file, { size }]) => ({
    message: `Wrote the controls of ${size} ${size === 1 ? 'rule' : 'rules'} into ${file}.`,
  }));
}

/** The YAML file that takes a rule's controls. Markdown has no place for them, and a catalogue is not the project's to edit. */
function homeOf({ id, origin, entry }: Requirement, folder: string, named: readonly string[] | undefined): string {
  const isOwn = (file: string) =>
    /\.ya?ml$/i.test(file) && !/^\.\.\/|(?:^|\/)node_modules\//.test(file) && isFile(path.join(folder, file));
  const home = [entry?.file ?? '', ...(named ?? ['requirements.yaml', 'requirements.yml'])].find(isOwn);
  if (home) return home;
  throw new Problem(
    'usage',
    `${id} is worded in ${origin.file}, and the ledger has no YAML file to take its controls.`,
    `Make a requirements.yaml that holds "- include: ${origin.file}".`,
  );
}
