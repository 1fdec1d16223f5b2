import fs from 'node:fs';
import path from 'node:path';
import type { Lane } from '../../model/runner.ts';
import { Problem } from '../../model/problem.ts';
import type { Order } from './build.ts';
import type { Project } from './projects.ts';
import { xmlIn, xmlText } from './solutions.ts';

/** Which tests of a project run, and with what variables. */
export interface RunSettings {
  /** In VSTest's syntax. Empty for all. */
  filter: string;
  env: Record<string, string>;
}

/** The command line wins over the project's file, and the filter of a .runsettings file narrows either. */
export function runSettingsOf(project: Project, order: Order, lane: Lane): RunSettings {
  const file = order.settings ? path.resolve(lane.root, order.folder, order.settings) : project.settings;
  if (file && !fs.existsSync(file))
    throw new Problem('usage', `The tests' settings file ${path.basename(file)} is missing.`, 'Correct its path.');
  const xml = file ? xmlIn(file) : '';
  const inside = (name: string) => new RegExp(`<${name}>([^]*?)</${name}>`).exec(xml)?.[1] ?? '';
  const filters = [order.filter || project.filter, xmlText(inside('TestCaseFilter')).trim()].filter(Boolean);
  const variables = inside('EnvironmentVariables').matchAll(/<([\w.-]+)>([^<]*)</g);
  return {
    filter: filters.map((filter) => `(${filter})`).join('&'),
    env: Object.fromEntries(Array.from(variables, ([, name, value]) => [name, xmlText(value!)])),
  };
}
