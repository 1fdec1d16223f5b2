import type { Node } from 'oxc-parser';
import { wrap } from '../../common/edits.ts';
import { Layer } from '../instrument/layers.ts';
import type { Path, Tree } from '../paths.ts';
import { Precedence } from '../splice.ts';
import { bare, dottedName, isFunction, keyName, nextToken, type NodeOf } from '../syntax.ts';
import { quoted } from '../../common/text.ts';
import { replaced, type Candidate } from './candidate.ts';
import { changedPatterns } from '../../common/regex.ts';

/** StrykerJS's fillers, so that reports of the two tools can be compared line by line. */
const FILLER = { text: 'Stryker was here!', element: '"Stryker was here"' };

/** A literal that names something, where no other expression may stand. */
function isName({ key, parent: { node: parent } }: Path): boolean {
  if (key === 'key' || key === 'id') return !('computed' in parent && parent.computed);
  // Bundlers replace a variable of the environment by its text.
  if (parent.type === 'MemberExpression') return /^(?:process|import\.meta)\.env$/.test(dottedName(parent.object));
  return key === 'source' || parent.type === 'JSXAttribute' || parent.type === 'ExpressionStatement';
}

function stringMutant(path: Path, text: string, isEmpty: boolean, quote: string): Candidate {
  const description = isEmpty
    ? 'the empty string can hold text'
    : `${quoted(text, path.node, 'the text')} can be emptied`;
  return replaced(path, 'StringLiteral', description, [quote + (isEmpty ? FILLER.text : '') + quote]);
}

function patternInString(path: Path, pattern: string): Candidate[] {
  const call = path.parent.node;
  if (call.type !== 'NewExpression' || call.arguments[0] !== path.node || dottedName(call.callee) !== 'RegExp')
    return [];
  const flags = call.arguments[1]?.type === 'Literal' ? String(call.arguments[1].value) : '';
  return changedPatterns(pattern, flags).map((changed) =>
    replaced(path, 'Regex', changed.description, [JSON.stringify(changed.pattern)]),
  );
}

function numberMutants(path: Path, value: number | bigint, raw: string): Candidate[] {
  const next = typeof value === 'bigint' ? value + 1n : Number((value + 1).toPrecision(16));
  if (next === value || (typeof value === 'number' && value > Number.MAX_SAFE_INTEGER)) return [];
  const digits = /^0x/i.test(raw) ? `0x${next.toString(16)}` : String(next);
  const literal = typeof value === 'bigint' ? `${digits}n` : digits;
  return [replaced(path, 'NumberLiteral', `${raw} can become ${literal}`, [literal], Precedence.postfix)];
}

export function literalMutants(path: Path<NodeOf<'Literal'>>, { text }: Tree): Candidate[] {
  const { node } = path;
  if (isName(path)) return [];
  if ('regex' in node) {
    const { pattern, flags } = node.regex;
    return changedPatterns(pattern, flags).map((changed) =>
      replaced(path, 'Regex', changed.description, [`/${changed.pattern}/${flags}`]),
    );
  }
  const { value } = node;
  if (typeof value === 'string') return [stringMutant(path, text, value === '', '"'), ...patternInString(path, value)];
  if (typeof value === 'boolean') {
    return [replaced(path, 'BooleanLiteral', `\`${value}\` can become \`${!value}\``, [String(!value)])];
  }
  return value === null ? [] : numberMutants(path, value, text.slice(node.start, node.end));
}

export function templateMutants(path: Path<NodeOf<'TemplateLiteral'>>, { text }: Tree): Candidate[] {
  // A tagged template is often another language, which a compiler plug-in may reject when it is empty.
  if (path.key === 'quasi') return [];
  return [stringMutant(path, text, path.node.end - path.node.start === 2, '`')];
}

export function arrayMutants(path: Path<NodeOf<'ArrayExpression'>>): Candidate[] {
  return path.node.elements.length > 0
    ? [replaced(path, 'ArrayDeclaration', 'the array can be emptied', ['[]'])]
    : [replaced(path, 'ArrayDeclaration', 'the empty array can hold an element', [`[${FILLER.element}]`])];
}

export function isModuleExports(node: Node): node is NodeOf<'AssignmentExpression'> {
  return node.type === 'AssignmentExpression' && dottedName(node.left) === 'module.exports';
}

/** A value that is written out in full, and so has mutants of its own. */
export function isSpelledOut(expression: Node): boolean {
  const node = bare(expression);
  if (node.type === 'UnaryExpression') return node.operator === 'void' || bare(node.argument).type === 'Literal';
  if (node.type === 'Identifier') return node.name === 'undefined';
  return isFunction(node) || /^(?:Literal|TemplateLiteral|(?:Object|Array|Class)Expression|JSX\w+)$/.test(node.type);
}

function droppedFields(path: Path<NodeOf<'ObjectExpression'>>, text: string): Candidate[] {
  const { properties } = path.node;
  // A spread, which is how a field is switched off, would be compiled into a copy that loses these.
  const isPlain = properties.every(
    (field) => field.type !== 'Property' || (field.kind === 'init' && keyName(field) !== '__proto__'),
  );
  if (properties.length < 2 || !isPlain || !path.owner || isModuleExports(path.parent.node)) return [];
  return properties.flatMap((field): Candidate[] => {
    if (field.type === 'Property' && isSpelledOut(field.value)) return [];
    const after = nextToken(text, field.end);
    const name =
      field.type === 'Property' ? `the field ${quoted(text, field.key, 'here')}` : quoted(text, field, 'the spread');
    return [
      {
        path,
        family: 'DroppedField',
        description: `${name} can be left out`,
        span: { start: field.start, end: text[after] === ',' ? after + 1 : field.end },
        pieces: [],
        copyable: true,
        inPlace: { edits: (on) => [wrap(field, `...${on}?{}:{`, '}', Layer.step)] },
      },
    ];
  });
}

export function objectMutants(path: Path<NodeOf<'ObjectExpression'>>, { text }: Tree): Candidate[] {
  if (path.node.properties.length === 0) return [];
  return [replaced(path, 'ObjectLiteral', 'the object can be emptied', ['{}']), ...droppedFields(path, text)];
}
