import type { Judgement } from '../../checks/requirements/judgement.ts';
import { blockersOf, type Blocker } from '../../checks/requirements/release.ts';
import type { Notice } from '../../model/result.ts';
import { remember } from '../last.ts';
import { openProject } from '../open.ts';
import { openBooks } from './books.ts';
import { readReceipts } from './receipts.ts';
import { judgeRequirements, type JudgeOptions } from './verify.ts';

export interface Release {
  verdict: 'READY' | 'BLOCKED';
  reasons: Blocker[];
  /** From this run, not from the receipts. */
  requirements: Judgement[];
  notices: Notice[];
  milliseconds: number;
}

/** Runs every control again, and requires a current receipt that says the same. It writes no receipt. */
export async function releaseCheck(options: JudgeOptions = {}): Promise<Release> {
  const began = performance.now();
  const opened = await openProject(options);
  const books = await openBooks(opened);
  const recorded = readReceipts(books).map(({ judgement }) => judgement);
  const { results, notices } = await judgeRequirements(opened, books, books.ledger, options);
  const requirements = results.map(({ judgement }) => judgement);
  const reasons = blockersOf(requirements, recorded);
  const summary: Release = {
    verdict: reasons.length === 0 ? 'READY' : 'BLOCKED',
    reasons,
    requirements,
    notices,
    milliseconds: performance.now() - began,
  };
  return remember(opened.place.folder, { command: 'release-check', summary });
}
