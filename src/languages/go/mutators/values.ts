import { bare, closest, field, parts } from '../../common/nodes.ts';
import type { Node } from '../../common/syntax-tree.ts';
import { isBoolean, kindOfType, type Kind } from '../kinds.ts';
import { calleeOf, isFunction, resultTypes } from '../syntax.ts';
import type { Change, Family, File, Mutator } from './proposal.ts';

/** Functions that give back what they were given, tidied. */
const TIDIES =
  /^((strings|bytes)\.(To(Lower|Upper|Title)|Trim\w*|Replace\w*|Clone)|math\.(Abs|Floor|Ceil|Round|Trunc)|(file)?path\.Clean|(slices|maps)\.(Clone|Compact)|url\.(Query|Path)Escape|html\.EscapeString|regexp\.QuoteMeta)$/;

/** The smallest wrong value. Literals and conditions have mutants that already are. */
function nearMiss(node: Node, kind: Kind | undefined, family: Family, subject: string, { text }: File): Change[] {
  if (bare(node).type.endsWith('_literal') || isBoolean(bare(node))) return [];
  const change = (outcome: string, replacement: string) => [
    { node, family, description: `${subject} ${outcome}`, replacement },
  ];
  if (kind === 'number') return change('can be off by one', `${text(node)} + 1`);
  if (kind === 'string') return change('can gain a character', `${text(node)} + "x"`);
  return kind === 'bool' ? change('can be flipped', `!${text(node)}`) : [];
}

function nilError(statement: Node, error: Node, { tree, text, names, quote }: File): Change[] {
  if (error.type === 'nil') return [];
  const change = {
    family: 'NilError',
    description: `\`nil\` can be returned in place of ${quote(error, 'the error')}`,
  } as const;
  // A call may do the function's work as well as give its error, so it is still made.
  const mustStay = names.orphansWithout(error) || !/^(|fmt\.Errorf|errors\.\w+)$/.test(calleeOf(tree, error));
  if (!mustStay) return [{ ...change, node: error, replacement: 'nil' }];
  const changed = `${tree.text.slice(statement.start, error.start)}nil${tree.text.slice(error.end, statement.end)}`;
  return [{ ...change, node: statement, replacement: `_ = ${text(error)}; ${changed}` }];
}

function returned(node: Node, file: File): Change[] {
  const values = parts(parts(node)[0]);
  const types = resultTypes(closest(node, isFunction)).map(file.text);
  if (values.length !== types.length) return [];
  const fails = types.at(-1) === 'error' && values.at(-1)!.type !== 'nil';
  return values.flatMap((value, index): Change[] => {
    const type = types[index]!;
    if (type === 'error') return nilError(node, value, file);
    // Callers do not look at what comes with an error.
    if (fails) return [];
    if (!/^(\[\]|\*|map\[)/.test(type))
      return nearMiss(value, kindOfType(type) ?? file.kindOf(value), 'WrongReturn', 'the returned value', file);
    if (value.type === 'nil' || file.names.orphansWithout(value)) return [];
    return [{ node: value, family: 'WrongReturn', description: 'the returned value can be `nil`', replacement: 'nil' }];
  });
}

function call(node: Node, file: File): Change[] {
  const callee = calleeOf(file.tree, node);
  const values = parts(field(node, 'arguments'));
  const [first] = values;
  if (first && (TIDIES.test(callee) || callee === 'min' || callee === 'max')) {
    if (file.names.orphansWithout(node, first) || first.type === 'variadic_argument') return [];
    const replacement = first.type === 'binary_expression' ? `(${file.text(first)})` : file.text(first);
    return [{ node, family: 'UnwrappedCall', description: `the call of \`${callee}\` can be deleted`, replacement }];
  }
  // Conversions, built-in functions and the wording of errors pass a value on without giving it a meaning.
  if (kindOfType(callee) || /^(len|cap|make|panic|fmt\.Errorf|errors\.\w+)$/.test(callee)) return [];
  return values
    .filter(({ type }) => type === 'identifier')
    .flatMap((value) =>
      nearMiss(value, file.kindOf(value), 'WrongArgument', `the argument ${file.quote(value, 'here')}`, file),
    );
}

function fieldValue(node: Node, file: File): Change[] {
  const value = parts(field(node, 'value'))[0]!;
  return nearMiss(
    value,
    file.kindOf(value),
    'WrongField',
    `the field ${file.quote(field(node, 'key')!, 'here')}`,
    file,
  );
}

export const VALUES: Record<string, Mutator> = {
  return_statement: returned,
  call_expression: call,
  keyed_element: fieldValue,
};
