/** Why redcheck cannot go on, and what the user can do about it. `usage` exits 2 and `unjudged` exits 3. */
export class Problem extends Error {
  readonly kind: 'usage' | 'unjudged';
  readonly remedy: string;

  constructor(kind: Problem['kind'], cause: string, remedy: string) {
    super(cause);
    this.name = 'Problem';
    this.kind = kind;
    this.remedy = remedy;
  }
}
