import type { Probing } from '../../../model/language.ts';
import { field, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { quoted } from '../../common/text.ts';
import { argumentsOf, calleeOf, functionOf, isLambda, resultType, symbolOf } from '../syntax.ts';
import { canWrap, isLiteral, WITNESS } from '../tests/syntax.ts';
import { replaced, type Change, type Mutator } from './change.ts';

/** No generic method takes these, the witness leaves them as they are, or the usual mutants already flip them. */
const WITHOUT_NEAR_MISS = /^(?:void|bool|dynamic)$|^ref\b|\*$|Span<|\b(?:Value)?Task\b|\n/;
const REFERENCE = /^(?:this\.)?[\w.]+$/;

function nearAnswer(node: Node, tree: Tree): Change[] {
  const owner = functionOf(node);
  const type = owner && resultType(tree, owner);
  if (!type || WITHOUT_NEAR_MISS.test(type) || /^(?:null_literal|throw_expression)$/.test(node.type)) return [];
  const description = `\`${symbolOf(tree, node)}\` can return a near miss`;
  return [replaced(node, 'NearAnswer', description, `${WITNESS}.Near<${type}>(${textOf(tree, node)})`, 'value')];
}

function nearArguments(call: Node, tree: Tree, file: string, { fakes }: Probing): Change[] {
  const { name, receiver } = calleeOf(call);
  const holder = textOf(tree, receiver);
  if (!fakes.has(textOf(tree, name)) || !REFERENCE.test(holder)) return [];
  const callee = quoted(tree.text, field(call, 'function')!, 'the call');
  return argumentsOf(call)
    .filter((arg) => canWrap(arg) && !isLiteral(arg) && !isLambda(arg))
    .map((arg) => {
      const description = `the argument ${quoted(tree.text, arg, 'here')} of ${callee} can be wrong`;
      const code = `${WITNESS}.Pass(${textOf(tree, arg)},${holder},${JSON.stringify(`${file}:${arg.start}`)})`;
      return replaced(arg, 'NearArgument', description, code, 'value');
    });
}

/** Changes that only red-checking needs: they ask what one test would notice, and are never listed as survivors. */
export function probes(file: string, probing: Probing): Mutator {
  return (node, tree) => {
    const isAnswer = node.named && /^(?:return_statement|arrow_expression_clause)$/.test(node.parent!.type);
    return [
      ...(isAnswer ? nearAnswer(node, tree) : []),
      ...(node.type === 'invocation_expression' ? nearArguments(node, tree, file, probing) : []),
    ];
  };
}
