import fs from 'node:fs';
import path from 'node:path';
import { distFile } from '../../../host/install.ts';
import { withoutFolder } from '../../../host/paths.ts';
import type { Patch } from '../../../model/mutant.ts';
import { Problem } from '../../../model/problem.ts';
import type { Lane, TypeRules } from '../../../model/runner.ts';
import { forkNode } from '../../../host/node-process.ts';
import type { Candidate } from './batches.ts';
import type { TypeCheckRequest } from './projects.ts';
import { scopesOf } from './scopes.ts';

export interface TypeCheckOptions {
  /** How the test commands check types. */
  rules: TypeRules[];
  /** The user asked that each file also be checked as its tsconfig.json says. */
  requested: boolean;
}

/**
 * Gives the complaint of the project's own TypeScript about each patch that it rejects. Errors that the sources have
 * without the patch don't count. The lane holds the sources as they were written, and the patches' files are
 * relative to its root.
 */
export async function typeCheck(
  lane: Lane,
  patches: Patch[],
  options: TypeCheckOptions,
): Promise<(string | undefined)[]> {
  const { rules, requested } = options;
  const checked = patches.filter(({ file }) => /\.[cm]?[jt]sx?$/i.test(file));
  if (checked.length === 0 || (rules.length === 0 && !requested)) return patches.map(() => undefined);

  const scopes = new Map<string, ReturnType<typeof scopesOf>>();
  const candidates = checked.map(({ file: relative, start, end, replacement }): Candidate => {
    const file = path.join(lane.root, relative);
    const scopeAt = scopes.getOrInsertComputed(file, () => scopesOf({ file, text: fs.readFileSync(file, 'utf8') }));
    return { file, start, end, replacement, ...scopeAt({ start, end }) };
  });

  const host = forkNode({ lane, entry: distFile('languages/javascript/typecheck/host.js'), cwd: lane.root });
  try {
    const request: TypeCheckRequest = { candidates, rules, configsUnder: requested ? lane.root : undefined };
    const complaints = await host.ask<(string | null)[]>('complaintsAbout', request);
    const byPatch = new Map(checked.map((patch, index) => [patch, complaints[index] ?? undefined]));
    return patches.map((patch) => byPatch.get(patch));
  } catch (error) {
    const cause = `Types cannot be checked: ${withoutFolder((error as Error).message, lane.root)}`;
    const remedy = `Make sure that \`tsc --noEmit\` can run${requested ? ', or leave out --typecheck' : ''}.`;
    throw new Problem(requested ? 'usage' : 'unjudged', cause, remedy);
  } finally {
    await host.stop();
  }
}
