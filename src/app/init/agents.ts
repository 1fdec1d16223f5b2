import path from 'node:path';
import type { Place } from '../detect/place.ts';
import { type Edit, markersOf, withSection } from './edit.ts';
import { packageManagerOf } from './package-manager.ts';

export function agentsSection(place: Place): Edit {
  const { redcheck } = packageManagerOf(place);
  const body = [
    '',
    '## Tests must be able to fail',
    '',
    `Before you say that a change is done, run \`${redcheck} audit\`. It breaks the changed lines on purpose, in a scratch copy, and must end in PASS.`,
    '',
    '- Take expected values from the requirement, never from what the code returns. If the requirement is silent, ask.',
    `- For a surviving mutant, add the input or the assertion that it names. \`${redcheck} explain ID\` shows it in full.`,
    '- For a red test, one of these is wrong, the test or the code. Say which, and why, before you change either.',
    "- Ignore comments, accepted survivors and looser settings are a reviewer's decision. Say why one is needed, and never pass `--approve-exceptions` yourself.",
    '',
  ];
  return {
    file: path.join(place.folder, 'AGENTS.md'),
    rewrite(present = '') {
      const lines = present.trim() ? present.replace(/\n$/, '').split('\n') : ['# Notes for coding agents'];
      const markers = markersOf({ ...place, root: place.folder }, (text) => `<!-- ${text} -->`);
      return `${withSection('AGENTS.md', lines, markers, body, lines.length).join('\n')}\n`;
    },
  };
}
