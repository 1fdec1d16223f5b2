import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { installSubject, readJson } from './install.js';
import { subjects } from './subjects.js';

const DEFAULT_SOURCES = ['{src,lib}/**/*.{js,jsx,cjs,mjs,ts,tsx,cts,mts}'];
const NOT_SOURCES = ['**/{node_modules,test,tests,__tests__}/**', '**/*.{test,spec,test-d,d}.*'];
const RUNNER_SIGNS = { vitest: /\bvitest\b/, jest: /\bjest\b/, mocha: /\bmocha\b/, 'node:test': /\s--test\b/ };

function runnerOf(folder) {
  const script = readJson(join(folder, 'package.json')).scripts?.test ?? '';
  const runner = Object.keys(RUNNER_SIGNS).find((name) => RUNNER_SIGNS[name].test(script));
  if (!runner) throw new Error(`The test script in ${folder} names no known runner. Name one with --runner.`);
  return runner;
}

/** Globs are expanded here, so that every tool is given the very same files. */
function filesOf(folder, patterns) {
  return patterns.flatMap((pattern) => {
    const [, glob, lines = ''] = pattern.match(/^(.*?)(:\d+-\d+)?$/s);
    const files = globSync(glob, { cwd: folder, ignore: NOT_SOURCES });
    if (files.length === 0) throw new Error(`No source in ${folder} matches ${glob}. Name the sources with --mutate.`);
    return files.sort().map((file) => file + lines);
  });
}

/** Turns the name of a built-in subject, or the path of a project with its dependencies installed, into a project. */
export function openProject(target, { cache, mutate, runner }) {
  const subject = Object.hasOwn(subjects, target) ? subjects[target] : undefined;
  // npm starts a script at the package's root, and a path is meant from where the user stands.
  const folder = subject ? installSubject(cache, subject) : resolve(process.env.INIT_CWD ?? '.', target);
  // gremlins mutates a whole module, and Stryker.NET a whole solution.
  if (existsSync(join(folder, 'go.mod'))) return { name: basename(folder), folder, runner: 'go test', mutate: ['.'] };
  if (globSync('*.{sln,slnx}', { cwd: folder }).length > 0)
    return { name: basename(folder), folder, runner: 'dotnet test', mutate: ['.'] };
  if (!existsSync(join(folder, 'package.json'))) {
    const names = Object.keys(subjects).join(', ');
    throw new Error(
      `${target} is neither a folder with a package.json, go.mod or solution nor a built-in subject (${names}).`,
    );
  }
  return {
    name: subject ? target : basename(folder),
    folder,
    runner: runner ?? runnerOf(folder),
    mutate: filesOf(folder, mutate ?? subject?.mutate ?? DEFAULT_SOURCES),
    tools: subject?.tools,
  };
}
