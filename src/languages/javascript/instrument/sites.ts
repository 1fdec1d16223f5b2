import type { Mutant } from '../../../model/mutant.ts';
import type { Candidate, InPlace } from '../mutators/candidate.ts';
import { inWrappers, isUsedAsReference, type Path, type Tree } from '../paths.ts';
import { joinCode } from '../splice.ts';
import { lineJoiner } from './one-line.ts';

/** Up to this length a changed copy is the fastest switch. Past it, copies of nested code would grow quadratically. */
const SHORT_COPY = 100;
const LONGEST_COPY = 2000;

export interface Proposal {
  candidate: Candidate;
  mutant: Mutant;
}

/** A place that asks whether a mutant is on. `codes` holds a copy or a change of value for each mutant. */
export type Site = { path: Path; mutants: Mutant[] } & (
  { kind: 'copy' | 'value'; codes: string[] } | { kind: 'in-place'; inPlace: InPlace }
);

/** The smallest expression around `path` that can be put in parentheses without breaking an optional chain. */
function hostOf(path: Path): Path {
  if (path.node.type !== 'CallExpression' && path.node.type !== 'MemberExpression') return path;
  let link = path;
  while (link.key === 'object' || link.key === 'callee' || link.parent.node.type === 'TSNonNullExpression')
    link = link.parent;
  if (link.parent.node.type !== 'ChainExpression') return path;
  const chain = link.parent;
  return isUsedAsReference(chain) ? hostOf(inWrappers(chain).parent) : chain;
}

/** Chooses how each mutant is switched. Those that are in no site take a real patch. */
export function planSites(tree: Tree, proposals: Proposal[]): Site[] {
  const oneLine = lineJoiner(tree);
  const sites: Site[] = [];
  const shared = {
    copy: new Map<Path, Site & { codes: string[] }>(),
    value: new Map<Path, Site & { codes: string[] }>(),
  };

  function share(kind: 'copy' | 'value', path: Path, mutant: Mutant, code: string): void {
    let site = shared[kind].get(path);
    if (!site) {
      site = { kind, path, mutants: [], codes: [] };
      shared[kind].set(path, site);
      sites.push(site);
    }
    site.mutants.push(mutant);
    site.codes.push(code);
  }

  function changedCopy({ node: host, pinned }: Path, { span, pieces }: Candidate, limit: number): string | undefined {
    const all = [{ start: host.start, end: span.start }, ...pieces, { start: span.end, end: host.end }];
    const kept = all.reduce((sum, piece) => sum + (typeof piece === 'string' ? 0 : piece.end - piece.start), 0);
    if (pinned || kept > limit) return undefined;
    const parts = all.map((piece) => (typeof piece === 'string' ? piece : oneLine(piece)));
    return parts.every((part) => part !== undefined) ? joinCode(parts) : undefined;
  }

  for (const { candidate, mutant } of proposals) {
    const { path, change } = candidate;
    if (path.frozen || mutant.setAside !== undefined) continue;
    if (change) {
      share('value', path, mutant, change);
      continue;
    }
    const host = candidate.copyable ? hostOf(path) : path;
    const inPlace = host === path || candidate.inPlace?.keepsChain ? candidate.inPlace : undefined;
    const copy = candidate.copyable ? changedCopy(host, candidate, inPlace ? SHORT_COPY : LONGEST_COPY) : undefined;
    // A loop in a copy has no budget.
    if (copy !== undefined && !(inPlace && /\b(?:for|while)\b/.test(copy))) share('copy', host, mutant, copy);
    else if (inPlace) sites.push({ kind: 'in-place', path, mutants: [mutant], inPlace });
  }
  return sites;
}
