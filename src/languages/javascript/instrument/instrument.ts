import type { Node } from 'oxc-parser';
import { isModuleExports } from '../mutators/literals.ts';
import type { Path, Tree } from '../paths.ts';
import { dottedName, isFunction, isLoop, keyName, type AnyFunction } from '../syntax.ts';
import { countCalls, countTurns } from './budgets.ts';
import { wrap, type Edit } from '../../common/edits.ts';
import { Layer } from './layers.ts';
import { BOARD, boardAt, header } from './header.ts';
import { lacksSemicolon } from './one-line.ts';
import { planSites, type Proposal } from './sites.ts';
import { taps } from './taps.ts';

export interface InstrumentOptions {
  guestPath: string;
  firstNumber: number;
  typeChecked: boolean;
}

/** A conditional that picks one of `codes` by the value of `selector`, which counts from `first`. */
function selection(selector: string, first: number, codes: string[]): string {
  return codes
    .map((code, index) => (index < codes.length - 1 ? `${selector}===${first + index}?${code}:` : code))
    .join('');
}

/** Wraps an expression that becomes an argument or a branch, where a bare comma would end it. */
function wrapOperand(node: Node, open: string, close: string, layer: number): Edit {
  return node.type === 'SequenceExpression'
    ? wrap(node, `${open}(`, `)${close}`, layer)
    : wrap(node, open, close, layer);
}

/** Node reads the named exports of `module.exports = {...}` from its text, so they are repeated in code that never runs. */
function exportHint({ node, parent }: Path, text: string): Edit[] {
  if (!isModuleExports(node) || node.right.type !== 'ObjectExpression' || parent.node.type !== 'ExpressionStatement')
    return [];
  const names = node.right.properties.flatMap((field) => {
    if (field.type === 'Property') return field.computed ? [] : [`${JSON.stringify(keyName(field))}:${BOARD}`];
    const isReexport = field.argument.type === 'CallExpression' && dottedName(field.argument.callee) === 'require';
    return isReexport ? [text.slice(field.start, field.end).replaceAll(/[\r\n]/g, '')] : [];
  });
  return [wrap(node, '', `,0&&(module.exports={${names.join(',')}})`, Layer.step)];
}

/** The edits that write switches and budgets into a script. Gives each mutant that can be switched its `switch`. */
export function instrument(
  tree: Tree,
  proposals: Proposal[],
  options: InstrumentOptions,
): { edits: Edit[]; nextNumber: number } {
  const edits: Edit[] = [];
  const framed = new Set<Path>();
  const changers = new Map<string, string>();
  let nextNumber = options.firstNumber;

  for (const site of planSites(tree, proposals)) {
    const { path } = site;
    const number = nextNumber;
    for (const mutant of site.mutants) mutant.switch = { number: nextNumber++, site: number };
    const board = boardAt(path);
    const on = `${board}.at(${number})`;
    if (site.kind === 'in-place') {
      const { frame } = site.inPlace;
      if (frame && !framed.has(path)) edits.push(...frame);
      if (frame) framed.add(path);
      edits.push(...site.inPlace.edits(on));
    } else if (site.kind === 'copy') {
      edits.push(wrapOperand(path.node, `(${on}?${selection(`${BOARD}.m`, number, site.codes)}:`, ')', Layer.choice));
    } else {
      const changer = selection('o', 0, site.codes);
      const name = changers.getOrInsert(changer, `${BOARD}${changers.size}`);
      const holder = path.parent.node;
      const label = holder.type === 'Property' && holder.shorthand ? `${keyName(holder)}:` : ' ';
      edits.push(wrapOperand(path.node, `${label}${board}.v(${number},`, `,${name})`, Layer.value));
    }
  }

  // Switches begin and end with parentheses, which would join two statements that only a line break parts.
  const repairs = [...tree.paths, ...tree.unvisited.map((node) => ({ node }))]
    .filter((statement) => lacksSemicolon(statement, tree.text))
    .map(({ node }) => wrap(node, '', ';', Layer.semicolon));
  for (const path of tree.paths) {
    const { node } = path;
    if (path.frozen) continue;
    if (isFunction(node)) edits.push(...countCalls(path as Path<AnyFunction>));
    else if (isLoop(node)) edits.push(...countTurns(path, node.body, nextNumber++));
    else repairs.push(...exportHint(path, tree.text));
  }

  if (edits.length === 0) return { edits, nextNumber };
  const declarations = [...changers].map(([code, name]) => `function ${name}(v,o){return ${code}}`).join('');
  const tapped = taps(tree, options.firstNumber);
  return {
    edits: edits.concat(
      repairs,
      tapped.edits,
      header(tree, options.guestPath, declarations + tapped.prologue, options.typeChecked),
    ),
    nextNumber,
  };
}
