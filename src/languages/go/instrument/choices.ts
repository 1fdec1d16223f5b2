import { contains, type Mutant } from '../../../model/mutant.ts';
import { applyEdits, overwrite, wrap, type Edit } from '../../common/edits.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { NEVER_RUN } from '../mutators/statements.ts';
import type { Host } from './hosts.ts';
import { Layer, renamedLabels, type Scaffold } from './scaffolding.ts';

/** A host with its mutants, whose numbers follow one another. */
export interface Site extends Host {
  line: number;
  mutants: Mutant[];
  /** For a `value`: the type that the compiler has asked for. */
  type?: string | undefined;
}

/** What the copies in one declaration of the top level need besides their change. */
export interface Surroundings {
  tree: Tree;
  labels: Node[];
  scaffolds: Scaffold[];
  /** Where the change lies in a loop's head, that head tells nothing of how far the loop has come. */
  ungauged: Scaffold[];
}

/**
 * Starts a line that counts as `line` of the source, so that panics and `runtime.Caller` tell what they would without
 * switches. The compiler's columns give out at 255, so the line also says whose copy it begins.
 */
const lineFor = (line: number, mutant?: Mutant) => `\n/*rc ${mutant?.switch!.number ?? ''}*//*line :${line}:1*/`;
export const LINE_MARK = /^\/\*rc (\d*)\*\/\/\*line :(\d+):1\*\//;

function copyOf(site: Site, mutant: Mutant, { tree, labels, scaffolds, ungauged }: Surroundings): string {
  // Code that a patch keeps only so that its variables are used need not be in a copy.
  if (mutant.start === site.start && mutant.replacement.startsWith(NEVER_RUN)) return lineFor(site.line, mutant);
  const isKept = ({ node }: Scaffold) => contains(site, node) && !contains(mutant, node);
  const isInHead = ({ node, edits }: Scaffold) => node.start <= mutant.start && mutant.end <= edits.at(-1)!.start;
  const edits = [
    overwrite(mutant, mutant.replacement),
    ...scaffolds.flatMap((scaffold, index) =>
      isKept(scaffold) ? (isInHead(scaffold) ? ungauged[index]! : scaffold).edits : [],
    ),
    ...renamedLabels(labels, site, `_${mutant.switch!.number}`, tree).filter((edit) => !contains(mutant, edit)),
  ];
  const shifted = edits.map((edit) => ({ ...edit, start: edit.start - site.start, end: edit.end - site.start }));
  return lineFor(site.line, mutant) + applyEdits(tree.text.slice(site.start, site.end), shifted);
}

/** Writes the choice between a site's changed copies and its own code. */
export function choiceAt(site: Site, surroundings: Surroundings): Edit {
  const { kind, line, type } = site;
  const mutants = site.mutants.filter((mutant) => mutant.switch);
  const numbers = mutants.map((mutant) => mutant.switch!.number);
  const copies = mutants.map((mutant) => copyOf(site, mutant, surroundings));
  const at = `__rc.At(${mutants[0]!.switch!.site})`;
  const isOn = (index: number) => `${index === 0 ? at : '__rc.On'}==${numbers[index]}`;
  const layer = site.node.type === 'statement_list' ? Layer.list : Layer.choice;
  if (kind === 'statements') {
    return wrap(
      site,
      `${copies.map((copy, index) => `if ${isOn(index)}{${copy}}else `).join('')}{${lineFor(line)}`,
      '}',
      layer,
    );
  }
  if (kind === 'condition') {
    const changed = copies.map((copy, index) => `${isOn(index)}&&(${copy})||`).join('');
    return wrap(site, `(${changed}(__rc.On<${numbers[0]}||__rc.On>${numbers.at(-1)})&&(${lineFor(line)}`, '))', layer);
  }
  return wrap(
    site,
    `__rc.Pick${type ? `[${type}]` : ''}(${at},[]int{${numbers}},${copies},${lineFor(line)}`,
    ')',
    layer,
  );
}
