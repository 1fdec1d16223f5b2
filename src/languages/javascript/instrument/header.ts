import { SWITCHBOARD_GLOBAL } from '../../../probe/switchboard-api.ts';
import { HELD } from '../mutators/candidate.ts';
import type { Path, Tree } from '../paths.ts';
import { isDirective, nextToken } from '../syntax.ts';
import { wrap, type Edit } from '../../common/edits.ts';
import { Layer } from './layers.ts';

export const BOARD = '__rc';
export const LOADED_BOARD = '__rcLoad()';

/** In a cycle of imports, a top-level function can be called before the first line of its module has run. */
export function canRunBeforeHeader({ node, owner }: Path): boolean {
  return node.type === 'FunctionDeclaration' && !owner;
}

/** How the code at `path` names the switchboard. The body of a function has already loaded it. */
export function boardAt(path: Path): string {
  let outermost = path.owner;
  while (outermost?.owner) outermost = outermost.owner;
  const isEarly = outermost && canRunBeforeHeader(outermost) && path.node.start < outermost.node.body!.start;
  return isEarly ? LOADED_BOARD : BOARD;
}

/** Declares the switchboard ahead of the first statement, leaving comments and directives in front. */
export function header(tree: Tree, guestPath: string, declarations: string, typeChecked: boolean): Edit[] {
  const guest = JSON.stringify(guestPath).replaceAll('</', '<\\/');
  const load = `globalThis.${SWITCHBOARD_GLOBAL}??globalThis.process.getBuiltinModule("module").createRequire(${guest})(${guest})`;
  const code = `var ${BOARD}=${LOADED_BOARD},${HELD};function ${LOADED_BOARD}{return ${BOARD}??=${load}}${declarations}`;
  const firstToken = nextToken(tree.text, tree.start);
  const start = tree.program.body.findLast(isDirective)?.end ?? firstToken;
  const edits = [wrap({ start, end: tree.end }, code, '', Layer.header)];
  if (typeChecked) edits.push(wrap({ start: firstToken, end: tree.end }, '// @ts-nocheck\n', '', Layer.header + 1));
  return edits;
}
