const wordsOf = ({ kind, message, remedy }) => `${kind}: ${message} | ${remedy}`;

/** The kind, cause and remedy of the `Problem` that some work ends in, as one text. Nothing if it succeeds. */
export function refusalOf(work) {
  if (work instanceof Promise) return work.then(() => undefined, wordsOf);
  try {
    return void work();
  } catch (problem) {
    return wordsOf(problem);
  }
}
