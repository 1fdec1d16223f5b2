import { RUNTIME_IMPORT } from '../../../host/go-runtime.ts';
import type { Complaint } from '../../../model/complaint.ts';
import type { Mutated } from '../../../model/language.ts';
import { contains, type Mutant } from '../../../model/mutant.ts';
import { applyEdits, wrap, type Edit } from '../../common/edits.ts';
import { closest, descendants, parts, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { lineFinder } from '../../common/text.ts';
import { kindOfType } from '../kinds.ts';
import type { Names } from '../names.ts';
import { calleeOf } from '../syntax.ts';
import { choiceAt, LINE_MARK, type Site } from './choices.ts';
import { hostOf } from './hosts.ts';
import { keptVariables, loopBudgets } from './scaffolding.ts';

/** Copies make a long function grow with the square of its length. Past this, a patch builds sooner. */
const MOST_COPIED = 2_000_000;
const WANTED_TYPE = /\) as (\S+) value in /;

/** A declaration of the top level. Each complaint that no mutant explains costs it some of its instrumentation. */
interface Part {
  top: Node;
  sites: Site[];
  instrumentation: 'whole' | 'ungauged' | 'none';
}

function sitesOf(tree: Tree, changes: { node: Node; mutant: Mutant }[], lineOf: (offset: number) => number): Site[] {
  const sites = new Map<Node, Site>();
  for (const { node, mutant } of changes) {
    const host = mutant.setAside === undefined ? hostOf(node, mutant.replacement, tree) : undefined;
    if (!host) continue;
    const converter = calleeOf(tree, host.node.parent?.parent);
    const type = kindOfType(converter) === 'number' ? converter : undefined;
    const site = sites.getOrInsert(host.node, { ...host, line: lineOf(host.start), mutants: [], type });
    site.mutants.push(mutant);
  }
  return [...sites.values()].sort((a, b) => a.start - b.start);
}

function editsOf({ top, sites, instrumentation }: Part, tree: Tree, names: Names): Edit[] {
  if (instrumentation === 'none' || tree.errors.some((error) => contains(top, error))) return [];
  const live = sites.filter(({ mutants }) => mutants.some((mutant) => mutant.switch));
  const kept = keptVariables(
    top,
    tree,
    names,
    live.filter(({ kind, node }) => kind === 'statements' && /_list$|_declaration$/.test(node.type)),
  );
  const scaffolds = [...loopBudgets(top, tree, instrumentation === 'whole'), ...kept];
  const ungauged = [...loopBudgets(top, tree, false), ...kept];
  const labels = descendants(top).filter(({ type }) => type === 'label_name');
  return [
    ...scaffolds.flatMap(({ edits }) => edits),
    ...live.map((site) => choiceAt(site, { tree, labels, scaffolds, ungauged })),
  ];
}

/** For each line of an instrumented text, the line of the source that it counts as, and the switch whose copy it is in. */
function originsIn(text: string): { line: number; number: number }[] {
  let origin = { line: 0, number: NaN };
  return text.split('\n').map((code) => {
    const [, number, line] = LINE_MARK.exec(code) ?? [];
    return (origin = line
      ? { line: Number(line), number: Number.parseInt(number!) }
      : { ...origin, line: origin.line + 1 });
  });
}

/** Writes every mutant in behind a switch, and takes out again those that the compiler rejects. */
export function instrument(
  tree: Tree,
  names: Names,
  changes: { node: Node; mutant: Mutant }[],
  firstNumber: number,
): Mutated {
  const lineOf = lineFinder(tree.text);
  const tops = new Map(
    parts(tree.root).map((top): [Node, Part] => [top, { top, sites: [], instrumentation: 'whole' }]),
  );
  const clause = parts(tree.root).find(({ type }) => type === 'package_clause')!;
  // cgo rewrites a file before the compiler sees it, so a complaint could not be traced.
  const usesC = tree.nodes.some((node) => node.field === 'path' && textOf(tree, node) === '"C"');
  const switches = new Map<number, { site: Site; mutant: Mutant; part: Part }>();
  const copied = new Map<Part, number>();
  let nextNumber = firstNumber;
  for (const site of usesC ? [] : sitesOf(tree, changes, lineOf)) {
    const part = tops.get(closest(site.node, ({ parent }) => parent === tree.root)!)!;
    const size = (copied.get(part) ?? 0) + (site.end - site.start) * site.mutants.length;
    if (size > MOST_COPIED) continue;
    copied.set(part, size);
    part.sites.push(site);
    const first = nextNumber;
    for (const mutant of site.mutants) {
      switches.set(nextNumber, { site, mutant, part });
      mutant.switch = { number: nextNumber++, site: first };
    }
  }

  const write = () => {
    const edits = [...tops.values()].flatMap((part) => editsOf(part, tree, names));
    return edits.length === 0
      ? tree.text
      : applyEdits(tree.text, [wrap(clause, '', `;import __rc ${RUNTIME_IMPORT}`, 0), ...edits]);
  };
  let latest = usesC ? tree.text : write();

  function retype(site: Site, message: string): void {
    const wanted = site.type === undefined ? WANTED_TYPE.exec(message)?.[1] : undefined;
    if (wanted) site.type = wanted;
    else for (const mutant of site.mutants) delete mutant.switch;
  }

  function amend(complaints: Complaint[]): string | undefined {
    const origins = originsIn(latest);
    const values = new Map<Site, string>();
    const unexplained = new Set<Part>();
    const blamed: { mutant: Mutant; part: Part; message: string }[] = [];
    for (const { line: written, message } of complaints) {
      const { line = 0, number = NaN } = origins[written - 1] ?? {};
      const isOnLine = ({ start, end }: Site | Node) => lineOf(start) <= line && line <= lineOf(end);
      const around = [...tops.values()].filter(({ top }) => isOnLine(top));
      const picked = around
        .flatMap(({ sites }) => sites)
        .filter((site) => site.kind === 'value' && isOnLine(site) && site.mutants[0]!.switch);
      const named = /__rc\.At\((\d+)\)/.exec(message)?.[1];
      const copy = switches.get(named ? Number(named) : number);
      if (copy?.site.kind === 'value') values.getOrInsert(copy.site, message);
      else if (switches.has(number)) blamed.push({ ...switches.get(number)!, message });
      else if (picked.length > 0) for (const site of picked) values.set(site, '');
      else for (const part of around) unexplained.add(part);
    }
    for (const [site, message] of values) retype(site, message);
    for (const { mutant, part, message } of blamed) {
      // What is wrong with the code around the switches is wrong in each copy of it too.
      if (unexplained.has(part) || !mutant.switch) continue;
      delete mutant.switch;
      if (!/__rc|\blabel\b/.test(message)) mutant.unbuildable = message;
    }
    for (const part of unexplained) {
      const canUngauge = part.instrumentation === 'whole' && textOf(tree, part.top).includes('for');
      part.instrumentation = canUngauge ? 'ungauged' : 'none';
      if (!canUngauge) for (const { mutants } of part.sites) for (const mutant of mutants) delete mutant.switch;
    }
    const before = latest;
    latest = write();
    return latest !== before
      ? latest
      : [...unexplained].some((part) => part.instrumentation === 'ungauged')
        ? amend(complaints)
        : undefined;
  }

  return {
    mutants: changes.map(({ mutant }) => mutant),
    instrumented: latest,
    nextNumber,
    amend: usesC ? undefined : amend,
  };
}
