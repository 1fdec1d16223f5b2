// On Windows, package managers give scripts to cmd.exe, and so does redcheck.
import path from 'node:path';
import type { ShellCommand } from './shell.ts';

/** The script as `sh` would have to be told it, as far as test scripts go: `set`, `%NAME%` and backslashes. */
export function fromCmd(script: string): string {
  return script
    .replace(/"[^"]*"|'[^']*'|\\(?!")/g, (part) => (part === '\\' ? '/' : part))
    .replace(/%([A-Za-z_]\w*)%/g, '$${$1}')
    .replace(/(?<=^|[&(])\s*set\s+"?(\w+)=([^&"]*?)"?\s*(?=&|$)/gi, ' export $1="$2" ');
}

/** cmd.exe has no subshell, and takes a slash in a program's path for the start of an option. */
export function cmdLine({ words, env, folder: own }: ShellCommand, folder: string): string {
  const variables = Object.entries(env).map(([name, value]) => `set "${name}=${value}"`);
  const texts = words.map(({ text }, index) => (index === 0 ? text.replaceAll('/', '\\') : text));
  const steps = [...variables, texts.join(' ').replace(/\$\{(\w+)\}/g, '%$1%')];
  return (own === folder ? steps : [`pushd "${path.win32.relative(folder, own)}"`, ...steps, 'popd']).join(' && ');
}
