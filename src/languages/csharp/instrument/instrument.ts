import type { Complaint } from '../../../model/complaint.ts';
import type { Mutated, MutateOptions } from '../../../model/language.ts';
import type { Mutant } from '../../../model/mutant.ts';
import { closest } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { lineStarts } from '../../common/text.ts';
import type { Change } from '../mutators/change.ts';
import { functionOf, isMember, isStatement } from '../syntax.ts';
import { mayWarn } from '../warnings.ts';
import { needsBudget } from './loops.ts';
import { placeFinder, type Place } from './places.ts';
import { write, type Switched, type Written } from './write.ts';

/** Copies grow with the square of a function's length. Beyond this many characters of one place, a mutant is a patch. */
const MOST_COPIED = 3_000_000;

/** Complaints about the paths through a function, which another mutant's copy may be to blame for. */
const ABOUT_FLOW = /^CS(?:016[135]|017[017]|0188|0269|0843|1643|8070)\b/;

/** A member's switches as planned, then each a copy of all of it, then none. */
type Stage = 'planned' | 'whole' | 'withdrawn';

/** The first statement that runs with the node and in the same call as its switch, so that reach means the switch was seen. */
function probeOf(node: Node, place: Place): Node | undefined {
  if (place.kind === 'value') return undefined;
  const owner = place.node.parent && functionOf(place.node);
  const isProbe = (around: Node) =>
    isStatement(around) && around.type !== 'local_function_statement' && functionOf(around) === owner;
  return closest(node, (around) => around === place.node || isProbe(around));
}

/** The compiler's complaint as it would be about the patch, which is in no `case`. */
function forPatch(message: string, { mutant }: Switched): string {
  return message.includes(`'case ${mutant.switch!.number}:'`) ? 'CS0161: not all code paths return a value' : message;
}

/** Switches the mutants in, and gives the means to answer the compiler. `code` is all that may be instrumented. */
export function instrument(
  tree: Tree,
  code: Node[],
  proposals: { change: Change; mutant: Mutant }[],
  { firstNumber, warningsAreErrors }: MutateOptions,
): Omit<Mutated, 'mutants'> {
  const findPlace = placeFinder(tree);
  const firstLoop = firstNumber + proposals.length;
  const loops = code.filter((node) => needsBudget(tree, node)).map((loop, index) => [loop, firstLoop + index] as const);
  const stages = new Map<Node, Stage>();
  const memberOf = (node: Node) => closest(node, isMember) ?? tree.root;
  const stageOf = (node: Node) => stages.get(memberOf(node)) ?? 'planned';

  const placeOf = (change: Change): Place | undefined => {
    const stage = stageOf(change.node);
    if (stage !== 'planned') return stage === 'whole' ? findPlace(change, 'member') : undefined;
    return findPlace(change, warningsAreErrors && mayWarn(tree, change) ? 'function' : 'least');
  };

  const plan = (): Written => {
    const sites = new Map<Node, number>();
    const copied = new Map<Place, number>();
    const switched = proposals.flatMap(({ change, mutant }, index): Switched[] => {
      delete mutant.switch;
      const place = mutant.setAside === undefined && mutant.unbuildable === undefined ? placeOf(change) : undefined;
      if (!place) return [];
      copied.set(place, (copied.get(place) ?? 0) + place.span.end - place.span.start);
      if (copied.get(place)! > MOST_COPIED) return [];
      const probe = probeOf(change.node, place);
      const number = firstNumber + index;
      mutant.switch = { number, site: sites.getOrInsert(probe ?? place.node, number) };
      return [{ mutant, change, place, probe }];
    });
    return write(tree, switched, new Map(loops.filter(([loop]) => stageOf(loop) !== 'withdrawn')));
  };

  const membersAt = (line: number): Node[] => {
    const starts = lineStarts(tree.text);
    const [start, end] = [starts[line - 1] ?? Infinity, starts[line] ?? Infinity];
    const all = [
      ...new Set([...proposals.map(({ change }) => change.node), ...loops.map(([loop]) => loop)].map(memberOf)),
    ];
    const there = all.filter((member) => member !== tree.root && member.start < end && start < member.end);
    return there.length > 0 ? there : all.includes(tree.root) ? [tree.root] : all;
  };

  let written = plan();
  const amend = (complaints: Complaint[]): string | undefined => {
    const blamed = complaints.map((complaint) => ({ ...complaint, copy: written.copyAt(complaint.line) }));
    const lines = new Set(blamed.filter(({ copy }) => !copy).map(({ line }) => line));
    const troubled = new Set([...lines].flatMap(membersAt));
    for (const { copy, message } of blamed) {
      if (!copy) continue;
      // Every copy of a whole member is on its own. One of a part sees the paths that other mutants open.
      const isAlone = copy.place === findPlace(copy.change, 'member');
      if (isAlone || !ABOUT_FLOW.test(message)) copy.mutant.unbuildable ??= forPatch(message, copy);
      else troubled.add(memberOf(copy.change.node));
    }
    for (const member of troubled) stages.set(member, stageOf(member) === 'planned' ? 'whole' : 'withdrawn');
    const before = written.text;
    written = plan();
    return written.text === before ? undefined : written.text;
  };
  return { instrumented: written.text, nextNumber: firstLoop + loops.length, amend };
}
