import path from 'node:path';
import { relativePath } from '../../host/paths.ts';
import type { Place } from '../detect/place.ts';
import { quote } from '../detect/quote.ts';

/** The way from the top of the repository to the project. Empty if they are one. */
export const wayTo = ({ root, folder }: Place) => relativePath(root, folder);

/** The folders in which a package manager puts the project's programs. */
export function programFolders({ folder, workspace = folder }: Place): string[] {
  return [...new Set([folder, workspace])].map((holder) => path.join(holder, 'node_modules/.bin'));
}

/** A shell line, run from the top of the repository, that starts the project's redcheck without the cost of npx. */
export function launchLine(place: Place, args: string): string {
  const search = programFolders(place).map((programs) => `$PWD/${relativePath(place.folder, programs)}`);
  const enter = wayTo(place) ? `cd ${quote(`./${wayTo(place)}`)} && ` : '';
  return `${enter}PATH="${search.join(':')}:$PATH" redcheck ${args}`;
}
