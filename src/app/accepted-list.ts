import path from 'node:path';
import { ACCEPTED_FILE, type Accepted, parseAccepted } from '../checks/audit/accepted.ts';
import { readSettingsText } from './files.ts';

/** Nothing if the project keeps no list. */
export function readAccepted(folder: string): Accepted[] | undefined {
  const text = readSettingsText(path.join(folder, ACCEPTED_FILE));
  return text === undefined ? undefined : parseAccepted(text);
}
