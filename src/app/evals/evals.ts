import { AssertionError } from 'node:assert';
import path from 'node:path';
import type { Advisor } from '../../advisor/advisor.ts';
import { evalSchema, evalsSchema, type Eval, type EvalDeclaration } from '../../checks/evals/declaration.ts';
import { evaluation, type EvalResult } from '../../checks/evals/evaluation.ts';
import { rubricOf } from '../../checks/evals/judge.ts';
import { keyOf } from '../../checks/requirements/ledger.ts';
import type { Outcome } from '../../checks/survivors/outcome.ts';
import { LANE_VARIABLE } from '../../host/lane-files.ts';
import { relativePath } from '../../host/paths.ts';
import { Problem } from '../../model/problem.ts';
import { evalLines } from '../../reports/evals.ts';
import { PLAIN } from '../../reports/text.ts';
import { adviceOf, openAdvisor, storeIn, withoutSecrets, type Advised, type ModelOptions } from '../advice.ts';
import { loadConfig } from '../config/load.ts';
import { type Place } from '../detect/place.ts';
import { locate } from '../detect/workspace.ts';
import { enter } from '../languages.ts';
import { isFile } from '../files.ts';
import { loadLedger, selectRequirements } from '../requirements/ledger.ts';
import { didYouMean } from '../suggestion.ts';
import { readYamlFile, type YamlFile } from '../yaml-file.ts';
import { subjectsOf, type GatherOptions } from './gather.ts';

export type EvaluateOptions = GatherOptions & ModelOptions;

export interface EvalsOptions extends EvaluateOptions {
  /** The default is every eval. */
  ids?: readonly string[];
  /** From `cwd`. The default is `evals.yaml` in the project's folder. */
  file?: string;
  /** Writes the stable verdicts into the file. */
  promote?: boolean;
}

export interface Evals extends Advised {
  /** `UNJUDGED` if none fails, but one is unsure or could not be judged. */
  verdict: Outcome;
  file: string;
  evals: EvalResult[];
  /** Under `promote`: how many verdicts were written. */
  promoted?: number;
}

const EVALS_FILE = 'evals.yaml';

export const hasEvals = (folder: string) => isFile(path.join(folder, EVALS_FILE));

const SHAPE = 'Give each eval an "id", a "rubric", and what to judge: "tests", "run", "outputs" or "traces".';

/** In redcheck's own runs of the tests, an opinion must not count as a kill, nor be paid for once per mutant. */
const isUnderMutation = () => process.env[LANE_VARIABLE] !== undefined;

async function withRule(declared: Eval, { folder }: Place): Promise<Eval> {
  if (!declared.requirement) return declared;
  const ledger = await loadLedger(folder, (await loadConfig(folder)).config.requirements);
  const { rule } = selectRequirements(ledger, [declared.requirement])[0]!;
  return { ...declared, rubric: `${rubricOf(declared) ?? ''}\nIt keeps to this requirement: ${rule}`.trim() };
}

async function judged(declared: Eval, place: Place, advisor: Advisor | undefined, options: GatherOptions) {
  const whole = await withRule(declared, place);
  // A subject can end up in a report, or promoted into a file.
  const subjects = withoutSecrets(await subjectsOf(whole, place, options));
  return evaluation(whole, subjects, { advisor, history: storeIn(place.folder, 'verdicts') });
}

/** Runs the evals of a file. Rejects with a `Problem` on bad input, or if the model fails. */
export async function evals(options: EvalsOptions = {}): Promise<Evals> {
  const place = await enter(options.cwd);
  const advisor = openAdvisor(place.folder, options);
  const file = options.file ? relativePath(place.folder, path.resolve(place.cwd, options.file)) : EVALS_FILE;
  const stored = readYamlFile(place.folder, file, evalsSchema, SHAPE);
  const known = stored.value.map(({ id }) => id!);
  const wanted = options.ids?.length ? options.ids : known;
  const unknown = wanted.find((id) => !known.map(keyOf).includes(keyOf(id)));
  if (unknown !== undefined)
    throw new Problem(
      'usage',
      `${file} has no eval ${unknown}.`,
      didYouMean(unknown, known) ?? `It has ${known.join(', ')}.`,
    );

  const results: EvalResult[] = [];
  for (const declared of stored.value.filter(({ id }) => wanted.map(keyOf).includes(keyOf(id!))))
    results.push(await judged(declared, place, advisor, options));
  const fails = results.some(({ verdict }) => verdict === 'fail' || verdict === 'vacuous');
  return {
    verdict: fails ? 'FAIL' : results.every(({ verdict }) => verdict === 'pass') ? 'PASS' : 'UNJUDGED',
    file,
    evals: results,
    ...(options.promote && { promoted: promote(stored, results) }),
    ...adviceOf(advisor),
  };
}

function promote({ value: declared, edit }: YamlFile<Eval[]>, results: EvalResult[]): number {
  const offers = results.flatMap(({ id, subjects }) => {
    const pins = subjects.flatMap(({ promotion }) => promotion ?? []);
    return pins.length > 0 ? { index: declared.findIndex((one) => one.id === id), pins } : [];
  });
  if (offers.length === 0) return 0;
  edit((document) => {
    for (const { index, pins } of offers) {
      const others = declared[index]!.promoted?.filter((old) => !pins.some(({ subject }) => subject === old.subject));
      document.setIn([index, 'promoted'], document.createNode([...(others ?? []), ...pins]));
    }
  });
  return offers.flatMap(({ pins }) => pins).length;
}

/** Runs one eval that is declared in code. While redcheck itself runs the tests, no model is asked. */
export async function evaluate(
  declaration: EvalDeclaration,
  options: EvaluateOptions = {},
): Promise<EvalResult & Advised> {
  const parsed = evalSchema.safeParse(declaration);
  if (!parsed.success) {
    const { path: way, message } = parsed.error.issues[0]!;
    const remedy = 'Give a "rubric", and an "output" or a "trace" to judge.';
    throw new Problem('usage', `${way.length > 0 ? `"${way.join('.')}": ` : ''}${message}.`, remedy);
  }
  const place = locate(options.cwd ?? process.cwd());
  const advisor = isUnderMutation() ? undefined : openAdvisor(place.folder, options);
  return { ...(await judged(parsed.data, place, advisor, options)), ...adviceOf(advisor) };
}

/** For use in a test. A failed or vacuous eval rejects with an `AssertionError`, and an undecided one with a `Problem`. */
export async function assertEval(declaration: EvalDeclaration, options: EvaluateOptions = {}): Promise<EvalResult> {
  const result = await evaluate(declaration, options);
  const isLeftToModel =
    result.verdict === 'unjudged' && result.subjects.every(({ decidedBy }) => decidedBy === 'nobody');
  if (result.verdict === 'pass' || (isLeftToModel && isUnderMutation())) return result;
  const message = evalLines(result, PLAIN).join('\n');
  if (result.verdict === 'fail' || result.verdict === 'vacuous') throw new AssertionError({ message });
  throw new Problem(
    'unjudged',
    message,
    'Set REDCHECK_MODEL or REDCHECK_MODEL_COMMAND, or make the rubric more exact.',
  );
}
