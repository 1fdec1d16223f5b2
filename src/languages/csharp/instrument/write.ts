import { contains, type Mutant, type Span } from '../../../model/mutant.ts';
import { applyEdits, overwrite, wrap, type Edit } from '../../common/edits.ts';
import { field, parts, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { lineAround, lineStarts } from '../../common/text.ts';
import { endingOf } from '../flow.ts';
import type { Change } from '../mutators/change.ts';
import { childOfType, isLambda, ownerOfBody } from '../syntax.ts';
import { budget } from './loops.ts';
import type { Place } from './places.ts';
import { Layer, SWITCH } from './switch.ts';

/** Copies are numbered from this line on, beyond the end of any source, so a complaint's line names its mutant. */
const FIRST_COPY_LINE = 1_000_001;

/** A mutant with a switch. */
export interface Switched {
  mutant: Mutant;
  change: Change;
  place: Place;
  /** The statement or body at whose start reach is recorded, unless the place is a value, which records its own. */
  probe: Node | undefined;
}

export interface Written {
  text: string;
  /** The mutant whose copy holds a line, as the compiler counts lines. */
  copyAt(line: number): Switched | undefined;
}

const at = (site: number) => `${SWITCH}.At(${site})`;
const isArrow = (node: Node) => node.type === 'arrow_expression_clause';
const NO_WARNINGS = '#pragma warning disable';

function probeEdit(node: Node, site: number): Edit {
  if (!node.parent) return probeEdit(childOfType(node, 'global_statement')!.children[0]!, site);
  const isInList = /^(?:block|switch_section|global_statement|labeled_statement|preproc_\w+)$/.test(node.parent!.type);
  // Braces would hide what the statement declares.
  return isInList && node.type !== 'block'
    ? wrap(node, `${at(site)}; `, '', Layer.probe)
    : wrap(node, `{ ${at(site)}; `, ' }', Layer.probe);
}

/**
 * Writes each mutant as a changed copy of its place, on lines of its own. `#line` gives the original's code its own
 * lines back. Warnings are off, but for copies of whole functions, which must raise just those that the patch would.
 */
export function write(tree: Tree, switched: Switched[], loops: Map<Node, number>): Written {
  const { text } = tree;
  const starts = lineStarts(text);
  const resume = (offset: number) => `\n#line ${starts.findLastIndex((start) => start <= offset) + 1}\n`;
  const directives = tree.nodes.filter(({ type }) => /^(?:#el|#endif|preproc_(?:pragma|region|endregion)$)/.test(type));
  const lineOf = ({ start }: Span) => ({ start, end: lineAround(text, start).end });
  const pragmas = directives.filter(({ type }) => type === 'preproc_pragma');
  const copies: { from: number; to: number; of: Switched }[] = [];

  const copyOf = (each: Switched): string => {
    const { mutant, change, place, probe } = each;
    const isKept = (inner: Node) => contains(place.span, inner) && !contains(mutant, inner);
    const edits = [
      overwrite(mutant, mutant.replacement),
      ...(probe && !isArrow(probe) ? [probeEdit(probe, mutant.switch!.site)] : []),
      ...[...loops].flatMap(([loop, number]) => (isKept(loop) ? budget(tree, loop, number, change.node) : [])),
      // The other end of a region may lie outside the copy.
      ...directives
        .filter((inner) => inner.type.endsWith('region') && isKept(inner))
        .map((region) => overwrite(lineOf(region), '')),
    ];
    const { start } = place.span;
    return applyEdits(
      textOf(tree, place.span),
      edits.map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start })),
    );
  };

  const apart = (each: Switched, code: string): string => {
    const from = copies.at(-1)?.to ?? FIRST_COPY_LINE;
    copies.push({ from, to: from + code.split(/[\n\r\u0085\u2028\u2029]/).length, of: each });
    return `\n#line ${from}\n${code}${resume(each.place.span.start)}`;
  };

  const withWarnings = (code: string, { start }: Span): string => {
    const earlier = pragmas
      .filter((pragma) => pragma.start < start)
      .map((pragma) => `${textOf(tree, lineOf(pragma))}\n`);
    return `\n#pragma warning restore\n${earlier.join('')}${code}\n${NO_WARNINGS}`;
  };

  const valueEdits = ({ node, target }: Place, all: Switched[]): Edit[] => {
    const made = node.type === 'initializer_expression' ? `new ${target} ` : '';
    const converted = `${target === undefined ? '' : `${SWITCH}.As<${target}>`}(${made}`;
    const isCondition = target === 'bool';
    const choices = all.map((each, index) => {
      const { number, site } = each.mutant.switch!;
      // A call would hide what a condition proves from the compiler, and `&& true` demands a `bool` just as well.
      const copy = isCondition
        ? `(${apart(each, `(${copyOf(each)}\n) && true`)})`
        : `${converted}${apart(each, copyOf(each))})`;
      return `${index === 0 ? at(site) : `${SWITCH}.On`} == ${number} ? ${copy} : `;
    });
    return [wrap(node, `(${choices.join('')}${isCondition ? '(' : converted}`, '))', Layer.choice)];
  };

  const statementEdits = ({ node }: Place, all: Switched[]): Edit[] => {
    const choices = all.map(
      (each) => `if (${SWITCH}.On == ${each.mutant.switch!.number}) {${apart(each, copyOf(each))}} else `,
    );
    return [wrap(node, `{ ${choices.join('')}{ `, ' } }', Layer.choice)];
  };

  const probes = new Map(switched.flatMap(({ probe, mutant }) => (probe ? [[probe, mutant.switch!.site]] : [])));

  // A `case` that control can leave is an error on its own line, where a missing `return` is one on the function's.
  const bodyEdits = ({ node, span }: Place, all: Switched[]): Edit[] => {
    const owner = ownerOfBody(node);
    const ending = owner ? endingOf(tree, node) : 'void';
    const end = { value: '', yield: 'yield break;', void: !owner || isLambda(owner) ? 'break;' : 'return;' }[ending];
    const returns = ending === 'value' && parts(node)[0]?.type !== 'throw_expression' ? 'return ' : '';
    const [before, after] = isArrow(node)
      ? [`${probes.has(node) ? `${at(probes.get(node)!)}; ` : ''}${returns}`, ';']
      : ['', ''];
    const cases = all.map((each) => {
      const code = `{ ${before}${copyOf(each)}${after} }\n${NO_WARNINGS} CS0162\n${end}`;
      return apart(each, `case ${each.mutant.switch!.number}:${withWarnings(code, span)}`);
    });
    const [open, close] = [
      `{ switch (${SWITCH}.On) { ${cases.join('')}default: { ${before}`,
      `${after} } break; } ${ending === 'value' ? 'throw null; ' : ''}}`,
    ];
    if (!isArrow(node)) return [wrap(span, open, close, Layer.body)];
    const isGetter = field(owner, 'value') === node;
    return [
      overwrite(node.children[0]!, `${isGetter ? '{ get ' : ''}${open}`),
      overwrite({ start: span.end, end: span.end + 1 }, `${close}${isGetter ? ' }' : ''}`),
    ];
  };

  const byPlace = Map.groupBy(switched, ({ place }) => place);
  const writers = { value: valueEdits, statement: statementEdits, body: bodyEdits };
  const top = text.startsWith('\uFEFF') ? 1 : 0;
  const edits = [
    ...[...byPlace].flatMap(([place, all]) => writers[place.kind](place, all)),
    ...[...probes].flatMap(([node, site]) => (isArrow(node) ? [] : [probeEdit(node, site)])),
    ...[...loops].flatMap(([loop, number]) => budget(tree, loop, number)),
    // The compiler skips a `#line` in inactive code but counts its lines, and a `#pragma` may turn warnings on again.
    ...directives
      .filter(({ type }) => !type.endsWith('region'))
      .map(lineOf)
      .filter(({ end }) => end < text.length)
      .map(({ end }) => overwrite({ start: end, end: end + 1 }, `\n${NO_WARNINGS}${resume(end + 1)}`)),
  ];
  return {
    text: `${text.slice(0, top)}${NO_WARNINGS}${resume(0)}${applyEdits(text, edits).slice(top)}`,
    copyAt: (line) => copies.find(({ from, to }) => from <= line && line < to)?.of,
  };
}
