import { loadParser, type Tree } from '../common/syntax-tree.ts';
import { regroup } from './regroup.ts';

const parseLoosely = await loadParser('tree-sitter-c-sharp/tree-sitter-c_sharp.wasm');
const regrouped = new WeakSet<Tree>();

export function parse(text: string): Tree {
  const tree = parseLoosely(text);
  if (!regrouped.has(tree)) regrouped.add(regroup(tree));
  return tree;
}
