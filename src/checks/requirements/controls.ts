import type { Hearing } from '../../engine/panels.ts';
import { contains, type Patch, type Span } from '../../model/mutant.ts';
import type { Decision } from '../../model/chart.ts';
import { testName } from '../../model/result.ts';
import type { Codebase } from './codebase.ts';
import type { ControlResult } from './judgement.ts';
import { oneLine, type Control } from './ledger.ts';

/** Where some code stands in a text, whatever its line ends and indentation. */
function occurrences(text: string, code: string): Span[] {
  const pattern = code
    .replace(/[^\w\s]/g, (mark) => (mark < '\u0080' ? `\\${mark}` : mark))
    .replace(/\s+/g, String.raw`\s+`);
  // `age > 7` is not found in `page > 70`.
  const whole = `${/^\w/.test(code) ? String.raw`\b` : ''}${pattern}${/\w$/.test(code) ? String.raw`\b` : ''}`;
  return Array.from(text.matchAll(new RegExp(whole, 'g')), ({ index, 0: found }) => ({
    start: index,
    end: index + found.length,
  }));
}

function onlyWithin<Item extends Span>(items: Item[], span: Span): Item | undefined {
  const inside = items.filter(({ start, end }) => span.start <= start && end <= span.end);
  const outermost = inside.filter((item) => !inside.some((other) => other !== item && contains(other, item)));
  return outermost.length === 1 ? outermost[0] : undefined;
}

/** The change that a control stands for, or why it has none. */
export function patchOf({ file, find, occurrence, replace, perturb }: Control, codebase: Codebase): Patch | string {
  const text = codebase.read(file);
  if (text === undefined) return `There is no file ${file}.`;
  const spans = occurrences(text, find);
  const span = spans[(occurrence ?? 1) - 1];
  if (!span)
    return spans.length === 0 ? `\`${oneLine(find)}\` is not in ${file}.` : `${file} has no occurrence ${occurrence}.`;
  if (spans.length > 1 && !occurrence)
    return `\`${oneLine(find)}\` is in ${file} ${spans.length} times. Quote more of it, or give "occurrence".`;
  const written = (replacement: string): Patch => ({ file, ...span, replacement });
  if (!perturb || perturb === 'remove')
    return replace === text.slice(span.start, span.end) || replace === find
      ? 'It changes nothing.'
      : written(replace ?? '');

  const { decisions = [], conditions = [] } = codebase.chart(file) ?? {};
  const exact = decisions.find(({ start, end }) => start === span.start && end === span.end);
  const decision = exact ?? onlyWithin(decisions, span);
  if (perturb === 'shift-boundary')
    return decision?.comparison?.shifted ?? `\`${oneLine(find)}\` is not one comparison with a constant.`;
  const whole = exact ?? onlyWithin(conditions, span) ?? decision;
  if (!whole) return `\`${oneLine(find)}\` is not one condition.`;
  return perturb === 'negate' ? whole.negated : whole.forced(perturb === 'force-true');
}

/** The control that forces a decision, as the ledger would have it. */
export function forcing({ file, start, label }: Decision, value: boolean, codebase: Codebase): Control {
  const spans = occurrences(codebase.read(file)!, label);
  const occurrence = spans.findIndex((span) => span.start === start) + 1;
  return { file, find: label, ...(spans.length > 1 && { occurrence }), perturb: value ? 'force-true' : 'force-false' };
}

/** Only an assertion of one of the requirement's own tests is a catch. */
export function outcomeOf(
  { end, objections }: Hearing,
  tellsOfCrash: (message: string) => boolean,
): Pick<ControlResult, 'outcome' | 'cause' | 'test' | 'message'> {
  const caught = objections.find(({ test, kind, message }) => test && kind === 'assertion' && !tellsOfCrash(message));
  const { test, message, kind } = caught ?? objections[0] ?? {};
  const evidence = { ...(test && { test: testName(test.test) }), message };
  if (end === 'finished' && !kind) return { outcome: 'unnoticed' };
  if (end === 'finished' && caught) return { outcome: 'caught', ...evidence };
  if (end === 'unbuildable') return { outcome: 'incomplete', cause: 'does-not-build', message };
  if (end === 'unsteady') return { outcome: 'incomplete', cause: end, message };
  const hangs = kind === 'timeout' || (end !== 'finished' && end !== 'died');
  return { outcome: 'incomplete', cause: hangs ? 'hangs' : 'crashes', ...evidence };
}
