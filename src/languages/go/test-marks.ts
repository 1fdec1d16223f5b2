import { RUNTIME_IMPORT } from '../../host/go-runtime.ts';
import { applyEdits, wrap } from '../common/edits.ts';
import { closest, field, parts, textOf } from '../common/nodes.ts';
import type { Node, Tree } from '../common/syntax-tree.ts';
import { lineAt } from '../common/text.ts';
import { parse } from './parse.ts';
import { calleeOf, isFunction } from './syntax.ts';

/** The call by which a function tells the runtime that its goroutine belongs to a test. */
function entrance(node: Node, tree: Tree, place: () => string): string | undefined {
  const name = textOf(tree, field(node, 'name'));
  const parameters = parts(field(node, 'parameters'));
  const t = parameters.find((parameter) => /^\*(testing\.)?[TF]$/.test(textOf(tree, field(parameter, 'type'))));
  const given = textOf(tree, field(t ?? parts(field(node, 'receiver'))[0], 'name'));
  if (node.type === 'function_declaration' && name.startsWith('Example') && parameters.length === 0) {
    return `defer __rcTest.Example("${name}",${place()})();`;
  }
  const suite = textOf(
    tree,
    field(
      parts(
        field(
          closest(node.parent, ({ type }) => type === 'method_declaration'),
          'receiver',
        ),
      )[0],
      'name',
    ),
  );
  if (suite && parameters.length === 0 && calleeOf(tree, node.parent!.parent) === `${suite}.Run`)
    return `__rcTest.Enter(${suite},${place()});`;
  // A method may be a test of a suite, which holds its `*testing.T`.
  const isTest = t !== undefined || name.startsWith('Test');
  return isTest && given && given !== '_' ? `__rcTest.Enter(${given},${place()});` : undefined;
}

/** A test file in which each test and subtest makes itself known. `file` is what it then gives as its place. */
export function markTests(text: string, file: string): string {
  if (text.includes('import __rcTest ')) return text;
  const tree = parse(text);
  const edits = tree.nodes.filter(isFunction).flatMap((node) => {
    const brace = field(node, 'body')?.children[0];
    const call = brace && entrance(node, tree, () => JSON.stringify(`${lineAt(text, node.start)} ${file}`));
    return call ? [wrap(brace, '', call, 0)] : [];
  });
  const clause = parts(tree.root).find(({ type }) => type === 'package_clause');
  // With or without tests of its own, the file links the runtime into its binary.
  const linking = `;import __rcTest ${RUNTIME_IMPORT}`;
  return clause ? `${applyEdits(text, [wrap(clause, '', linking, 0), ...edits])}\nvar _ = __rcTest.On\n` : text;
}
