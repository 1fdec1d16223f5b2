import { ACCEPTED_FILE } from '../../checks/audit/accepted.ts';
import type { Version } from '../../checks/audit/comparison.ts';
import { type Exception, newIgnoreComments, newlyAccepted } from '../../checks/audit/exceptions.ts';
import { changedLines, onChangedLines, successorsOf } from '../../checks/audit/operations.ts';
import { declaresTests, writtenTests } from '../../checks/audit/test-changes.ts';
import { NoTests } from '../../engine/preparation.ts';
import type { Memory } from '../../engine/reuse-memory.ts';
import { fewOf } from '../../model/lists.ts';
import type { Mutant } from '../../model/mutant.ts';
import { Problem } from '../../model/problem.ts';
import type { Notice } from '../../model/result.ts';
import { auditFindings } from '../../reports/audit-findings.ts';
import type { AuditParts } from '../../reports/audit-summary.ts';
import { checkNumbers, familiesOf } from '../job.ts';
import { Change, type ChangedFile } from './change.ts';
import { namesakesIn } from './material.ts';
import { type Agenda, type Hearing, runAgenda } from './run.ts';
import { acceptedLists, type Settings, settingsOf } from './settings.ts';
import { threatsOf } from './suspicion.ts';
import type { AuditOptions, Subject } from './audit.ts';
import { languageOf } from '../languages.ts';
import { projectFiles } from '../project-files.ts';
import { hasLedger } from '../requirements/ledger.ts';
import { isTestFile } from '../sources/conventions.ts';

/** Reads the change, runs what it calls for, and says what was found. */
export async function checkChange(subject: Subject, options: AuditOptions, memory: Memory): Promise<AuditParts> {
  checkNumbers(options);
  await using change = new Change(subject);
  const settings = await settingsOf(change, subject.place, options.approveExceptions === true);
  const { agenda, exceptions, lines, notices } = readChange(change, subject, settings);
  const heard = await judged(agenda, { change, settings, options, memory });
  const parts = { ...heard, notices: [...notices, ...(heard.notices ?? [])] };
  const changed = { files: change.files.size, lines, tests: parts.changed?.tests ?? 0 };
  if (options.approveExceptions) return { ...parts, changed, approved: exceptions };
  return { ...parts, changed, findings: [...(parts.findings ?? []), ...exceptions] };
}

/** All that can be known of a change without running anything. */
function readChange(change: Change, { place }: Subject, settings: Settings) {
  const { comparison } = change;
  const { revisions } = comparison;
  const sources = new Set(
    settings
      .sourcesIn(place)(new Set())
      .map(({ file }) => file),
  );
  // Only its runner could say for sure that a file of a compiled language is among the tests.
  const testCode = new Set(
    revisions.flatMap(({ file, before, after }) =>
      languageOf(file)!.compiled && (isTestFile(file) || declaresTests(after ?? before)) ? file : [],
    ),
  );
  const isSource = (file: string) => sources.has(file) && !testCode.has(file);
  const mutantsOf = mutantFinder(familiesOf(settings.loaded.config));

  const project = projectFiles(place);
  const isNamesake = namesakesIn(place, project);
  const threats = threatsOf(change, (file) => isSource(file) || isNamesake(file), project);
  const accepted = acceptedLists(change, place);
  const successors =
    threats || accepted.before.length > 0
      ? successorsOf(comparison, (version) => (declaresTests(version) ? [] : mutantsOf(version)))
      : new Map<string, string>();
  const successorOf = (id: string) => successors.get(id) ?? id;
  const inherited = new Set(accepted.before.flatMap(({ id }) => [id, successorOf(id)]));
  const exceptions: Exception[] = [
    ...newIgnoreComments(comparison, isSource),
    ...newlyAccepted(accepted.now, change.files.get(ACCEPTED_FILE)?.after?.toString() ?? '', inherited),
    ...settings.loosened,
  ];

  const lines = [...changedLines(comparison)].filter(([{ file }]) => isSource(file));
  const agenda: Agenda = {
    place,
    edited: new Map(
      lines.flatMap(([{ file }, { code, signatures }]) =>
        code.size + signatures.size > 0 ? [[file, code.union(signatures)]] : [],
      ),
    ),
    fresh: lines.flatMap(([version, changed]) => onChangedLines(comparison, version, changed, mutantsOf(version))),
    written: new Map(
      revisions.flatMap((revision) => {
        const choice = writtenTests(comparison, revision);
        return choice ? [[revision.file, choice]] : [];
      }),
    ),
    threats,
    successorOf,
    accepted: new Set(accepted.now.flatMap(({ id }) => [id, successorOf(id)])),
  };
  const notices = templateNotices([...change.files.values()].filter(({ file }) => isSource(file)));
  return { agenda, exceptions, notices, lines: [...agenda.edited.values()].reduce((sum, { size }) => sum + size, 0) };
}

function templateNotices(sources: ChangedFile[]): Notice[] {
  const templateOf = (file: string, bytes?: Buffer) => languageOf(file)!.templateOf?.({ file, text: `${bytes ?? ''}` });
  const files = sources.flatMap(({ file, before, after }) =>
    templateOf(file, before) === templateOf(file, after) ? [] : file,
  );
  const message = `Templates are not mutated, so a change to one passes if the tests do: ${fewOf(files)}`;
  return files.length > 0 ? [{ message }] : [];
}

function mutantFinder(families: ReadonlySet<string>): (version: Version) => Mutant[] {
  const known = new Map<Version, Mutant[]>();
  return (version) =>
    known.getOrInsertComputed(version, () => {
      const mutated = languageOf(version.file)!.mutate(version, {
        wanted: (family) => families.has(family),
        firstNumber: 0,
      });
      return 'mutants' in mutated ? mutated.mutants : [];
    });
}

async function judged(agenda: Agenda, hearing: Hearing): Promise<AuditParts> {
  try {
    const { change, settings, options } = hearing;
    const parts = auditFindings(await runAgenda(agenda, hearing));
    if (!hasLedger(agenda.place.folder, settings.loaded.config.requirements)) return parts;
    const rules = await (await import('./requirements.ts')).brokenRules(change, settings.loaded, options);
    return { ...parts, findings: [...rules, ...(parts.findings ?? [])] };
  } catch (error) {
    if (!(error instanceof Problem) || error.kind === 'usage') throw error;
    const lost = hearing.change.comparison.revisions.find(({ before, after }) => declaresTests(before) && !after);
    if (!(error instanceof NoTests && lost)) return { obstacle: { message: error.message, remedy: error.remedy } };
    return {
      findings: [
        { kind: 'weakened', file: lost.file, line: 1, message: 'the file is gone, and no test is left', lost: [] },
      ],
    };
  }
}
