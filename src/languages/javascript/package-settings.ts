import { isBuiltin } from 'node:module';
import type { Node } from 'oxc-parser';
import type { Span } from '../../model/mutant.ts';
import type { Path, Tree } from './paths.ts';
import { bare } from './syntax.ts';
import { Origins } from './tests/origins.ts';

/** Relative paths, and the usual aliases for a project's own folders. */
const OWN_MODULE = /^(?:[./~#]|@\/|src\/)/;

/** `dayjs` for `dayjs.extend(utc)`, `axios.defaults.timeout = 5` and `await dayjs.use(a).init()`. */
function subjectOf(expression: Node): string | undefined {
  const node = bare(expression);
  switch (node.type) {
    case 'Identifier':
      return node.name;
    case 'MemberExpression':
      return subjectOf(node.object);
    case 'CallExpression':
      return subjectOf(node.callee);
    case 'AwaitExpression':
      return subjectOf(node.argument);
    case 'AssignmentExpression':
      return node.left.type === 'MemberExpression' ? subjectOf(node.left) : undefined;
    default:
      return undefined;
  }
}

/** The statement, and the conditions under which it runs. */
function withGuards(statement: Path): Span[] {
  const spans: Span[] = [statement.node];
  for (let path = statement; path.parent !== path && path.owner === statement.owner; path = path.parent)
    if (path.node.type === 'IfStatement') spans.push(path.node.test);
  return spans;
}

/**
 * Makes a function that tells whether a change bears on a statement that may set up a package: one that calls it or
 * writes to it and uses no answer, or that calls a function of the file which does.
 */
export function packageSettings(tree: Tree): (path: Path, change: Span) => boolean {
  const origins = new Origins(tree);
  const statements = tree.paths.flatMap((path) =>
    path.node.type === 'ExpressionStatement' ? [{ path, subject: subjectOf(path.node.expression) ?? '' }] : [],
  );
  const direct = statements.filter(({ subject }) => {
    const from = origins.importOf(subject)?.from;
    return from !== undefined && !OWN_MODULE.test(from) && !isBuiltin(from);
  });
  const functions = new Set(direct.map(({ path }) => path.owner && path.symbol));
  const settings = [...direct, ...statements.filter(({ subject }) => subject !== '' && functions.has(subject))].flatMap(
    ({ path }) => withGuards(path).map(({ start, end }) => ({ start, end, owner: path.owner })),
  );
  return ({ owner }, change) =>
    settings.some(
      (setting) =>
        change.start < setting.end &&
        setting.start < change.end &&
        // A callback that is handed over is made afresh by each reload.
        (owner === setting.owner || change.start <= setting.start),
    );
}
