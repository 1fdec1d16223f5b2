import type { Judgement } from '../../checks/requirements/judgement.ts';
import { keyOf, type Requirement } from '../../checks/requirements/ledger.ts';
import { Problem } from '../../model/problem.ts';
import type { RequirementFinding } from '../../reports/audit-summary.ts';
import type { Change } from './change.ts';
import type { AuditOptions } from './audit.ts';
import type { Loaded } from '../config/load.ts';
import { openProject } from '../open.ts';
import { openBooks } from '../requirements/books.ts';
import { loadLedger } from '../requirements/ledger.ts';
import { readReceipts, receiptFile } from '../requirements/receipts.ts';
import { judgeRequirements } from '../requirements/verify.ts';

/** The critical rules that are vacuous or contradicted now, and were not at the base. */
export async function brokenRules(
  change: Change,
  loaded: Loaded,
  options: AuditOptions,
): Promise<RequirementFinding[]> {
  const opened = await openProject(options, loaded);
  const books = await openBooks(opened);
  const { ledger, config } = books;
  const isReworded = ledger.some(
    ({ origin, entry = origin }) => change.files.has(origin.file) || change.files.has(entry.file),
  );
  // A change cannot excuse a rule by calling it no longer critical.
  const former = isReworded ? await loadLedger(change.base.folder, config.requirements).catch(Problem.excuse) : [];
  const isCritical = ({ id, critical }: Requirement) =>
    critical || former?.some((old) => old.critical && keyOf(old.id) === keyOf(id));
  const recorded = readReceipts(books);
  // A receipt that the base had, and that still holds, shows that the change left its rule alone.
  const isUntouched = ({ id }: Requirement, index: number) =>
    recorded[index]!.judgement.time !== undefined && !change.files.has(receiptFile(id));
  const chosen = ledger.filter((requirement, index) => isCritical(requirement) && !isUntouched(requirement, index));
  const isProse = [...change.files.keys()].every((file) => file.endsWith('.md'));
  if (chosen.length === 0 || (isProse && !isReworded)) return [];

  const { results } = await judgeRequirements(opened, books, chosen, options);
  const broken = results.filter(({ judgement: { state } }) => state === 'vacuous' || state === 'contradicted');
  if (broken.length === 0) return [];
  const ids = broken.map(({ judgement }) => judgement.id);
  const before = (await atBase(change, ids, options).catch(Problem.excuse)) ?? [];
  return broken
    .filter(({ judgement }) => !before.some(({ id, state }) => id === judgement.id && state === judgement.state))
    .map(({ judgement }) => findingOf(judgement));
}

async function atBase({ base }: Change, ids: string[], options: AuditOptions): Promise<Judgement[]> {
  const opened = await openProject({ ...options, cwd: base.folder });
  const books = await openBooks(opened);
  const chosen = books.ledger.filter(({ id }) => ids.includes(id));
  return (await judgeRequirements(opened, books, chosen, options)).results.map(({ judgement }) => judgement);
}

function findingOf({ id, rule, state, reason, controls, limits }: Judgement): RequirementFinding {
  const control = controls.find(({ outcome }) => outcome === 'unnoticed');
  const comparison = limits.find(({ outcome }) => outcome === 'contradicted')?.comparison;
  const { file, line } = comparison ?? { file: control!.file, line: control!.edit!.line };
  return {
    kind: state as RequirementFinding['kind'],
    id,
    file,
    line,
    message: `the critical rule ${id} is now ${state}`,
    evidence: [`"${rule}"`, reason!],
  };
}
