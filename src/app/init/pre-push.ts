import path from 'node:path';
import { ask } from '../../host/git.ts';
import { isInside } from '../../host/paths.ts';
import { Problem } from '../../model/problem.ts';
import type { Place } from '../detect/place.ts';
import { type Edit, markersOf, withSection } from './edit.ts';
import { launchLine } from './launch.ts';

const SHELL = /^#!.*\b(sh|bash|dash|ksh|zsh)\b/;

/** Adds a section at the top of the pre-push hook, where no `exit` or `exec` of the user's can skip it. */
export function prePushHook(place: Place): Edit {
  const launch = launchLine(place, 'hook pre-push');
  const byHand = `Have your pre-push hook run this, with git's input: ${launch}`;
  const file = path.join(hooksFolder(place, byHand), 'pre-push');
  const body = [
    'redcheck_refs=$(cat)',
    `printf '%s\\n' "$redcheck_refs" | (${launch}) || exit 1`,
    '# Gives the refs back to the rest of this hook.',
    '[ -z "$redcheck_refs" ] || exec <<REDCHECK_REFS',
    '$redcheck_refs',
    'REDCHECK_REFS',
  ];
  return {
    file,
    executable: true,
    rewrite(present) {
      const lines = (present || '#!/bin/sh\n').split('\n');
      const hasShebang = lines[0]!.startsWith('#!');
      if ((hasShebang && !SHELL.test(lines[0]!)) || present?.includes('\0')) {
        throw new Problem('usage', 'The pre-push hook is no shell script, so redcheck cannot add to it.', byHand);
      }
      // Husky 8's hooks start themselves again in the line that loads husky.sh.
      const afterPreamble = Math.max(Number(hasShebang), lines.findIndex((line) => /^\. .*husky\.sh/.test(line)) + 1);
      return withSection(
        'The pre-push hook',
        lines,
        markersOf(place, (text) => `# ${text}`),
        body,
        afterPreamble,
      ).join('\n');
    },
  };
}

function hooksFolder({ root }: Place, byHand: string): string {
  const answer = ask(root, 'rev-parse', '--git-path', 'hooks', '--git-common-dir');
  if (!answer) throw new Problem('usage', 'A pre-push hook needs a git repository.', 'Run `git init` first.');
  const [hooks, store] = answer.split('\n').map((way) => path.resolve(root, way)) as [string, string];
  if (!isInside(root, hooks) && !isInside(store, hooks)) {
    throw new Problem('usage', `core.hooksPath names ${hooks}, which other repositories may share.`, byHand);
  }
  // Husky writes its own folder anew on every install, and runs the hooks in the one above.
  return path.basename(hooks) === '_' ? path.dirname(hooks) : hooks;
}
