import type { Outlet } from '../../../model/cause.ts';
import type { Clues } from '../../../model/language.ts';
import { contains, type Mutant, type Source, type Span } from '../../../model/mutant.ts';
import { parseScripts } from '../parse.ts';
import { walk, type Path, type Tree } from '../paths.ts';
import { bare, boundNames, firstFrom, isFunction } from '../syntax.ts';
import { hintFinder } from './hints.ts';
import { actionFinder, type Action } from './outlets.ts';

/** Their switches see the value itself. */
const WATCHES_VALUE = new Set(['WrongArgument', 'WrongField', 'WrongReturn']);
/** Families that change a value on almost any input. A changed condition or method often leaves it as it was. */
const SURE_TO_CHANGE = new Set([
  ...WATCHES_VALUE,
  ...'ArithmeticOperator ArrayDeclaration AssignmentOperator BooleanLiteral CallExpression DeletedStatement'.split(' '),
  ...'DroppedArgument DroppedField NumberLiteral ObjectLiteral StringLiteral UpdateOperator'.split(' '),
]);
/** Nodes whose value changes whenever that of a part does. */
const PASSES_ON = /^(?:Property|(?:Object|Array|Parenthesized|Chain|Await|TS\w+)Expression|TemplateLiteral)$/;

const spanKey = ({ start, end }: Span) => `${start} ${end}`;

function passesOn({ key, parent }: Path): boolean {
  if (parent.node.type === 'BinaryExpression') return /^[-+*/]$/.test(parent.node.operator);
  return PASSES_ON.test(parent.node.type) || (parent.node.type === 'ConditionalExpression' && key !== 'test');
}

function cluesOfScript(tree: Tree, mutants: Mutant[]): Clues {
  const bySpan = new Map(tree.paths.map((path) => [spanKey(path.node), path]));
  // A statement with no semicolon, or a shorthand field, has the span of its only part. The outer one is kept.
  const switched = mutants.flatMap((mutant) => {
    const path = bySpan.get(spanKey(mutant));
    return mutant.switch && path ? [{ mutant, start: mutant.start, site: mutant.switch.site, path }] : [];
  });
  const actionAt = actionFinder(tree);
  const statementActions = new Map<Span, Action>();
  for (const path of tree.paths) {
    const action = actionAt(path);
    if (action && (path.statement as Path['node']).type === 'ExpressionStatement')
      statementActions.set(path.statement, action);
  }

  /** The action that the node is, or whose operands it flows straight into. */
  function actionOf(path: Path): Action | undefined {
    if (path.node.type === 'ExpressionStatement') return statementActions.get(path.node);
    let operand = path;
    while (passesOn(operand)) operand = operand.parent;
    const isOperand = operand.key === 'arguments' || operand.key === 'right';
    return (isOperand && !isFunction(bare(path.node)) ? actionAt(operand.parent) : undefined) ?? actionAt(path);
  }

  const outlets = new Map<number, Outlet>();
  for (const { site, path } of switched) {
    const action = actionOf(path);
    if (action) outlets.set(site, { site, ...action });
  }

  /** Where functions use the top-level constant that the node is part of, directly or through further constants. */
  function usesOf(path: Path, seen = new Set<string>()): Path[] {
    if (path.owner) return [path];
    let declarator = path;
    while (declarator.node.type !== 'VariableDeclarator' && declarator.parent !== declarator)
      declarator = declarator.parent;
    if (declarator.node.type !== 'VariableDeclarator') return [];
    const names = boundNames(declarator.node.id).filter((name) => !seen.has(name) && seen.add(name));
    return tree.paths
      .filter(({ node, key }) => node.type === 'Identifier' && key !== 'property' && names.includes(node.name))
      .flatMap((use) => usesOf(use, seen));
  }

  const sitesAt = new Map(switched.map(({ path, site }) => [path, site]));
  function nearestSite(use: Path): number[] {
    let path = use;
    while (!sitesAt.has(path) && path.parent !== path) path = path.parent;
    return sitesAt.has(path) && (path.owner || isFunction(path.node)) ? [sitesAt.get(path)!] : [];
  }

  /** A mutant of an expression runs a copy of it, which has no switches. */
  function hiddenBy(path: Path): number[] {
    if (path.statement === path.node && path.key !== 'test') return [];
    let host = path;
    while (host.key === 'object' || host.key === 'callee') host = host.parent;
    const { start, end } = host.node;
    return switched
      .slice(firstFrom(switched, start), firstFrom(switched, end))
      .filter(({ mutant, path: at }) => mutant.end <= end && !(at === host && WATCHES_VALUE.has(mutant.family)))
      .map(({ site }) => site);
  }

  let hintsFor: ReturnType<typeof hintFinder> | undefined;
  return {
    outlets: [...outlets.values()],
    of(mutant) {
      const path = bySpan.get(spanKey(mutant));
      const isConstant = path !== undefined && !path.owner && !isFunction(path.node);
      const uses = !path ? [] : isConstant ? usesOf(path) : [path];
      return {
        readers: isConstant ? [...new Set(uses.flatMap(nearestSite))] : undefined,
        outlet: SURE_TO_CHANGE.has(mutant.family) ? outlets.get(mutant.switch!.site) : undefined,
        hidden: path ? hiddenBy(path) : [],
        hints: () => (hintsFor ??= hintFinder(tree))(mutant, uses),
      };
    },
  };
}

/** Reads a file again for what helps to explain its survivors. `mutants` are all of the file's, in source order. */
export function clues(source: Source, mutants: Mutant[]): Clues {
  const scripts = parseScripts(source).map((script) => ({
    script,
    found: cluesOfScript(
      walk(script),
      mutants.filter((mutant) => contains(script, mutant)),
    ),
  }));
  return {
    outlets: scripts.flatMap(({ found }) => found.outlets),
    of: (mutant) => scripts.find(({ script }) => contains(script, mutant))!.found.of(mutant),
  };
}
