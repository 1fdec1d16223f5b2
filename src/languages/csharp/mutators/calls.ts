import { field, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { Precedence, precedenceOfOperator } from '../precedence.ts';
import { argumentsOf, calleeOf, isLambda } from '../syntax.ts';
import { kindOf } from '../types.ts';
import { becomes, operand, reducedTo, replaced, swapTable, type Change, type Family, type Mutator } from './change.ts';

function withOpposites(pairs: string, oneWay = ''): Map<string, string[]> {
  const both = [...swapTable(pairs)].flatMap(([from, [to]]) => [`${from} ${to}`, `${to} ${from}`]);
  return swapTable([...both, oneWay].join(','));
}

const LINQ = withOpposites(
  `All Any, Append Prepend, Concat Except, First FirstOrDefault, Intersect Union, IntersectBy UnionBy, Max Min,
  MaxBy MinBy, Order OrderDescending, OrderBy OrderByDescending, Single SingleOrDefault, Skip Take, SkipLast TakeLast,
  SkipWhile TakeWhile, ThenBy ThenByDescending, AsEnumerable Reverse`,
  'Average Min, Count Sum, Last First, Sum Max',
);

const STRING_METHODS = withOpposites(
  'StartsWith EndsWith, IndexOf LastIndexOf, PadLeft PadRight, ToLower ToUpper, ToLowerInvariant ToUpperInvariant, TrimStart TrimEnd',
);

const MATH = withOpposites(
  'Ceiling Floor, BitDecrement BitIncrement, MaxMagnitude MinMagnitude',
  `Exp Log, Pow Log, Sin Cos Sinh Tan, Cos Sin Cosh Tan, Tan Sin Cos Tanh, Sinh Sin Cosh Tanh, Cosh Cos Sinh Tanh,
  Tanh Tan Sinh Cosh, Asin Acos Asinh Atan, Acos Asin Acosh Atan, Atan Asin Acos Atanh, Asinh Asin Acosh Atanh,
  Acosh Acos Asinh Atanh, Atanh Atan Asinh Acosh, ReciprocalEstimate ReciprocalSqrtEstimate,
  ReciprocalSqrtEstimate ReciprocalEstimate Sqrt, Log Exp`,
);

/** The result of the new method may have another type, or be null. */
const CHANGES_TYPE = /^(?:Average|Count|Sum|AsEnumerable|Reverse|Pow)$|^(?:First|Single)/;
const WRAPS_RECEIVER =
  /^(?:Trim(?:Start|End)?|To(?:Lower|Upper)(?:Invariant)?|Replace|Pad(?:Left|Right)|Normalize|Where|Distinct(?:By)?|Skip|Take|Add(?:Years|Months|Days|Hours|Minutes|Seconds)|To(?:Universal|Local)Time)$/;
const WRAPS_ARGUMENT = /^(?:MathF?|decimal)\.(?:Round|Abs|Floor|Ceiling|Truncate|Sqrt|Clamp)$/;

/** Methods of other types that share a name with one of LINQ's, and have no opposite. */
function isLookalike(tree: Tree, call: Node, name: string, receiver: Node): boolean {
  const args = argumentsOf(call);
  if (name === 'Any' || name === 'Append') {
    const isBuilder = /(?:sb|builder|buffer)\b|\.Append[FL]/i.test(textOf(tree, receiver));
    return (
      args.length === 0 ||
      (name === 'Append' &&
        (isBuilder || call.parent!.type === 'expression_statement' || receiver.type === 'invocation_expression'))
    );
  }
  if (name === 'Count') return args.some(isLambda);
  return call.parent!.type === 'expression_statement' || /^[sS]tring$/.test(textOf(tree, receiver));
}

function renamed(tree: Tree, call: Node, name: Node, receiver: Node): Change[] {
  const from = textOf(tree, name);
  const swaps = (family: Family, table: Map<string, string[]>) =>
    (table.get(from) ?? []).map((to) =>
      replaced(name, family, becomes(from, to), to, CHANGES_TYPE.test(from) ? 'type' : 'value'),
    );
  if (/(?:^|\.)MathF?$/.test(textOf(tree, receiver)) && MATH.has(from)) return swaps('Math', MATH);
  return [
    ...(LINQ.has(from) && !isLookalike(tree, call, from, receiver) ? swaps('Linq', LINQ) : []),
    ...swaps('StringMethod', STRING_METHODS),
  ];
}

function emptinessTests(tree: Tree, call: Node, name: string): Change[] {
  const [text] = argumentsOf(call);
  if (!text) return [];
  const value = operand(tree, text, Precedence.primary);
  const tests = [`${value} != null`, `${value} != ""`, ...(name.endsWith('Space') ? [`${value}.Trim() != ""`] : [])];
  return tests.map((test) => {
    const description = `\`${name}\` can become a test for \`${test.slice(value.length).trim()}\``;
    return replaced(call, 'StringLiteral', description, test, 'flow', precedenceOfOperator('!='));
  });
}

function unwrapped(tree: Tree, call: Node, name: string, receiver: Node): Change[] {
  if (call.parent!.type === 'expression_statement' || field(call, 'function')!.type !== 'member_access_expression')
    return [];
  const holder = textOf(tree, receiver);
  const description = `the call of \`${name}\` can be left out`;
  if (WRAPS_ARGUMENT.test(`${holder}.${name}`))
    return argumentsOf(call)
      .slice(0, 1)
      .map((value) => reducedTo(tree, call, value, 'UnwrappedCall', description));
  const isStatic =
    /^(?:Regex|Enumerable|Queryable)$/.test(holder) || (name === 'Replace' && /regex|pattern/i.test(holder));
  const changes =
    WRAPS_RECEIVER.test(name) && !isStatic ? [reducedTo(tree, call, receiver, 'UnwrappedCall', description)] : [];
  if (name === 'Substring' || (name === 'Trim' && kindOf(tree, receiver) === 'string'))
    changes.push(replaced(call, 'StringMethod', `the result of \`${name}\` can be empty`, '""', 'type'));
  return changes;
}

export const callChanges: Mutator = (node, tree) => {
  const { name, receiver } = calleeOf(node);
  if (!name || !receiver) return [];
  const method = textOf(tree, name);
  if (textOf(tree, receiver) === 'string' && method.startsWith('IsNullOr')) return emptinessTests(tree, node, method);
  return [...renamed(tree, node, name, receiver), ...unwrapped(tree, node, method, receiver)];
};
