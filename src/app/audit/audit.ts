import { type Base, type Difference, Repository } from '../../host/git.ts';
import { Problem } from '../../model/problem.ts';
import type { Notice, Progress } from '../../model/result.ts';
import { type AuditParts, type AuditSummary, concludeAudit } from '../../reports/audit-summary.ts';
import type { Place } from '../detect/place.ts';
import { locate } from '../detect/workspace.ts';
import { remember } from '../last.ts';
import type { ProjectOptions } from '../open.ts';

export interface AuditOptions extends ProjectOptions {
  /** A branch, tag or commit. The default is the default branch. */
  since?: string;
  /** A reviewer allows the change's new ignore comments, accepted survivors and settings. */
  approveExceptions?: boolean;
  /** The number of workers. The default is one for each core. */
  concurrency?: number;
  /** `false` ignores earlier results. */
  cache?: boolean;
  onProgress?(progress: Progress): void;
}

/** A change that there is to judge. */
export interface Subject {
  place: Place;
  repository: Repository;
  base: Base;
  differences: Difference[];
}

/**
 * Judges all that differs from the base: committed, staged, unstaged and untracked. Rejects with a `Problem` on bad
 * usage. Whatever else keeps it from judging is the `obstacle` of an `UNJUDGED` answer.
 */
export async function audit(options: AuditOptions = {}): Promise<AuditSummary> {
  const began = performance.now();
  const notices: Notice[] = [];
  let base: Base | undefined;
  let parts: AuditParts = {};
  const place = locate(options.cwd ?? process.cwd());
  try {
    const repository = new Repository(place.folder);
    base = repository.baseOf(options.since, (notice) => notices.push(notice));
    const differences = repository.differencesFrom(base);
    if (differences.length > 0) parts = await judge({ place, repository, base, differences }, options);
  } catch (error) {
    if (!(error instanceof Problem) || error.kind === 'usage') throw error;
    parts = { obstacle: { message: error.message, remedy: error.remedy } };
  }
  notices.push(...(parts.notices ?? []));
  const summary = concludeAudit({ ...parts, base, notices, milliseconds: performance.now() - began });
  return remember(place.folder, { command: 'audit', summary });
}

/** The parser and the engine are loaded only when there is work for them. */
async function judge(subject: Subject, options: AuditOptions): Promise<AuditParts> {
  const { place, base, differences } = subject;
  const { approveExceptions = false, runner, command, build } = options;
  // A change that commits a cache brings its own verdicts.
  const cache = options.cache !== false && !differences.some((file) => /[/\\]\.redcheck[/\\]/.test(file.place));
  const memory = (await import('../memory.ts')).openMemory(place, { cache });
  const question = [base.commit, differences, approveExceptions, runner, command, build];
  const { value, reused } = await memory.answer('audit', question, async () => {
    await (await import('../languages.ts')).loadLanguages(place);
    const parts = await (await import('./checks.ts')).checkChange(subject, { ...options, cache }, memory);
    if (parts.obstacle) memory.isRepeatable = false;
    return parts;
  });
  return { ...value, reused };
}
