import fs from 'node:fs';
import path from 'node:path';
import { digestOfPath } from '../../host/digest.ts';
import type { Lane } from '../../model/runner.ts';
import { type Build, msbuild } from './build.ts';
import { csc } from './compiler.ts';
import { heedsAnalyzers, type Project, uses } from './projects.ts';
import type { Printed } from './sdk.ts';

/** Runs the compiler's command line again, which takes a fraction of MSBuild's time. */
function compile({ sdk }: Build, lane: Lane, project: Project, withAnalyzers: boolean): Promise<Printed> {
  const args = project.args.filter((arg) => !(withAnalyzers && arg.startsWith('/skipanalyzers')));
  return csc(sdk, lane, path.dirname(project.file), args);
}

function distribute({ products }: Project): void {
  for (const [product, ...copies] of products) for (const copy of copies) fs.copyFileSync(product!, copy);
}

/**
 * Builds projects whose sources are instrumented, and gives what was printed for those that fail. Instrumenting changes
 * no signature, so they are compiled side by side, and those that refer to them are not compiled at all.
 */
export async function rebuildInstrumented(
  build: Build,
  lane: Lane,
  changed: Project[],
): Promise<Map<Project, Printed>> {
  if (changed.some(({ isRewritten }) => isRewritten)) {
    const printed = await msbuild(build, lane);
    return new Map(
      printed.ok ? [] : changed.map((project, index) => [project, index ? { ok: false, text: '' } : printed]),
    );
  }
  const results = await Promise.all(changed.map((project) => compile(build, lane, project, false)));
  const failed = new Map(
    changed.flatMap((project, index) => (results[index]!.ok ? [] : [[project, results[index]!] as const])),
  );
  for (const project of changed) if (!failed.has(project)) distribute(project);
  return failed;
}

/** Builds a change to one file as the project's own build would, and gives what was printed if that fails. */
export async function rebuildPatched(
  build: Build,
  lane: Lane,
  projects: Project[],
  file: string,
): Promise<Printed | undefined> {
  const holders = projects.filter(({ sources }) => sources.includes(file));
  if (holders.length === 0 || projects.some(({ isRewritten }) => isRewritten)) {
    const printed = await msbuild(build, lane, { RedcheckAsWritten: 'true' });
    return printed.ok ? undefined : printed;
  }

  let failure: Printed | undefined;
  const visits = new Map<Project, Promise<boolean>>();
  const visit = (project: Project) => visits.getOrInsertComputed(project, update);
  /** Whether those that are compiled against it could now come out otherwise. */
  async function update(project: Project): Promise<boolean> {
    const used = projects.filter((other) => uses(project, other, 'reference') || uses(project, other, 'analyzer'));
    const isStale = (await Promise.all(used.map(visit))).includes(true) || holders.includes(project);
    if (!isStale || failure) return false;
    const surface = project.products.find(([product]) => /[/\\]refint[/\\]/.test(product!))?.[0];
    const before = surface && digestOfPath(surface);
    const printed = await compile(build, lane, project, heedsAnalyzers(project));
    if (printed.ok) distribute(project);
    else failure ??= printed;
    return !surface || digestOfPath(surface) !== before || projects.some((other) => uses(other, project, 'analyzer'));
  }
  await Promise.all(projects.map(visit));
  return failure;
}
