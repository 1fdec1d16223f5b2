import fs from 'node:fs';
import path from 'node:path';
import { RUNTIME_IMPORT } from '../../host/go-runtime.ts';
import { runtimeFile } from '../../host/install.ts';
import type { Invocation, Lane } from '../../model/runner.ts';
import { RUNTIME_FLAGS, RUNTIME_FOLDER } from './build-flags.ts';
import type { Module } from './packages.ts';
import { runGo } from './tool.ts';

/** Gives a module its copy of the runtime. */
export function layRuntime(lane: Lane, module: string): void {
  fs.cpSync(runtimeFile('go'), path.join(lane.root, module, RUNTIME_FOLDER), { recursive: true, force: false });
}

/** Puts the runtime into Go's build cache, for which there is a core to spare while the sources are read. */
export async function precompileRuntime(lane: Lane, invocation: Invocation, flags: string[]): Promise<void> {
  if (!fs.existsSync(path.join(lane.root, invocation.folder, 'go.mod'))) return;
  layRuntime(lane, invocation.folder);
  await runGo(lane, invocation, ['build', ...flags, RUNTIME_FLAGS, `./${RUNTIME_FOLDER}`]);
}

/** Leads the imports of each module's files to its copy of the runtime. Returns the files that have one. */
export function linkRuntime(
  lane: Lane,
  modules: Module[],
  rewrite: (text: string, file: string) => string,
): Set<string> {
  const importing = new Set<string>();
  for (const { path: name, files } of modules) {
    const runtime = `"${name}/${RUNTIME_FOLDER}"`;
    for (const file of files) {
      const place = path.join(lane.root, file);
      const text = fs.readFileSync(place, 'utf8');
      const linked = rewrite(text, file).replaceAll(RUNTIME_IMPORT, runtime);
      if (linked.includes(runtime)) importing.add(file);
      if (linked === text) continue;
      // Not through a link, which could lead to the user's own file.
      fs.rmSync(place);
      fs.writeFileSync(place, linked);
    }
  }
  return importing;
}
