import path from 'node:path';
import { keyOf, type Requirement } from '../../checks/requirements/ledger.ts';
import { digestOf } from '../../host/digest.ts';
import { readSettingsText } from '../files.ts';

export const TABLES_FOLDER = 'redcheck-cases';

/** Whether a requirement has a table of cases that was drawn from its present wording, or from an earlier one. */
export type Independence = 'current' | 'stale' | 'none';

export const tableFileOf = (id: string) => `${TABLES_FOLDER}/${keyOf(id)}.yaml`;

/** The table is searched, not parsed: `status` asks this of every rule, and must stay instant. */
export function independenceOf(folder: string, { id, rule }: Pick<Requirement, 'id' | 'rule'>): Independence {
  const text = readSettingsText(path.join(folder, tableFileOf(id)));
  if (text === undefined) return 'none';
  return text.includes(digestOf(rule)) ? 'current' : 'stale';
}
