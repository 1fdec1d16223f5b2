import path from 'node:path';
import { readSettingsText } from '../files.ts';
import { isTestFile, outDirsOf } from '../sources/conventions.ts';
import { listFiles } from '../sources/listing.ts';
import { manifestOf } from './manifest.ts';
import type { Step } from './steps.ts';

const CODE = /\.([cm]?[jt]sx?|vue|svelte)$/;
const RUNNER_CONFIG = /(^|\/)(\.mocharc|(vitest|jest|ava)\.)[^/]*$/;
const NEVER_LOADED_BY_TESTS = /(^|\/)(examples?|docs|bench(marks?)?|scripts)\/|\.config\.\w+$|\.d\.ts$/;

/**
 * Whether the tests could load what the script's build step writes. A build that is left out wrongly hides
 * the mutants from the tests, while one kept wrongly only costs time, so doubt says yes.
 */
export function testsNeedBuild(steps: Step[], folder: string, root: string): boolean {
  const runs = steps.filter(({ kind }) => kind === 'native' || kind === 'foreign' || kind === 'unknown');
  const buildsElsewhere = steps.some(({ kind, command }) => kind === 'build' && command.folder !== folder);
  if (buildsElsewhere || runs.some(({ kind }) => kind !== 'native')) return true;

  const manifest = manifestOf(folder);
  const outputs = [
    ...outDirsOf(folder),
    ...entryFolders([manifest.main, manifest.module, manifest.exports, manifest.bin]),
  ];
  if (outputs.length === 0 || manifest.workspaces) return true;

  const files = listFiles(folder, root).filter((file) => !outputs.some((output) => file.startsWith(`${output}/`)));
  const script = runs.flatMap(({ command }) => command.words.map(({ value }) => `"${value}"`));
  const read = (file: string) => readSettingsText(path.join(folder, file)) ?? '';
  const settings = [
    ...script,
    JSON.stringify([manifest.jest, manifest.mocha]),
    ...files.filter((file) => RUNNER_CONFIG.test(file)).map(read),
  ].join('\n');

  const compilesItself = /"(vitest|jest)"|\btsx?\b|strip-types/.test(settings);
  if (!compilesItself && files.some((file) => isTestFile(file) && /\.[cm]?tsx?$/.test(file))) return true;

  const namesOutput = `['"\`/](${outputs.map(RegExp.escape).join('|')})['"\`/]`;
  const importsPackage = String.raw`(from|import|require)\s*\(?\s*['"]((\.\./?)+['"]|#|${RegExp.escape(manifest.name ?? '\0')}['"/])`;
  const usesOutput = new RegExp(`${namesOutput}|${importsPackage}`);
  const loadable = files.filter((file) => CODE.test(file) && !NEVER_LOADED_BY_TESTS.test(file));
  return usesOutput.test(settings) || loadable.some((file) => usesOutput.test(read(file)));
}

/** The top folders that a package's entry points lie in, other than those of its sources. */
function entryFolders(entry: unknown): string[] {
  if (typeof entry === 'object' && entry !== null) return Object.values(entry).flatMap(entryFolders);
  const top = typeof entry === 'string' ? /^(?:\.\/)?([^./][^/]*)\//.exec(entry)?.[1] : undefined;
  return top && top !== 'src' && top !== 'bin' ? [top] : [];
}
