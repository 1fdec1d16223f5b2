import path from 'node:path';
import { Problem } from '../../model/problem.ts';
import type { Place } from '../detect/place.ts';
import { quote } from '../detect/quote.ts';
import { readJson } from '../files.ts';
import type { Edit } from './edit.ts';
import { launchLine } from './launch.ts';

const SETTINGS = '.claude/settings.json';
/** Longer than the hook's own limit, since a hook that Claude Code ends lets the agent stop. */
const TIMEOUT_SECONDS = 600;
const CRASHED = JSON.stringify({
  systemMessage: 'redcheck could not start or crashed, so this work is NOT audited. Run redcheck audit to see why.',
});

interface Settings {
  hooks?: { Stop?: { hooks?: { command?: unknown }[] }[] };
}

const isObject = (value: unknown) => typeof value === 'object' && value !== null && !Array.isArray(value);

function hasUsualShape(settings: Settings): boolean {
  if (!isObject(settings) || !isObject(settings.hooks ?? {})) return false;
  const groups = settings.hooks?.Stop ?? [];
  return Array.isArray(groups) && groups.every((group) => isObject(group) && Array.isArray(group.hooks ?? []));
}

/** Adds the Stop hook, unless one for this project is there. The user may have given that one options. */
export function claudeHook(place: Place): Edit {
  const file = path.join(place.root, SETTINGS);
  const start = `cd "\${CLAUDE_PROJECT_DIR:-.}" && ${launchLine(place, 'hook stop')}`;
  // A failure to start exits 1 or 127, which Claude Code passes over, or 2, which would block for ever.
  const hook = { type: 'command', command: `${start} || echo ${quote(CRASHED)}`, timeout: TIMEOUT_SECONDS };
  return {
    file,
    rewrite(present = '') {
      const settings = (present.trim() ? readJson(file) : {}) as Settings;
      if (!hasUsualShape(settings)) {
        throw new Problem(
          'usage',
          `${SETTINGS} does not have the shape of Claude Code's settings.`,
          '"hooks" must be an object, and its "Stop" a list of objects.',
        );
      }
      const groups = settings.hooks?.Stop ?? [];
      if (groups.some(({ hooks }) => hooks?.some((known) => String(known?.command).includes(start)))) return present;
      const merged = { ...settings, hooks: { ...settings.hooks, Stop: [...groups, { hooks: [hook] }] } };
      return `${JSON.stringify(merged, null, /^[ \t]+(?=")/m.exec(present)?.[0] ?? 2)}\n`;
    },
  };
}
