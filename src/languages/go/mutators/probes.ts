import type { Probing } from '../../../model/language.ts';
import { closest, field, parts } from '../../common/nodes.ts';
import type { Node } from '../../common/syntax-tree.ts';
import { isFunction, resultTypes, symbolOf } from '../syntax.ts';
import { callOf, isLiteral, WITNESS } from '../tests/syntax.ts';
import type { Change, File, Mutator } from './proposal.ts';

/** The witness leaves these as they are, or the usual mutants already flip them. */
const WITHOUT_NEAR_MISS = /^(?:bool$|\*|func\b|chan\b|<-)/;

function nearAnswers(statement: Node, { tree, text }: File): Change[] {
  const values = parts(parts(statement)[0]);
  const types = resultTypes(closest(statement, isFunction)).map(text);
  return (values.length === types.length ? values : []).flatMap((node, index): Change[] => {
    const type = types[index]!;
    if (WITHOUT_NEAR_MISS.test(type) || (type === 'error' && node.type === 'nil') || type.includes('\n')) return [];
    const description = `\`${symbolOf(tree, node)}\` can return a near miss`;
    return [{ node, family: 'NearAnswer', description, replacement: `${WITNESS}.Near[${type}](${text(node)})` }];
  });
}

function nearArguments(node: Node, { tree, text, quote }: File, path: string, { fakes }: Probing): Change[] {
  const { name, args } = callOf(node, tree)!;
  const isPassed = (arg: Node) => !isLiteral(arg) && arg.type !== 'variadic_argument' && !isFunction(arg);
  return (fakes.has(name) ? args.filter(isPassed) : []).map((arg) => ({
    node: arg,
    family: 'NearArgument',
    description: `the argument ${quote(arg, 'here')} of ${quote(field(node, 'function')!, name)} can be wrong`,
    replacement: `${WITNESS}.Pass("${name}",${JSON.stringify(`${path}:${arg.start}`)},${text(arg)})`,
  }));
}

/** Changes that only red-checking needs: they ask what one test would notice, and are never listed as survivors. */
export function probes(path: string, probing: Probing): Mutator {
  return (node, file) => {
    if (node.type === 'return_statement') return nearAnswers(node, file);
    return node.type === 'call_expression' && closest(node, isFunction) ? nearArguments(node, file, path, probing) : [];
  };
}
