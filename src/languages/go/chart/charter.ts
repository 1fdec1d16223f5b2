import type { Charter, ProjectFiles } from '../../../model/chart.ts';
import { contains, type Patch, type Span } from '../../../model/mutant.ts';
import { charterOf } from '../../common/chart/charter.ts';
import type { Fork, Refusal } from '../../common/chart/decisions.ts';
import { withPart } from '../../common/chart/logic.ts';
import type { ChartRules, OtherForms } from '../../common/chart/rules.ts';
import { closest, field, parts, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { forced } from '../mutators/conditions.ts';
import { resolveNames } from '../names.ts';
import { parse } from '../parse.ts';
import { calleeOf, isCondition, isFunction, statementsOf, symbolOf } from '../syntax.ts';
import { nameRules } from './names.ts';

function refusalIn(branch: Node | undefined, tree: Tree): Refusal | undefined {
  const last = statementsOf(branch).at(-1);
  if (/^(?:panic|log\.(?:Fatal|Panic)\w*)\(/.test(textOf(tree, last))) return 'error';
  if (last?.type !== 'return_statement') return undefined;
  const answer = textOf(tree, parts(parts(last)[0]).at(-1));
  if (/\berror\s*\)?$/.test(textOf(tree, field(closest(last, isFunction), 'result'))))
    return /^(?:nil|)$/.test(answer) ? undefined : 'error';
  if (answer === '' && /\bhttp\.Error\(|\bStatus(?:BadRequest|Unauthorized|Forbidden)\b/.test(textOf(tree, branch)))
    return 'error';
  return /^(?:false|nil|)$/.test(answer) ? 'no' : undefined;
}

function forkAt(condition: Node, tree: Tree): Fork | undefined {
  if (!isCondition(condition)) return undefined;
  const parent = condition.parent!;
  if (parent.type.startsWith('for_')) return { loops: true };
  const branches = field(parent, 'consequence') ?? parent.parent!;
  const refusals: Fork['refusals'] = [refusalIn(branches, tree), refusalIn(field(parent, 'alternative'), tree)];
  return { loops: false, branches: field(parent, 'consequence') ?? parts(branches)[1], refusals };
}

/** `receiver.name(argument)`, leaving out arguments that are 0. */
function methodCall(node: Node, tree: Tree) {
  const callee = field(node, 'function');
  if (callee?.type !== 'selector_expression') return undefined;
  const [argument, ...others] = parts(field(node, 'arguments')).filter((one) => textOf(tree, one) !== '0');
  const method = field(callee, 'field')!;
  return argument && others.length === 0
    ? { receiver: field(callee, 'operand')!, method, name: textOf(tree, method), argument }
    : undefined;
}

/** Times are compared and added to with methods. */
const otherForms: OtherForms = {
  orderingAt(node, tree) {
    const call = methodCall(node, tree);
    if ((call?.name !== 'After' && call?.name !== 'Before') || textOf(tree, call.receiver) === 'time') return undefined;
    if (node.parent!.type === 'expression_statement') return undefined;
    const [operator, opposite] = call.name === 'After' ? ['>', 'Before'] : ['<', 'After'];
    return {
      operator,
      sides: [call.receiver, call.argument],
      shifted: `!${withPart(tree, node, call.method, opposite)}`,
    };
  },
  sumAt(node, tree) {
    const call = methodCall(node, tree);
    return call && /^Add(?:Date)?$/.test(call.name)
      ? { operator: '+', left: call.receiver, right: call.argument }
      : undefined;
  },
};

/** The code that is taken away stays where it cannot run, since it may be the only use of a variable or an import. */
function spellings(patch: Patch, tree: Tree): Patch[] {
  const { replacement } = patch;
  const inside = tree.nodes.filter(
    (node) => node.named && contains(patch, node) && !(node.parent && contains(patch, node.parent)),
  );
  if (/^(?:true|false)$/.test(replacement) && inside.length === 1) {
    const file = { text: (part?: Span) => textOf(tree, part), names: resolveNames(tree) };
    return [{ ...patch, replacement: forced(inside[0]!, replacement === 'true', file) }];
  }
  const statements = inside.flatMap((node) => (node.type === 'statement_list' ? parts(node) : node));
  const areSteps = statements.every(
    ({ type, parent }) => type.endsWith('_statement') && parent!.type === 'statement_list',
  );
  return replacement === '' && statements.length > 0 && areSteps
    ? [{ ...patch, replacement: `if false { ${textOf(tree, patch)}\n}` }]
    : [];
}

const rules: ChartRules = {
  ...nameRules,
  parse,
  otherForms,
  isEnclosed: ({ parent }) => parent!.type === 'parenthesized_expression',
  decidesNothing: ({ type }) => !/^(?:identifier|(?!parenthesized)\w+_expression)$/.test(type),
  isFunction,
  forkAt,
  isReturned: ({ parent }) => parent!.parent?.type === 'return_statement',
  nothing: /^nil$/,
  predicates: /\.(?:Contains\w*|HasPrefix|HasSuffix|MatchString|Equal\w*|Is)$/,
  quantifiers: /\.ContainsFunc$/,
  symbolOf,
  exportedBody(node, tree) {
    const body = isFunction(node) && /^\p{Lu}/u.test(textOf(tree, field(node, 'name'))) && field(node, 'body');
    return body && parts(body).length > 0 ? body : undefined;
  },
  calleeOf: (node, tree) => calleeOf(tree, node),
  effects: [
    [
      'files',
      /^(?:os|ioutil)\.(?:Open\w*|Create\w*|Read(?:File|Dir)|WriteFile|Remove\w*|Mkdir\w*|Rename|Chmod|Symlink)$/,
    ],
    [
      'network',
      /^(?:http\.(?:Get|Head|Post\w*|NewRequest\w*|ListenAndServe\w*)|(?:net|tls|grpc)\.(?:Dial|Listen)\w*|smtp\.SendMail|sql\.Open)$/,
    ],
    ['processes', /^(?:exec\.Command\w*|os\.(?:Exit|StartProcess)|syscall\.(?:Exec|Kill))$/],
  ],
  slips: /\bruntime error: |\binterface conversion: |\bassignment to entry in nil map\b/,
  inPlaceOf: (constant, number) => `((${constant})*0 + ${number})`,
  spellings,
};

export const charter = (project: ProjectFiles): Charter => charterOf(project, rules);
