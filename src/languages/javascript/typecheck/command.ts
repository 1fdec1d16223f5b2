import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { Checked, Compiler, Complaint } from './batches.ts';

const DIAGNOSTIC = /^(.+?)\((\d+),(\d+)\): error TS(\d+): (.*)$/gm;

function tsc(command: string, config: string, args: string[]): string {
  const options = { cwd: path.dirname(config), encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  const { stdout, stderr, status, error } = spawnSync(process.execPath, [command, '-p', config, ...args], options);
  if (error) throw error;
  if (status !== 0 && !stdout.match(DIAGNOSTIC)) throw new Error((stdout + stderr).trim());
  return stdout;
}

export function showConfig(command: string, config: string) {
  const { files = [], references = [] } = JSON.parse(tsc(command, config, ['--showConfig']));
  const absolute = (name: string) => path.resolve(path.dirname(config), name);
  return {
    files: (files as string[]).map(absolute),
    references: (references as { path: string }[]).map((reference) => ({ path: absolute(reference.path) })),
  };
}

/** The file may be read-only, or a link to the user's own. */
function replace(file: string, text: string): void {
  fs.rmSync(file, { force: true });
  fs.writeFileSync(file, text);
}

/** Checks by writing the patches into the scratch copy and running `tsc`, as TypeScript 7 needs. */
export function commandCompiler(command: string, config: string, files: string[]): Compiler {
  const read = (file: string) => fs.readFileSync(file, 'utf8');

  function check(texts: Map<string, string>): Checked {
    const originals = [...texts.keys()].map((file) => [file, read(file)] as const);
    try {
      for (const [file, text] of texts) replace(file, text);
      const output = tsc(command, config, ['--noEmit', '--pretty', 'false']);
      const complaints = [...output.matchAll(DIAGNOSTIC)].map(([, name, line, column, code, message]): Complaint => {
        const file = path.resolve(path.dirname(config), name!);
        // Errors in the options stop the compiler before it looks at any source.
        if (file.endsWith('.json')) throw new Error(`${name}: TS${code}: ${message}`);
        const before = read(file).split('\n', Number(line) - 1);
        const offset = before.reduce((sum, text) => sum + text.length + 1, Number(column) - 1);
        return { file, offset, code: Number(code), message: message! };
      });
      return { complaints: (file) => complaints.filter((complaint) => complaint.file === file) };
    } finally {
      for (const [file, text] of originals) replace(file, text);
    }
  }

  return { reported: files, read, check };
}
