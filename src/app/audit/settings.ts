import { isDeepStrictEqual } from 'node:util';
import { ACCEPTED_FILE, type Accepted, parseAccepted } from '../../checks/audit/accepted.ts';
import { type Exception, lineWith } from '../../checks/audit/exceptions.ts';
import { asksLess, tiersOf } from '../../checks/gate/tiers.ts';
import { distinct, fewOf } from '../../model/lists.ts';
import type { Target } from '../../engine/job.ts';
import { Problem } from '../../model/problem.ts';
import { readAccepted } from '../accepted-list.ts';
import { familiesOf } from '../job.ts';
import type { Change } from './change.ts';
import { isConfigFile, loadConfig, type Loaded } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import type { Place } from '../detect/place.ts';
import { chooseTargets } from '../sources/targets.ts';

/** Settings that have no bearing on a verdict. */
const NEUTRAL = ['$schema', 'concurrency'];

/** The rules by which a change is judged, and how the change would relax them. */
export interface Settings {
  loaded: Loaded;
  /** The product's files under those rules, given the files that the runners call tests. */
  sourcesIn(place: Place): (testFiles: ReadonlySet<string>) => Target[];
  loosened: Exception[];
}

/** The base's settings. Only a reviewer's approval puts the change's own in force. */
export async function settingsOf(change: Change, place: Place, isApproved: boolean): Promise<Settings> {
  const current = await loadConfig(place.folder);
  // What git tracks is judged even if a new rule ignores it.
  const tracked = [...change.files.values()].flatMap(({ file, after }) => (after ? file : []));
  const sources = (where: Place, ...configs: Config[]) => sourcesUnder(configs, where, where === place ? tracked : []);
  const edited = [...change.files.values()].filter(({ file }) => isConfigFile(file));
  if (edited.length === 0 || change.isFirst)
    return { loaded: current, sourcesIn: (where) => sources(where, current.config), loosened: [] };

  const { file, after } = edited.find((changed) => changed.after) ?? edited[0]!;
  const former = await loadConfig(change.base.folder).catch(Problem.excuse);
  const [before, now] = [former?.config ?? {}, current.config];
  const filesUnder = (config: Config) => sources(place, config)(new Set()).map((target) => target.file);
  const loosened = relaxations(before, now, filesUnder).map(([key, message]): Exception => {
    return { kind: 'loosened-setting', file, line: lineWith(after?.toString() ?? '', key), message };
  });
  const loaded = isApproved ? current : (former ?? { config: {}, notices: [] });
  // Sources that moved are found only where the change's own settings say.
  return { loaded, sourcesIn: (where) => sources(where, loaded.config, now), loosened };
}

/** The files that any of the configurations mutates, with the families of the first. There may be none. */
function sourcesUnder(configs: Config[], place: Place, tracked: string[]) {
  const scope = { typed: false, families: familiesOf(configs[0]!), tracked, onNotice() {} };
  return (testFiles: ReadonlySet<string>): Target[] => {
    const targets = [...new Set(configs)].flatMap(({ mutate: paths = [] }) => {
      try {
        return chooseTargets(place, { ...scope, paths })(testFiles);
      } catch (error) {
        return Problem.excuse(error) ?? [];
      }
    });
    return distinct(targets, ({ file }) => file);
  };
}

/** For each setting that may now let more through, its key and what happened to it. */
function relaxations(before: Config, now: Config, filesUnder: (config: Config) => string[]): [string, string][] {
  const lost = (old: Iterable<string>, current: Iterable<string>) =>
    fewOf([...new Set(old).difference(new Set(current))]);
  const floors = ({ breakAt }: Config) => (typeof breakAt === 'number' ? { '': breakAt } : (breakAt ?? {}));
  const shown = (value: unknown) => JSON.stringify(value) ?? 'nothing';

  const keys = [...new Set([...Object.keys(before), ...Object.keys(now)])] as (keyof Config)[];
  const changed = keys.filter((key) => !NEUTRAL.includes(key) && !isDeepStrictEqual(before[key], now[key]));
  const families = lost(familiesOf(before), familiesOf(now));
  const familiesKey = changed.find((key) => /mutators$/i.test(key));
  return changed.flatMap((key): [string, string][] => {
    const told = (isLooser: unknown, what = `changes from ${shown(before[key])} to ${shown(now[key])}`) =>
      isLooser ? [[key, `the setting "${key}" ${what}`] as [string, string]] : [];
    switch (key) {
      case 'mutate': {
        const files = lost(filesUnder(before), filesUnder(now));
        return told(files, `no longer covers ${files}`);
      }
      case 'mutators':
      case 'excludeMutators':
        return told(families && key === familiesKey, `leaves out ${families}`);
      case 'breakAt':
        return told(Object.entries(floors(before)).some(([scope, floor]) => (floors(now)[scope] ?? 0) < floor));
      case 'gates':
      case 'minCoverage':
        return told([...tiersOf(before).keys()].some((tier) => asksLess(tier, { ...before, [key]: now[key] }, before)));
      case 'typecheck':
        return told(now.typecheck);
      default:
        return told(true);
    }
  });
}

/** The accepted survivors on both sides of the change. A list that could not be read at the base accepted nothing. */
export function acceptedLists(change: Change, { folder }: Place): { before: Accepted[]; now: Accepted[] } {
  const now = readAccepted(folder) ?? [];
  const changed = change.files.get(ACCEPTED_FILE);
  try {
    return { before: changed ? parseAccepted(changed.before?.toString() ?? '') : now, now };
  } catch (error) {
    return { before: Problem.excuse(error) ?? [], now };
  }
}
