import type { Constant } from '../../../model/test-code.ts';
import { closest, descendants, field, fields, parts, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import type { Dialect, Write } from '../../common/tests/dialect.ts';
import { hasModifier, initializerOf, isFunction, isLambda, isStringLiteral } from '../syntax.ts';
import { attributesOf, bare, callOf, holderOf, memberAround } from './syntax.ts';

const SCOPE = /^(?:block|(?:for|foreach|using)_statement|switch_body|catch_clause|declaration_list|compilation_unit)$/;
const TOOL =
  /^(?:_|System|nameof|Math|Convert|String|Decimal|Double|Int\d+|Guid|TimeSpan|Date(?:Time(?:Offset)?|Only)|TimeOnly|CultureInfo|String(?:Builder|Comparison|Writer)|MidpointRounding|MemoryStream|Encoding|Array|List|Dictionary|HashSet|Queue|Stack|Enumerable|Task|CancellationToken|Stopwatch|Environment|OperatingSystem|RuntimeInformation|OSPlatform|\w*Exception|\w*Assert|Is|Has|Does|Throws|Record|Should|Mock|It|Times|Substitute|Arg)$/;
const ROW = /^(?:InlineData|TestCase|DataRow)$/;
const FILLS = /^(?:Add|AddRange|Push|Enqueue|Append\w*)$/;

const scopeOf = (node: Node) => closest(node.parent, (outer) => SCOPE.test(outer.type) || isFunction(outer));
const namesIn = (node: Node) =>
  descendants(node).filter((inner) => inner.type === 'identifier' && inner.field !== 'type');

function rootOf(node: Node): Node {
  const holder = holderOf(node);
  if (holder?.type === 'this') return field(node, 'name') ?? node;
  return holder ? rootOf(bare(holder)) : node;
}

function declarator(node: Node): Write[] {
  const name = field(node, 'name');
  const values = [initializerOf(node) ?? []].flat();
  const names = name ? [name] : namesIn(node.children[0]!);
  return names.map((one) => ({ name: one, values, share: name ? 'whole' : 'part', scope: scopeOf(node) }));
}

/** A parameter of a test has the values of its column in the test's rows. */
function parameter(node: Node, tree: Tree): Write[] {
  const owner = node.type === 'parameter' ? node.parent!.parent! : node.parent!;
  const index = parts(node.parent).indexOf(node);
  const attributes = attributesOf(owner, tree);
  const values = attributes.flatMap(({ name, node: row }) =>
    ROW.test(name) ? (parts(parts(row)[1])[index]?.children.at(-1) ?? []) : [],
  );
  return [{ name: field(node, 'name') ?? node, values, share: 'part', scope: owner, received: values.length === 0 }];
}

export function writesAt(node: Node, tree: Tree): Write[] {
  const part = (name: Node, values: Node[], scope?: Node): Write => ({ name, values, share: 'part', scope });
  switch (node.type) {
    case 'variable_declarator':
      return declarator(node);
    case 'parameter':
    case 'implicit_parameter':
      return parameter(node, tree);
    case 'declaration_pattern':
    case 'recursive_pattern':
    case 'catch_declaration': {
      const subject = field(
        closest(node, ({ type }) => type === 'is_pattern_expression'),
        'expression',
      );
      return fields(node, 'name').map((name) => ({
        ...part(name, subject ? [subject] : [], scopeOf(node)),
        received: !subject,
      }));
    }
    case 'foreach_statement':
      return namesIn(field(node, 'left')!).map((name) => part(name, fields(node, 'right'), node));
    case 'property_declaration':
    case 'method_declaration':
    case 'local_function_statement':
      return [part(field(node, 'name')!, [...fields(node, 'value'), ...fields(node, 'body')], scopeOf(node))];
    case 'assignment_expression':
      return node.parent!.type === 'initializer_expression'
        ? []
        : [part(rootOf(field(node, 'left')!), fields(node, 'right'))];
    case 'postfix_unary_expression':
      return node.children.at(-1)!.type === '!' ? [] : [part(rootOf(node.children[0]!), [])];
    case 'invocation_expression': {
      const { name, receiver, args } = callOf(node, tree)!;
      const filled = args.filter(({ parent }) => /^(?:out|ref)$/.test(parent!.children.at(-2)?.type ?? ''));
      const given = filled.map((arg) =>
        arg.type === 'declaration_expression'
          ? part(field(arg, 'name')!, [node], scopeOf(node))
          : part(rootOf(arg), [node]),
      );
      return receiver && FILLS.test(name) ? [...given, part(rootOf(receiver), args)] : given;
    }
    default:
      return [];
  }
}

export const roleOf: Dialect['roleOf'] = (identifier) => {
  if (identifier.type !== 'identifier') return undefined;
  const node = identifier.parent!.type === 'generic_name' ? identifier.parent! : identifier;
  const holder = node.parent!;
  if (node.field === 'name') return holderOf(holder)?.type === 'this' ? 'reference' : 'label';
  const isType =
    node.field === 'type'
      ? holder.type !== 'object_creation_expression'
      : /type_argument_list|_type$/.test(holder.type);
  return isType || (node.field === 'left' && holder.parent!.type === 'initializer_expression') ? 'label' : 'reference';
};

export const toolsOf = () => (name: string) => TOOL.test(name);

export function privateNames(tree: Tree): string[] {
  const members = tree.nodes.filter(
    (node) =>
      /^(?:method|field|property)_declaration$/.test(node.type) &&
      node.parent!.parent!.type !== 'interface_declaration',
  );
  return members
    .filter((member) => !['public', 'protected', 'internal'].some((word) => hasModifier(tree, member, word)))
    .flatMap((member) => [
      member,
      ...descendants(member, isFunction).filter(
        ({ parent }) => parent?.parent === member && parent.type === 'variable_declaration',
      ),
    ])
    .flatMap((node) => fields(node, 'name').map((name) => textOf(tree, name)));
}

export function constantAt(literal: Node, tree: Tree): Constant | undefined {
  const member = memberAround(literal);
  if (!/^(?:field|property)_declaration$/.test(member?.type ?? '') || closest(literal, isLambda)) return undefined;
  const isText = isStringLiteral(literal);
  // A text that goes into a call makes something else, such as one of a set of named objects.
  if (isText && closest(literal, ({ type }) => type === 'argument_list')) return undefined;
  const name = field(closest(literal, ({ type }) => type === 'variable_declarator') ?? member, 'name');
  const siblings = parts(member!.parent);
  const isSetOfNames = siblings.length > 1 && siblings.every(({ type }) => type === 'field_declaration');
  return { name: textOf(tree, name), isMember: isText && isSetOfNames && !/\s/.test(textOf(tree, literal)) };
}
