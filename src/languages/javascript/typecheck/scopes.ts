import type { Source, Span } from '../../../model/mutant.ts';
import { parseScripts } from '../parse.ts';
import { walk } from '../paths.ts';
import { isFunction } from '../syntax.ts';
import type { Candidate } from './batches.ts';

/** Gives the surroundings of any span of the source. */
export function scopesOf(source: Source): (span: Span) => Pick<Candidate, 'scope' | 'interior'> {
  const scripts = parseScripts(source);
  const nodes = scripts.flatMap((script) => walk(script).paths.flatMap(({ node, owner }) => (owner ? [] : node)));
  const functions = nodes.filter(isFunction);
  const statements = scripts.flatMap(({ program }) => program.body);
  return (span) => {
    const holds = ({ start, end }: Span) => start <= span.start && span.end <= end;
    const around = functions.find(holds);
    const { start, end } = around ?? statements.find(holds) ?? { start: 0, end: source.text.length };
    const interior = around ? { start: around.id?.end ?? start, end } : { start: span.start, end: span.end };
    return { scope: { start, end }, interior };
  };
}
