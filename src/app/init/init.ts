import fs from 'node:fs';
import path from 'node:path';
import { USUAL_MIN_COVERAGE } from '../../checks/gate/tiers.ts';
import { checkShard } from '../../engine/shards.ts';
import { writeAtomically } from '../../host/atomic.ts';
import { relativePath } from '../../host/paths.ts';
import type { Notice } from '../../model/result.ts';
import { CONFIG_FILE, loadConfig } from '../config/load.ts';
import { type Place } from '../detect/place.ts';
import { isInstalled } from '../detect/toolchains.ts';
import { locate } from '../detect/workspace.ts';
import { isFile } from '../files.ts';
import { agentsSection } from './agents.ts';
import { claudeHook } from './claude.ts';
import type { Edit } from './edit.ts';
import { programFolders } from './launch.ts';
import { hasPackages, packageManagerOf } from './package-manager.ts';
import { prePushHook } from './pre-push.ts';
import { workflow } from './workflow.ts';

export interface InitOptions {
  /** A folder in the project. The default is the process's working folder. */
  cwd?: string;
  /** Add a Stop hook to `.claude/settings.json`. */
  claude?: boolean;
  /** Add an audit to git's pre-push hook. */
  prePush?: boolean;
  /** Write a GitHub Actions workflow. */
  github?: boolean;
  /** Write the workflow, and spread its whole run over so many jobs. */
  shards?: number;
  /** Add a section to `AGENTS.md`. */
  agents?: boolean;
  /** All four. */
  all?: boolean;
}

export interface Init {
  /** Relative to the project. */
  files: { file: string; action: 'created' | 'updated' | 'kept' }[];
  notices: Notice[];
}

/** Writes the configuration and what else is asked for, around what is there. Bad input leaves every file as it was. */
export async function init(options: InitOptions = {}): Promise<Init> {
  const { all, shards } = options;
  if (shards !== undefined) checkShard({ index: 1, count: shards });
  const place = locate(options.cwd ?? process.cwd());
  const { config, notices } = await loadConfig(place.folder);
  const extras = [
    ...(all || options.claude ? [claudeHook(place)] : []),
    ...(all || options.prePush ? [prePushHook(place)] : []),
    ...(all || options.github || shards ? [workflow(place, shards)] : []),
    ...(all || options.agents ? [agentsSection(place)] : []),
  ];
  const planned = [configuration(place, config), ...extras].map((edit) => plan(edit, place));
  for (const { write } of planned) write();

  const isGlobal = !hasPackages(place);
  const isFound = isGlobal
    ? isInstalled('redcheck')
    : programFolders(place).some((programs) => fs.existsSync(path.join(programs, 'redcheck')));
  if (extras.length > 0 && !isFound) {
    notices.push({
      message: isGlobal
        ? 'redcheck is not on the PATH, and the hooks look for it there.'
        : 'redcheck is not installed in this project, and the hooks and the workflow look for it there.',
      remedy: `Run \`${packageManagerOf(place).add} redcheck\`.`,
    });
  }
  return { files: planned.map(({ file, action }) => ({ file, action })), notices };
}

/** The new file hides Stryker's, so it takes over the settings that were read from there. */
function configuration(place: Place, present: object): Edit {
  const { folder, workspace = folder } = place;
  const schemaIn = (holder: string) => path.join(holder, 'node_modules/redcheck/config.schema.json');
  const schema = relativePath(folder, [folder, workspace].map(schemaIn).find(isFile) ?? schemaIn(folder));
  const config = {
    ...(hasPackages(place) && { $schema: schema.startsWith('.') ? schema : `./${schema}` }),
    ...present,
    minCoverage: USUAL_MIN_COVERAGE,
  };
  return { file: path.join(folder, CONFIG_FILE), rewrite: (text) => text ?? `${JSON.stringify(config, null, 2)}\n` };
}

/** A file keeps its line ends and its byte-order mark. */
function plan(edit: Edit, { folder }: Place): Init['files'][number] & { write(): void } {
  const file = relativePath(folder, edit.file);
  const stored = isFile(edit.file) ? fs.readFileSync(edit.file, 'utf8') : undefined;
  const present = stored?.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  const wanted = edit.rewrite(present);
  const mark = stored?.startsWith('\uFEFF') ? '\uFEFF' : '';
  const text = mark + (stored?.includes('\r\n') ? wanted.replaceAll('\n', '\r\n') : wanted);
  function write(): void {
    if (wanted !== present) writeAtomically(edit.file, text);
    if (edit.executable) fs.chmodSync(edit.file, fs.statSync(edit.file).mode | 0o111);
  }
  return { file, action: present === undefined ? 'created' : wanted === present ? 'kept' : 'updated', write };
}
