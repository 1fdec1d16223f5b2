import { descendants, field, parts, textOf } from '../common/nodes.ts';
import { outliner, type Opening } from '../common/outline.ts';
import type { Node, Tree } from '../common/syntax-tree.ts';
import { parse } from './parse.ts';
import { initializerOf, isFunction, isType, resultType } from './syntax.ts';

/** Attributes by their names. Projects derive their own, such as `SkippableFact`. */
const TEST = /(?:Fact|Theory|TestMethod)$|^(?:Test|TestCase|TestCaseSource)$/;
const ROW = /^(?:Inline\w*Data|TestCase|DataRow)$/;
const LABEL = /^(?:Trait|(?:Test)?(?:Category|Property)|Description|Requirement)$/;
const TITLE = /^(?:DisplayName|Description|TestName|Category)$/;

const TYPED =
  /_declaration$|^(?:parameter|parameter_list|declaration_expression|(?:foreach|local_function)_statement)$/;
const LEFT_OUT =
  /^(?:modifier|type_parameter_list|type_parameter_constraints_clause|empty_statement|return|namespace|file_scoped_namespace_declaration|preproc_(?:region|endregion|pragma|nullable|line))$/;
const RECORD = /creation_expression$|^(?:initializer|collection|tuple)_expression$/;

function nameOf(attribute: Node, tree: Tree): string {
  return textOf(tree, field(attribute, 'name')).replace(/^.*\.|Attribute$|<.*/g, '');
}

const attributesOf = (node: Node) => node.children.filter(({ type }) => type === 'attribute_list').flatMap(parts);

function isTest(node: Node, tree: Tree): boolean {
  if (isType(node)) {
    const members = descendants(node, ({ type }) => type.endsWith('_declaration')).slice(1);
    return members.some((member) => member.type.endsWith('_declaration') && isTest(member, tree));
  }
  return node.type === 'method_declaration' && attributesOf(node).some((one) => TEST.test(nameOf(one, tree)));
}

/** An attribute, or an argument of one, that describes a test and changes nothing about it. */
function isLabel(node: Node, tree: Tree): boolean {
  if (node.type === 'attribute') return LABEL.test(nameOf(node, tree));
  return node.type === 'attribute_argument' && TITLE.test(textOf(tree, field(node, 'name')));
}

/** Each text is given in square brackets, as a tag is. */
function labelsOf(test: Node, tree: Tree): string[] {
  return attributesOf(test)
    .filter((attribute) => !ROW.test(nameOf(attribute, tree)))
    .flatMap((attribute) => descendants(attribute).filter((node) => isLabel(node, tree)))
    .flatMap((label) => descendants(label).filter(({ type }) => type.endsWith('string_literal')))
    .map((text) => `[${textOf(tree, text).replace(/^@?"+|"+$/g, '')}]`);
}

function isRow(node: Node, tree: Tree): boolean {
  if (node.type === 'attribute') return ROW.test(nameOf(node, tree));
  if (node.type === 'yield_statement') return RECORD.test(parts(node)[0]?.type ?? '');
  return RECORD.test(node.type) && /^(?:initializer_expression|expression_element)$/.test(node.parent!.type);
}

function opening(node: Node, tree: Tree): Opening | undefined {
  const { type } = node;
  const name = () => textOf(tree, field(node, 'name'));
  if (isTest(node, tree))
    return { kind: 'test', labels: labelsOf(node, tree), ...(!isType(node) && { scope: name() }) };
  if (isFunction(node)) return initializerOf(node) ? { kind: 'declaration' } : { kind: 'signature', scope: name() };
  if (type === 'global_attribute')
    return { kind: 'declaration', exclusive: /Ignore|Explicit/.test(textOf(tree, node)) };
  if (isRow(node, tree)) return { kind: 'row' };
  // Set-up that is added to a class of tests bears on each of them.
  if (type === 'attribute' && /^(?:\w*SetUp|\w*TearDown|\w+Initialize|\w+Cleanup)$/.test(nameOf(node, tree)))
    return { kind: 'step' };
  if (type === 'parameter' && initializerOf(node)) return { kind: 'signature' };
  if (/^(?:local_declaration_statement|using_directive)$|^(?!variable|catch)\w+_declaration$/.test(type))
    return { kind: 'declaration' };
  return /_statement$|^(?:switch_section|switch_expression_arm|catch_clause|preproc_(?:if|elif|else))$/.test(type)
    ? { kind: 'step' }
    : undefined;
}

function isLeftOut(node: Node, tree: Tree): boolean {
  const { type, field: role, parent } = node;
  if (type === 'using_directive') return !node.children.some((child) => child.type === '=' || child.type === 'static');
  if (role === 'returns' || role === 'type') return TYPED.test(parent!.type) && parent!.type !== 'catch_declaration';
  if (parent!.type === 'namespace_declaration' && role === 'name') return true;
  return LEFT_OUT.test(type) || isLabel(node, tree);
}

function implied({ parent, field: role, type }: Node, tree: Tree): string | undefined {
  if (parent!.type === 'lambda_expression') return role === 'body' && type !== 'block' ? 'return_statement' : undefined;
  if (parent!.type !== 'arrow_expression_clause') return undefined;
  return resultType(tree, parent!.parent!) === 'void' ? 'expression_statement' : 'return_statement';
}

export const outline = outliner(parse, {
  transparent:
    /^(?:block|parenthesized_expression|arrow_expression_clause|namespace_declaration|declaration_list|global_statement|attribute_list|attribute_argument_list|collection_element|expression_element)$/,
  names: /^(?:identifier|implicit_parameter)$/,
  literals: /_literal$/,
  isLeftOut,
  opening,
  implied,
  ownMember: (node) => (field(node, 'expression')?.type === 'this' ? field(node, 'name') : undefined),
  declares: ({ type, field: role, parent }) =>
    type === 'implicit_parameter' ||
    (role === 'left' && parent!.type === 'foreach_statement') ||
    (role === 'name' &&
      /_(?:declaration|declarator|pattern|statement|list|clause)$|^(?:parameter|declaration_expression)$/.test(
        parent!.type,
      )),
});
