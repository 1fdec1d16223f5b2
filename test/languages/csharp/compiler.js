import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const run = (args, options) => spawnSync('dotnet', args, { encoding: 'utf8', maxBuffer: 2 ** 28, ...options });
const [, version, sdks] = /(\S+) \[(.*)\]\s*$/.exec(run(['--list-sdks']).stdout ?? '') ?? [];

export const hasDotnet = version !== undefined;

function references() {
  const packs = path.join(sdks, '../packs/Microsoft.NETCore.App.Ref');
  const pack = fs.readdirSync(packs).find((name) => name.split('.')[0] === version.split('.')[0]);
  const [folder] = fs.readdirSync(path.join(packs, pack, 'ref')).map((name) => path.join(packs, pack, 'ref', name));
  return fs
    .readdirSync(folder)
    .filter((name) => name.endsWith('.dll'))
    .map((name) => `-r:"${path.join(folder, name)}"`);
}

/** Runs the compiler alone, which is several times quicker than a build. Gives its errors as complaints. */
export function compile(folder, files, flags = []) {
  const compiler = path.join(sdks, version, 'Roslyn/bincore');
  for (const [file, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, file), text);
  fs.writeFileSync(
    path.join(folder, 'csc.rsp'),
    ['-nologo', '-out:All.dll', ...flags, ...references(), ...Object.keys(files)].join('\n'),
  );
  fs.copyFileSync(path.join(compiler, 'csc.runtimeconfig.json'), path.join(folder, 'All.runtimeconfig.json'));
  const { stdout } = run([path.join(compiler, 'csc.dll'), '@csc.rsp'], { cwd: folder });
  return Array.from(stdout.matchAll(/^(?:(.*)\((\d+),(\d+)\): )?error (.*)/gm), ([, file, line, column, message]) => ({
    file,
    line: Number(line),
    column: Number(column),
    message,
  }));
}

/** The compiled program's answer to each line. */
export function ask(folder, lines) {
  return run(['All.dll'], { cwd: folder, input: `${lines.join('\n')}\n`, timeout: 120_000 })
    .stdout.trimEnd()
    .split(/\r?\n/);
}
