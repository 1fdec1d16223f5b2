import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { relativePath, withoutFolder } from '../../host/paths.ts';
import type { Complaint } from '../../model/complaint.ts';
import type { Lane } from '../../model/runner.ts';
import { dotnet, type Printed, type Sdk } from './sdk.ts';

const PLACED_ERROR = /^\s*(.+?)\((\d+),(\d+)[\d,]*\): error (\w+: .*?)(?: \[[^[\]]*proj(?:::.*)?\])?\r?$/gm;
const MOST_LINES = 12;

export const compilerFolder = (sdk: Sdk) => path.join(sdk.folder, 'Roslyn/bincore');

/** Runs the C# compiler in the SDK's server. Each argument is as a response file has it, or a bare path. */
export async function csc(sdk: Sdk, lane: Lane, cwd: string, args: string[]): Promise<Printed> {
  const response = path.join(lane.cache, `${randomUUID()}.rsp`);
  const quoted = (arg: string) => (/[\s#]/.test(arg) && !arg.includes('"') ? `"${arg}"` : arg);
  const lines = [...args.filter((arg) => arg !== '/noconfig'), '/nologo', '/fullpaths', '/utf8output'];
  fs.writeFileSync(response, lines.map(quoted).join('\n'));
  const program = path.join(compilerFolder(sdk), 'csc.dll');
  return dotnet(lane, sdk.env, cwd, ['exec', program, `/shared:${sdk.server}`, '/noconfig', `@${response}`]);
}

/** The errors of the compiler or of MSBuild that have a place in the source. */
export function complaintsIn({ text }: Printed, lane: Lane): Complaint[] {
  return Array.from(text.matchAll(PLACED_ERROR), ([, file, line, column, message]) => ({
    file: relativePath(lane.root, file!),
    line: Number(line),
    column: Number(column),
    message: message!,
  }));
}

/** Why a build failed, with paths as the user knows them. */
export function summaryOf({ text }: Printed, lane: Lane): string {
  const lines = withoutFolder(text, lane.root).split(/\r?\n/);
  const errors = lines.filter((line) => /\berror\b/.test(line)).map((line) => line.replace(/ \[[^[\]]*\]$/, '').trim());
  return [...new Set(errors.length > 0 ? errors : lines)].slice(0, MOST_LINES).join('\n');
}
