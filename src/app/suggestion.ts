import leven from 'leven';

/** A question that offers the known word which the user most likely meant, if any is near. */
export function didYouMean(word: string, known: readonly string[]): string | undefined {
  const [best] = known
    .map((candidate) => ({ candidate, distance: leven(word.toLowerCase(), candidate.toLowerCase()) }))
    .sort((a, b) => a.distance - b.distance);
  const tolerance = Math.min(3, Math.ceil(word.length / 3));
  return best && best.distance <= tolerance ? `Did you mean "${best.candidate}"?` : undefined;
}
