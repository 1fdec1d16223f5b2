import type { MutateOptions, Skipped } from '../../model/language.ts';
import type { Mutant, Source } from '../../model/mutant.ts';
import { identifier } from './identity.ts';
import { commentedReasons } from './ignore-comments.ts';
import { refusal } from './limits.ts';
import { commentsOf } from './nodes.ts';
import { occasionOf } from './occasion.ts';
import type { Tree } from './syntax-tree.ts';
import { Unreadable } from './unreadable.ts';

/** A mutant before it has its id. */
export type Draft = Omit<Mutant, 'id' | 'file'>;

/** The tree of a file that is worth mutating, or why it is not. */
export function treeToMutate({ file, text }: Source, parse: (text: string) => Tree): Tree | Skipped {
  const reason = refusal(file, text);
  if (reason) return { file, reason };
  try {
    return parse(text);
  } catch (error) {
    if (error instanceof Unreadable) return { file, reason: error.message };
    throw error;
  }
}

/** Makes mutants of the proposals that are wanted and change something new, in source order. */
export function adopt<Proposal extends { draft: Draft; alias?: string | undefined }>(
  file: string,
  tree: Tree,
  proposals: Proposal[],
  { wanted }: Pick<MutateOptions, 'wanted'>,
): (Proposal & { mutant: Mutant })[] {
  const identify = identifier(file, tree.text);
  const commentedReason = commentedReasons(commentsOf(tree));
  const made = new Set<string>();
  const inOrder = proposals.toSorted(({ draft: a }, { draft: b }) => a.start - b.start || b.end - a.end);
  return inOrder.flatMap((proposal) => {
    const { draft } = proposal;
    const { start, end, replacement, family, statement } = draft;
    // Every proposal is named, so that an id does not depend on which of its look-alikes are wanted.
    const mutant: Mutant = {
      id: identify(draft),
      file,
      ...draft,
      statement: { start: statement.start, end: statement.end },
    };
    const change = `${start} ${end} ${replacement}`;
    if (!wanted(family, draft) || made.has(change) || replacement === tree.text.slice(start, end)) return [];
    made.add(change);
    const reason = commentedReason({ span: draft, family, alias: proposal.alias });
    if (reason !== undefined) mutant.setAside = reason;
    const occasion = occasionOf(mutant, tree.text);
    if (occasion) mutant.occasion = occasion;
    return [{ ...proposal, mutant }];
  });
}
