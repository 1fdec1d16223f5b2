import { loadParser } from '../common/syntax-tree.ts';

export const parse = await loadParser('tree-sitter-go/tree-sitter-go.wasm');
