import { loadParser } from '../common/syntax-tree.ts';

export const parse = await loadParser('tree-sitter-c-sharp/tree-sitter-c_sharp.wasm');
