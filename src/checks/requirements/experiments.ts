import { hearPatched, hearSwitched, switchFor, type Hearing, type Panel } from '../../engine/panels.ts';
import type { Post, Prepared } from '../../engine/preparation.ts';
import { applyPatch, type Patch } from '../../model/mutant.ts';
import { testName } from '../../model/result.ts';
import { aim, type Aim } from './aim.ts';
import type { Codebase } from './codebase.ts';
import { forcing, outcomeOf, patchOf } from './controls.ts';
import type { ControlResult, Judgement, LimitResult } from './judgement.ts';
import { oneLine, type Control, type Requirement } from './ledger.ts';
import type { Reach } from './reach.ts';

/** One run, which writes its result into the judgement that it was planned for. */
export type Experiment = (post: Post) => Promise<void>;

interface Setting {
  panel: Panel;
  reach: Reach;
  prepared: Prepared;
  codebase: Codebase;
}

/** Chooses every control and comparison before any is tried, so that no result can sway the choice. */
export function planOf(
  { rule, controls: declared }: Requirement,
  judgement: Judgement,
  setting: Setting,
): Experiment[] {
  const { targets, limits } = aim(rule, setting.reach);
  const controls = declared.length > 0 ? declared : proposals(targets, setting.codebase);
  const planned = {
    controls: controls.map((control) => planControl(control, setting)),
    limits: limits.map((limit) => planLimit(limit, setting)),
  };
  judgement.proposed = declared.length === 0 && controls.length > 0;
  judgement.controls = planned.controls.map(({ result }) => result);
  judgement.limits = planned.limits.map(({ result }) => result);
  return [...planned.controls, ...planned.limits].flatMap(({ experiment }) => experiment ?? []);
}

function proposals(targets: Aim['targets'], codebase: Codebase): Control[] {
  // Either half of `a && b`, forced false, makes the same program.
  const distinct = new Map(
    targets.flatMap(({ decision, values }) =>
      values.map((value) => [JSON.stringify(decision.forced(value)), forcing(decision, value, codebase)]),
    ),
  );
  return [...distinct.values()];
}

async function hear(
  patch: Patch,
  maySwitch: boolean,
  { panel, prepared, codebase }: Setting,
  post: Post,
): Promise<Hearing> {
  const original = codebase.read(patch.file)!;
  const isPerturbation = maySwitch || /^(?:true|false|)$/.test(patch.replacement);
  const others = (isPerturbation && codebase.chart(patch.file)?.spellings?.(patch)) || [];
  const changes = [patch, ...others].map((spelling) => ({ ...spelling, original }));
  const mutant = maySwitch ? changes.map((change) => switchFor(change, panel, prepared)).find(Boolean) : undefined;
  return (mutant && (await hearSwitched(mutant, panel, post))) ?? hearPatched(changes.at(-1)!, panel, post);
}

function planControl(control: Control, setting: Setting): { result: ControlResult; experiment?: Experiment } {
  const { codebase, panel } = setting;
  const patch = patchOf(control, codebase);
  if (typeof patch === 'string')
    return { result: { ...control, outcome: 'incomplete', cause: 'does-not-apply', message: patch } };
  const { file, start, end, replacement } = patch;
  const text = codebase.read(file)!;
  const edit = { line: codebase.lineAt(file, start), from: oneLine(text.slice(start, end)), to: oneLine(replacement) };
  const result: ControlResult = { ...control, edit, outcome: 'incomplete' };
  if (codebase.isBroken({ file, text: applyPatch(text, patch) })) {
    return { result: { ...result, cause: 'does-not-build', message: 'The file has a syntax error after the change.' } };
  }
  const tellsOfCrash = (message: string) => codebase.tellsOfCrash(panel[0]!.tests[0]!.test.file, message);
  return {
    result,
    // Code that the user wrote is always really written in, so that the project's build has its say.
    experiment: async (post) =>
      void Object.assign(
        result,
        outcomeOf(await hear(patch, control.perturb !== undefined, setting, post), tellsOfCrash),
      ),
  };
}

function planLimit(
  { phrase, decision, agreement }: Aim['limits'][number],
  setting: Setting,
): { result: LimitResult; experiment?: Experiment } {
  const comparison = decision && {
    file: decision.file,
    line: setting.codebase.lineAt(decision.file, decision.start),
    code: decision.label,
  };
  if (agreement.outcome !== 'contradicted') return { result: { phrase, ...agreement, comparison } };
  const { value, ruleSide, correction } = agreement;
  const codeSide = ruleSide === 'greater' ? 'lesser' : 'greater';
  const reason = `"${phrase}" puts ${value} with the ${ruleSide} values, but \`${comparison!.code}\` puts it with the ${codeSide}.`;
  const result: LimitResult = { phrase, outcome: 'contradicted', reason, comparison };
  return {
    result,
    async experiment(post) {
      const { objections } = await hear(correction, true, setting, post);
      result.pinnedBy = [...new Set(objections.flatMap(({ test }) => test?.test ?? []))].map(testName);
    },
  };
}
