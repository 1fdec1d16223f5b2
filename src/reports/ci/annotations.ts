import path from 'node:path';
import { count } from '../figures.ts';
import { clip, harmless } from '../text.ts';
import { type Bulletin, type Entry, titleOf } from './bulletin.ts';

/** GitHub shows so many annotations of each level for a step, and drops the rest without a word. */
const MOST_OF_A_LEVEL = 10;
/** GitHub cuts a message at 4,096 characters. */
const LONGEST_MESSAGE = 4000;
const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' };

const asData = (text: string) => text.replace(/[%\r\n]/g, encodeURIComponent);
const asProperty = (text: string) => text.replace(/[%:,\p{Cc}]/gu, encodeURIComponent);

function commandLine(level: Entry['level'], properties: Record<string, string>, message: string): string {
  const list = Object.entries(properties).map(([name, value]) => `${name}=${asProperty(value)}`);
  return `::${COMMANDS[level]} ${list.join(',')}::${asData(clip(message, LONGEST_MESSAGE))}\n`;
}

/** GitHub's workflow commands. `folder` is the way from the top of the repository to the project. */
export function annotations({ command, verdict, headline, entries }: Bulletin, folder: string): string {
  // One notice is kept back, to say what was left out.
  const room = { error: MOST_OF_A_LEVEL, warning: MOST_OF_A_LEVEL, note: MOST_OF_A_LEVEL - 1 };
  const shown = entries.filter(({ level }) => room[level]-- > 0);
  const hidden = entries.length - shown.length;
  const title = `redcheck ${command}`;
  const isExplained = verdict === 'PASS' || shown.some(({ level }) => level === 'error');
  return [
    ...(isExplained ? [] : [commandLine('error', { title }, `${verdict}: ${harmless(headline)}`)]),
    ...shown.map((entry) =>
      commandLine(
        entry.level,
        { file: path.posix.join(folder, entry.file), line: String(entry.line ?? 1), title: titleOf(entry) },
        [entry.message, ...entry.details].join('\n'),
      ),
    ),
    ...(hidden > 0
      ? [commandLine('note', { title }, `No room for ${count(hidden, 'more finding')}: see the summary.`)]
      : []),
  ].join('');
}
