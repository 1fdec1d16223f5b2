import { codebaseOf } from '../../../src/checks/requirements/codebase.ts';
import { charter } from '../../../src/languages/javascript/chart/charter.ts';
import { javascript } from '../../../src/languages/javascript/language.ts';
import { jobOf } from '../../engine/in-process/project.js';

export const JAVASCRIPT = javascript('/guest.js');

export const ruleOf = (rule, more) => ({ id: 'A.1', rule, critical: false, tests: [], controls: [], ...more });

/** A job in real JavaScript on the little runner, with the codebase that the checks of requirements need. */
export function charted(files, options) {
  const { job, runner, read } = jobOf(files, { language: JAVASCRIPT, ...options });
  const charts = { ...charter(read), ...options?.charter?.(charter(read)) };
  const steps = [];
  const onProgress = (step) => steps.push(Object.values(step).join(' '));
  return {
    job: { ...job, onProgress, codebase: codebaseOf(read, () => charts, JAVASCRIPT.outline) },
    steps,
    ...runner,
  };
}
