import fs from 'node:fs';
import path from 'node:path';
import { printedBy } from '../host/printed.ts';
import { startProcess } from '../host/process.ts';
import { Temporary } from '../host/temporary.ts';
import { Problem } from '../model/problem.ts';
import type { Channel } from './advisor.ts';
import { textOf } from './question.ts';

/** These would tell the program where the project is. */
const WITHHELD = /^(OLDPWD|INIT_CWD|PROJECT_CWD|npm_.*|GIT_(DIR|WORK_TREE|INDEX_FILE))$/;

/** Pipes each prompt to a shell command in a new, empty folder, and takes what it prints for the reply. */
export function commandChannel(line: string, env: NodeJS.ProcessEnv, seconds: number): Channel {
  const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => !WITHHELD.test(name)));
  return {
    // The line itself may hold a key.
    name: 'command',
    identity: line,
    async send(prompt, spend, signal) {
      spend();
      await using holder = new Temporary();
      const folder = path.join(holder.folder, 'empty');
      fs.mkdirSync(folder);
      const started = startProcess({ folder }, line, [], {
        cwd: folder,
        env: { ...inherited, PWD: folder },
        shell: true,
        stdio: 'pipe',
      });
      // A program that exits without reading says why by its exit code.
      started.child.stdin!.on('error', () => {}).end(textOf(prompt));
      const printed = await printedBy(started, seconds, signal);
      if ('text' in printed) return printed;
      throw new Problem(
        'unjudged',
        `The model command ${printed.failure}`,
        'It must read the prompt from its input and print the reply. It starts in an empty folder, so paths in it must be absolute. --model-timeout gives it more time.',
      );
    },
  };
}
