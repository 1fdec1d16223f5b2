import type { Charter, ProjectFiles } from '../../../model/chart.ts';
import { contains, type Patch } from '../../../model/mutant.ts';
import { charterOf } from '../../common/chart/charter.ts';
import type { Fork, Refusal } from '../../common/chart/decisions.ts';
import type { ChartRules } from '../../common/chart/rules.ts';
import { closest, field, parts, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { designations } from '../flow.ts';
import { opaque } from '../mutators/conditions.ts';
import { parse } from '../parse.ts';
import { childOfType, hasModifier, isFunction, isLoop, symbolOf } from '../syntax.ts';
import { nameRules } from './names.ts';
import { enclosesPatterns, otherForms } from './patterns.ts';

const ERROR_ANSWER =
  /^return\b[^]*?\b(?:\w*Errors?|Fail(?:ure|ed)?|Invalid|Reject(?:ed)?|Denied|Forbid(?:den)?|Unauthori[sz]ed|BadRequest|Conflict|(?:Validation)?Problem)\b/;
const BARE_NO = /^return(?: (?:false|null|default))?;$/;

function refusalIn(branch: Node | undefined, tree: Tree): Refusal | undefined {
  const code = textOf(tree, branch?.type === 'block' ? parts(branch).at(-1) : branch);
  return /^(?:throw\b|ThrowHelper\.)/.test(code) || ERROR_ANSWER.test(code)
    ? 'error'
    : BARE_NO.test(code)
      ? 'no'
      : undefined;
}

function forkAt(condition: Node, tree: Tree): Fork | undefined {
  const parent = condition.parent!;
  const fork = parent.type === 'when_clause' ? parent.parent! : parent;
  if (
    /^switch_(?:section|expression_arm)$/.test(fork.type) &&
    (fork !== parent || condition.type.endsWith('_pattern'))
  ) {
    const branches = parts(fork).at(-1);
    return { loops: false, branches, refusals: [refusalIn(branches, tree), undefined] };
  }
  if (fork.type === 'catch_filter_clause') return { loops: false };
  if (condition.field !== 'condition') return undefined;
  if (isLoop(fork)) return { loops: true };
  const [first, second] = [field(fork, 'consequence'), field(fork, 'alternative')];
  const branches = fork.type === 'if_statement' ? first : fork;
  return first && { loops: false, branches, refusals: [refusalIn(first, tree), refusalIn(second, tree)] };
}

/** A condition that declares variables stays, and a changed case must not be seen to hide those after it. */
function guarded(patch: Patch, tree: Tree): Patch {
  const { replacement } = patch;
  const changed = tree.nodes.findLast((node) => node.named && contains(node, patch));
  if (/^(?:true|false)$/.test(replacement) && changed && designations(changed).length > 0)
    return {
      ...patch,
      replacement: `((${textOf(tree, patch)}) ${replacement === 'true' ? '||' : '&&'} ${replacement})`,
    };
  const isCase = ({ type, parent }: Node) => type.endsWith('_pattern') && parent!.type.startsWith('switch_');
  const pattern = closest(changed, isCase);
  if (!pattern || childOfType(pattern.parent, 'when_clause') || replacement.endsWith(' when false')) return patch;
  const rest = textOf(tree, { start: patch.end, end: pattern.end });
  return { ...patch, end: pattern.end, replacement: `${replacement}${rest} when ${opaque(true)}` };
}

/** Warnings may be errors, and a constant condition draws them, so the last spelling turns them off. */
function spellings(patch: Patch, tree: Tree): Patch[] {
  const { start, end, replacement } = guarded(patch, tree);
  const top = tree.text.startsWith('\uFEFF') ? 1 : 0;
  const quiet = `#pragma warning disable\n#line 1\n${tree.text.slice(top, start)}${replacement}`;
  const asMutant = /^(?:true|false)$/.test(replacement)
    ? [{ ...patch, replacement: opaque(replacement === 'true') }]
    : [];
  return [...asMutant, { ...patch, start: top, end, replacement: quiet }];
}

const rules: ChartRules = {
  ...nameRules,
  parse,
  otherForms,
  isEnclosed: ({ parent, field: role }) =>
    parent!.type.startsWith('parenthesized_') || (role === 'pattern' && enclosesPatterns(parent!)),
  decidesNothing: (node) =>
    !/^(?:identifier|(?!parenthesized)\w+_expression)$/.test(node.type) || enclosesPatterns(node),
  isFunction,
  forkAt,
  isReturned: ({ parent, field: role }) =>
    /^(?:return_statement|arrow_expression_clause)$/.test(parent!.type) ||
    (role === 'body' && parent!.type === 'lambda_expression'),
  nothing: /^(?:not\s+)?null$/,
  predicates: /\.(?:Contains\w*|StartsWith|EndsWith|IsMatch|Equals|HasFlag|IsNullOr\w+)$/,
  quantifiers: /\.(?:Any|All|Exists|TrueForAll)$/,
  symbolOf,
  exportedBody(node, tree) {
    const isPublic = node.type === 'method_declaration' && hasModifier(tree, node, 'public');
    return isPublic && parts(field(node, 'body')).length > 0 ? field(node, 'body') : undefined;
  },
  calleeOf(node, tree) {
    if (node.type === 'object_creation_expression') return `new ${textOf(tree, field(node, 'type'))}`;
    return node.type === 'invocation_expression'
      ? textOf(tree, field(node, 'function')).replace(/<.*>$/, '')
      : undefined;
  },
  effects: [
    ['files', /^(?:System\.IO\.)?(?:File|Directory)\.\w+$|^new FileStream$/],
    [
      'network',
      /^new (?:Http|Tcp|Udp|Smtp)Client$|^new (?:Socket|ClientWebSocket|SqlConnection)$|^Dns\.\w+$|^\w*(?:[Hh]ttp|[Cc]lient)\w*\.(?:Get|Post|Put|Patch|Delete|Send)\w*Async$/,
    ],
    ['processes', /^(?:Process\.Start|Environment\.(?:Exit|FailFast)|new Process)$/],
  ],
  slips: /\b(?:NullReference|IndexOutOfRange|InvalidCast|TypeInitialization|MissingMethod)Exception\b/,
  spellings,
};

export const charter = (project: ProjectFiles): Charter => charterOf(project, rules);
