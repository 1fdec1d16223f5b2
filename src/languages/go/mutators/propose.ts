import { contains } from '../../../model/mutant.ts';
import { descendants, field, parts, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { quoted } from '../../common/text.ts';
import { evidentKind } from '../kinds.ts';
import type { Names } from '../names.ts';
import { orderSensitivity } from '../shared-state.ts';
import { statementOf, symbolOf } from '../syntax.ts';
import { forcedConditions } from './conditions.ts';
import { LITERALS } from './literals.ts';
import { noiseOf } from './noise.ts';
import { OPERATORS } from './operators.ts';
import type { Change, File, Mutator, Proposal } from './proposal.ts';
import { STATEMENTS } from './statements.ts';
import { VALUES } from './values.ts';

/** A literal with more entries is a table of data, and no test could be asked to pin each. */
const MOST_ENTRIES = 32;

/** Types, tags, imports and keys say what the program is made of rather than what it does. */
function isStructure(node: Node): boolean {
  if (/_type$|^(import|type)_declaration$/.test(node.type) || node.field === 'key') return true;
  return (
    node.type === 'literal_value' &&
    parts(node).length > MOST_ENTRIES &&
    !descendants(node).some(({ type }) => type === 'func_literal')
  );
}

/** A `switch` may not have one constant in two cases. */
function repeatsCase({ node: { parent: list }, replacement }: Change, tree: Tree): boolean {
  const choice = list!.parent?.type === 'expression_case' ? list!.parent.parent : undefined;
  if (list!.field !== 'value' || !field(choice, 'value')) return false;
  return parts(choice).some((clause) =>
    parts(field(clause, 'value')).some((value) => textOf(tree, value) === replacement),
  );
}

export function propose(tree: Tree, names: Names, probes?: Mutator): Proposal[] {
  const file: File = {
    tree,
    names,
    text: (node) => textOf(tree, node),
    quote: (node, fallback) => quoted(tree.text, node, fallback),
    kindOf: (node) => evidentKind(node, tree, names),
  };
  const isOrderSensitive = orderSensitivity(tree, names);
  return parts(tree.root)
    .filter((top) => !isStructure(top) && !tree.errors.some((error) => contains(top, error)))
    .flatMap((top) => descendants(top, isStructure))
    .filter(({ named }) => named)
    .flatMap((node) => [
      ...[OPERATORS, LITERALS, STATEMENTS, VALUES].flatMap((mutators) => mutators[node.type]?.(node, file) ?? []),
      ...forcedConditions(node, file),
      ...(probes?.(node, file) ?? []),
    ])
    .filter((change) => !repeatsCase(change, tree))
    .map((change) => {
      const { node, family, description, replacement, end = node.end } = change;
      const place = { start: node.start, end, symbol: symbolOf(tree, node), statement: statementOf(node) };
      return {
        node,
        draft: {
          family,
          description,
          replacement,
          ...place,
          ...noiseOf(change, file),
          ...(isOrderSensitive(node) && { orderSensitive: true }),
        },
      };
    });
}
