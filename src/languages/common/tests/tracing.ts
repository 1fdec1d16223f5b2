import type { Complaint } from '../../../model/complaint.ts';
import type { Assertion } from '../../../model/test-code.ts';
import { applyEdits, wrap, type Edit } from '../edits.ts';
import { descendants } from '../nodes.ts';
import type { Node } from '../syntax-tree.ts';
import { Layer, type Claim } from './dialect.ts';
import type { Origins } from './origins.ts';

/** One assertion, and how much of it is traced. */
export interface Traced {
  assertion: Assertion;
  claim: Claim;
  operands: Node[];
  lines: { first: number; last: number };
  /** Its place in `EXTENTS`. */
  extent: number;
}

/** Each time that the compiler rejects the tracing of an assertion, it gets the next of these. */
const EXTENTS = ['all', 'subject', 'runs', 'nothing'] as const;

/** The code of an expression on one line, so that a copy of it moves no other line. */
export function copyOf(node: Node, { tree: { text } }: Pick<Origins, 'tree'>): string | undefined {
  const code = text.slice(node.start, node.end);
  if (!/[\r\n]/.test(code)) return code;
  const spansLines = ({ type, start, end }: Node) => /string/.test(type) && /[\r\n]/.test(text.slice(start, end));
  return /\/\//.test(code) || descendants(node).some(spansLines) ? undefined : code.replaceAll(/\s*[\r\n]\s*/g, ' ');
}

function editsOf({ assertion: { number }, claim, operands, extent }: Traced, origins: Origins): Edit[] {
  const { dialect } = origins;
  const level = EXTENTS[extent];
  if (level === 'nothing') return [];
  const asides: string[] = [];
  const edits: Edit[] = [];
  for (const [index, node] of (level === 'runs' ? [] : operands).entries()) {
    if (level === 'subject' && (index > 0 || claim.standIn)) break;
    // A constant would lose its conversions in a call, so the witness is given a copy of it. But a member may be
    // safe to read only after the check of its holder.
    const isGuarded = operands.some((other) => origins.text(node).startsWith(`${origins.text(other)}.`));
    const isAside = index > 0 && !isGuarded && origins.mayBeConstant(node);
    const aside = claim.standIn ?? (isAside ? copyOf(node, origins) : undefined);
    if (!claim.standIn && !dialect.canWrap(node)) continue;
    if (aside) asides.push(`,${index},${aside}`);
    else if (!isAside) edits.push(wrap(node, ` ${dialect.witness}.See(${number},${index},`, ')', Layer.value));
  }
  return [...edits, ...claim.frame(`${dialect.witness}.Begin(${number}${asides.join('')})`, number)];
}

/** A test file with its assertions reporting to the witness, as far as the compiler lets them. */
export class Tracing {
  readonly #all: Traced[];
  readonly #origins: Origins;
  #fakes: Edit[];

  constructor(all: Traced[], fakes: Edit[], origins: Origins) {
    this.#all = all;
    this.#fakes = fakes;
    this.#origins = origins;
  }

  text(): string {
    const { tree, dialect } = this.#origins;
    const edits = [...this.#all.flatMap((traced) => editsOf(traced, this.#origins)), ...this.#fakes];
    return edits.length > 0 ? applyEdits(tree.text, [...dialect.header(tree), ...edits]) : tree.text;
  }

  /** A complaint that lies in no assertion, such as one about a variable that an assertion assigns, blames them all. */
  amend(complaints: Complaint[]): string | undefined {
    const before = this.text();
    for (;;) {
      const left = this.#all.filter(({ extent }) => EXTENTS[extent] !== 'nothing');
      const blamed = new Set(complaints.flatMap(({ line }) => innermostAt(line, left)));
      if (left.length + this.#fakes.length === 0) return undefined;
      if (blamed.size === 0) this.#fakes = [];
      for (const traced of blamed.size > 0 ? blamed : left) this.#reduce(traced);
      const text = this.text();
      if (text !== before) return text;
    }
  }

  #reduce(traced: Traced): void {
    const written = () => JSON.stringify(editsOf(traced, this.#origins));
    const before = written();
    while (EXTENTS[traced.extent] !== 'nothing' && written() === before) traced.extent += 1;
    if (EXTENTS[traced.extent] === 'runs') traced.assertion.hidden = 'values';
    if (EXTENTS[traced.extent] === 'nothing') traced.assertion.hidden = 'runs';
  }
}

function innermostAt(line: number, all: Traced[]): Traced[] {
  const around = all.filter(({ lines }) => lines.first <= line && line <= lines.last);
  const height = ({ lines }: Traced) => lines.last - lines.first;
  return around.filter((traced) => around.every((other) => height(traced) <= height(other)));
}
