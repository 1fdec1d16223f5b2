import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { ancestry, isInside, relativePath } from '../../host/paths.ts';
import { Problem } from '../../model/problem.ts';
import { isFile, readSettingsText } from '../files.ts';
import { manifestOf } from './manifest.ts';
import { holds, toolchainAt, TOOLCHAINS } from './toolchains.ts';
import type { Place } from './place.ts';

const PNPM_WORKSPACE = 'pnpm-workspace.yaml';

export function locate(start: string): Place {
  if (!fs.existsSync(start)) throw new Problem('usage', `There is no folder ${start}.`, 'Start in your project.');
  const cwd = fs.realpathSync.native(start);
  const candidates = copyableAncestry(cwd);
  if (candidates.length === 0) {
    throw new Problem('usage', `${cwd} is too large a place to be a project.`, "Start in your project's own folder.");
  }
  const repository = candidates.find((above) => fs.existsSync(path.join(above, '.git')));
  const inRepository = candidates.filter((above) => !repository || isInside(repository, above));
  const nearest = inRepository.find((above) => isPackage(above) || toolchainAt(above)) ?? cwd;
  const fromNearest = inRepository.filter((above) => isInside(above, nearest));
  const toolchain = isPackage(nearest) ? undefined : toolchainAt(nearest);
  const folder = toolchain?.projectOf?.(fromNearest, repository) ?? nearest;
  const workspace = candidates.find((above) => isInside(above, folder) && isWorkspace(above));
  const needed = fromNearest.findLast((above) => TOOLCHAINS.some(({ top }) => top && holds(above, top)));
  const root = candidates.findLast((above) => [repository, workspace, needed, folder].includes(above)) ?? folder;
  return { cwd, folder, workspace, root };
}

/** The root gets copied, so it is never the home folder, the shared temporary folder or anything above them. */
function copyableAncestry(folder: string): string[] {
  const shared = [os.homedir(), os.tmpdir()].filter(fs.existsSync).map((place) => fs.realpathSync.native(place));
  return ancestry(folder)
    .slice(0, -1)
    .filter((above) => !shared.some((place) => isInside(above, place)));
}

/** A package.json that only sets the module type of a subfolder makes no package. */
export function isPackage(folder: string): boolean {
  return Object.keys(manifestOf(folder)).some((key) => key !== 'type' && key !== 'sideEffects');
}

function isWorkspace(folder: string): boolean {
  return isFile(path.join(folder, PNPM_WORKSPACE)) || manifestOf(folder).workspaces !== undefined;
}

/** The folders of a workspace's packages, without its top. */
export async function membersOf(workspace: string): Promise<string[]> {
  const { globSync } = await import('tinyglobby');
  const patterns = (await memberPatterns(workspace)).map((pattern) => path.posix.join(pattern, 'package.json'));
  return globSync(patterns, { cwd: workspace, ignore: ['**/node_modules/**'], expandDirectories: false })
    .sort()
    .map((manifest) => path.dirname(path.join(workspace, manifest)))
    .filter((member) => member !== workspace);
}

async function memberPatterns(workspace: string): Promise<string[]> {
  const file = path.join(workspace, PNPM_WORKSPACE);
  const text = readSettingsText(file);
  if (text === undefined) {
    const { workspaces } = manifestOf(workspace);
    return Array.isArray(workspaces) ? workspaces : (workspaces?.packages ?? []);
  }
  const { parse } = await import('yaml');
  try {
    return (parse(text) as { packages?: string[] } | null)?.packages ?? [];
  } catch (error) {
    const [cause] = (error as Error).message.split('\n');
    throw new Problem('usage', `${relativePath('.', file)} is not valid YAML: ${cause}`, 'Correct it and run again.');
  }
}
