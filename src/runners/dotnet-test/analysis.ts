import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { startProcess } from '../../host/process.ts';
import type { Patch } from '../../model/mutant.ts';
import type { Analysis, Lane } from '../../model/runner.ts';
import { type Build, buildFor, restore } from './build.ts';
import { compilerFolder } from './compiler.ts';
import { heedsAnalyzers, type Project } from './projects.ts';
import { analysisAssembly } from './runtime.ts';
import type { Sdk } from './sdk.ts';

/** Analysers may print too. */
const ANSWER = /^\[\d+,(?:null|".*")\]$/;

/** Instrumented code is compiled without analysers. Where one could fail the build, they are asked about the patches. */
export function analysisOf(build: Build): Analysis {
  const strict = build.projects.map(heedsAnalyzers);
  return {
    files: new Set(build.projects.flatMap(({ sources }, index) => (strict[index] ? sources : []))),
    async run(lane, patches, threads, tell) {
      const { sdk } = await buildFor(build.order, lane);
      const projects = restore(build, lane).filter((_, index) => strict[index]);
      const holders = projects.map(({ sources }) => new Set(sources));
      const open = new Set(patches);
      for (const [index, project] of projects.entries()) {
        const own = [...open].filter(({ file }) => holders[index]!.has(file));
        if (own.length === 0) continue;
        for await (const [patch, complaint] of analyse(sdk, lane, project, own, threads)) {
          // A file may be linked into several projects, each with rules of its own.
          if (!complaint && holders.slice(index + 1).some((files) => files.has(patch.file))) continue;
          open.delete(patch);
          tell(patch, complaint);
        }
      }
    },
  };
}

/** One process of runtimes/dotnet/analysis. */
async function* analyse(sdk: Sdk, lane: Lane, { file, args }: Project, patches: Patch[], threads: number) {
  const folder = path.dirname(file);
  const request = path.join(lane.folder, 'dotnet-analysis.json');
  const placed = patches.map((patch) => ({ ...patch, file: path.join(lane.root, patch.file) }));
  fs.writeFileSync(request, JSON.stringify({ folder, args, patches: placed, threads }));
  const compiler = compilerFolder(sdk);
  const runtime = ['--runtimeconfig', path.join(compiler, 'csc.runtimeconfig.json')];
  const command = ['exec', ...runtime, await analysisAssembly(sdk, lane), compiler, request];
  // Unlike a build, it does the same work over and over, which is worth optimising at once.
  const env = { ...sdk.env, DOTNET_TC_CallCountingDelayMs: undefined };
  const { child, ended, output } = startProcess(lane, 'dotnet', command, { cwd: folder, env });
  for await (const line of createInterface({ input: child.stdout! })) {
    if (!ANSWER.test(line)) continue;
    const [index, complaint] = JSON.parse(line) as [number, string | null];
    yield [patches[index]!, complaint ?? undefined] as const;
  }
  if ((await ended) !== 0) throw new Error(/^Unhandled exception\. (.*)/m.exec(output())?.[1] ?? 'Their process died.');
}
