import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Patch } from '../../../model/mutant.ts';
import type { TypeRules } from '../../../model/runner.ts';
import { apiCompiler, readConfig, type TypeScript } from './api.ts';
import { rejections, type Candidate, type Compiler } from './batches.ts';
import { commandCompiler, showConfig } from './command.ts';

export interface TypeCheckRequest {
  candidates: Candidate[];
  /** How the test commands check types. */
  rules: TypeRules[];
  /** Also check each file as its tsconfig.json says, looking for that no higher than this folder. */
  configsUnder?: string;
}

interface TypeProject {
  files: string[];
  references: { path: string }[];
  compiler(): Compiler;
}

/** The first complaint about each candidate, from any project that holds its file. */
export function complaintsAbout({ candidates, rules, configsUnder }: TypeCheckRequest): (string | undefined)[] {
  const found = new Map<Patch, string>();
  function ask(files: string[], compiler: () => Compiler) {
    const held = new Set(files);
    const open = candidates.filter((candidate) => held.has(candidate.file) && !found.has(candidate));
    if (open.length > 0)
      for (const [candidate, complaint] of rejections(compiler(), open)) found.set(candidate, complaint);
  }

  // A file that the runner never compiles can still break one that it does.
  for (const each of rules) ask(each.files, () => apiCompiler(createRequire(each.compiler)(each.compiler), each));
  if (configsUnder !== undefined) {
    const configs = new Set(candidates.flatMap(({ file }) => nearestConfig(path.dirname(file), configsUnder) ?? []));
    if (configs.size === 0) {
      throw new Error('no tsconfig.json covers the sources.');
    }
    for (const config of configs) {
      const { files, references, compiler } = openProject(config);
      for (const { path: target } of references)
        configs.add(target.endsWith('.json') ? target : path.join(target, 'tsconfig.json'));
      ask(files, compiler);
    }
  }
  return candidates.map((candidate) => found.get(candidate));
}

function nearestConfig(folder: string, top: string): string | undefined {
  const config = path.join(folder, 'tsconfig.json');
  if (fs.existsSync(config)) return config;
  return folder.length > top.length ? nearestConfig(path.dirname(folder), top) : undefined;
}

function openProject(config: string): TypeProject {
  const require = createRequire(config);
  let manifest: string;
  try {
    manifest = require.resolve('typescript/package.json');
  } catch {
    throw new Error('TypeScript is not installed.');
  }
  const { version, bin } = require(manifest);
  if (Number.parseInt(version, 10) >= 7) {
    const command = path.join(path.dirname(manifest), bin.tsc);
    const { files, references } = showConfig(command, config);
    return { files, references, compiler: () => commandCompiler(command, config, files) };
  }
  const ts: TypeScript = require('typescript');
  const { options, files, references } = readConfig(ts, config);
  return { files, references, compiler: () => apiCompiler(ts, { options, files, reported: files, ignoredCodes: [] }) };
}
