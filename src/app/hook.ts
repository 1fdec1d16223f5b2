import fs from 'node:fs';
import path from 'node:path';
import { digestOf } from '../host/digest.ts';
import { ask } from '../host/git.ts';
import { Problem } from '../model/problem.ts';
import { type AuditSummary, concludeAudit } from '../reports/audit-summary.ts';
import type { StopAnswer } from '../reports/hook.ts';
import { audit, type AuditOptions } from './audit/audit.ts';
import { locate } from './detect/workspace.ts';
import { readSettingsText } from './files.ts';
import { writeOutput } from './output.ts';

export interface HookOptions extends Pick<AuditOptions, 'since' | 'signal' | 'onProgress'> {
  /** What the hook was given on its standard input. */
  input: string;
}

/** The fields of Claude Code's input that matter here. */
interface StopInput {
  session_id?: unknown;
  cwd?: unknown;
  /** True if a Stop hook has already sent this turn back. */
  stop_hook_active?: unknown;
}

/** Node fires a longer timer at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

/** Answers Claude Code's Stop event. Whatever goes wrong is part of the answer. */
export async function stopHook({ input, seconds, ...options }: HookOptions & { seconds: number }): Promise<StopAnswer> {
  const event = parsed(input);
  const folder = folderOf(event);
  const summary = await auditWithin(seconds, { ...options, cwd: folder });
  const file = `.redcheck/hook/${digestOf(String(event.session_id)).slice(0, 16)}`;
  const recorded = Number.parseInt(readSettingsText(path.join(folder, file)) ?? '');
  // In a turn that was sent back, a count that is gone must not start again from nothing.
  const unrecorded = event.stop_hook_active === true ? Infinity : 0;
  const blocks = event.stop_hook_active === false ? 0 : recorded >= 0 ? recorded : unrecorded;
  const answer = summary.verdict === 'PASS' ? {} : (await import('../reports/hook.ts')).stopAnswer(summary, blocks);
  const next = answer.decision ? blocks + 1 : event.stop_hook_active === true ? blocks : 0;
  try {
    if (next !== recorded) writeOutput(folder, file, String(next));
    return answer;
  } catch {
    // With no count, only the first stop of a turn is known to be no loop.
    if (!answer.decision || event.stop_hook_active === false) return answer;
    return (await import('../reports/hook.ts')).stopAnswer(summary, Infinity);
  }
}

function parsed(input: string): StopInput {
  try {
    return Object(JSON.parse(input.replace(/^\uFEFF/, '')));
  } catch {
    return {};
  }
}

/** The hook starts in the project. An agent that has moved to a worktree of its repository is audited there. */
function folderOf({ cwd }: StopInput): string {
  const here = process.cwd();
  if (typeof cwd !== 'string' || cwd === here || !fs.existsSync(cwd)) return here;
  const [own, agents] = [here, cwd].map((folder) =>
    ask(folder, 'rev-parse', '--path-format=absolute', '--git-common-dir', '--show-toplevel', '--show-prefix')?.split(
      '\n',
    ),
  );
  return own && agents && own[0] === agents[0] ? path.join(agents[1]!, own[2] ?? '') : here;
}

/** Claude Code lets the agent stop when it has to end a hook, so the hook ends itself first. */
async function auditWithin(seconds: number, options: AuditOptions): Promise<AuditSummary> {
  const deadline = AbortSignal.timeout(Math.min(seconds * 1000, LONGEST_TIMER));
  try {
    return await audit({
      ...options,
      signal: AbortSignal.any([deadline, ...(options.signal ? [options.signal] : [])]),
    });
  } catch (error) {
    options.signal?.throwIfAborted();
    if (deadline.aborted) {
      const remedy = 'Run `redcheck audit` yourself, or raise the limits of the hook.';
      return concludeAudit({ obstacle: { message: `The audit took more than ${seconds} s.`, remedy } });
    }
    const { message, remedy } = Problem.from(error);
    return concludeAudit({ obstacle: { message, remedy } });
  }
}

export interface PushCheck {
  /** Absent if the commit that is checked out is not pushed. */
  audit?: AuditSummary;
  /** The pushed branches that are not checked out, and so cannot be audited. */
  passedOver: string[];
  allowed: boolean;
}

/** Answers git's pre-push hook. Exceptions stop no push, since a reviewer must be able to see them. */
export async function prePushHook({ input, ...options }: HookOptions): Promise<PushCheck> {
  const head = ask(locate(process.cwd()).folder, 'rev-parse', 'HEAD');
  const pushed = [...input.matchAll(/ (?!0+ )(\w+) refs\/heads\/(\S+) \w+\r?$/gm)];
  const passedOver = pushed.filter(([, commit]) => commit !== head).map(([, , branch]) => branch!);
  if (passedOver.length === pushed.length) return { passedOver, allowed: true };
  const summary = await audit(options);
  return { audit: summary, passedOver, allowed: summary.verdict === 'PASS' || summary.onlyExceptions };
}
