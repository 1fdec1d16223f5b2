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

  /** Whatever was thrown, as something to tell the user. */
  static from(error: unknown): Problem {
    if (error instanceof Problem) return error;
    const detail = error instanceof Error ? (error.stack ?? error.message) : String(error);
    return new Problem(
      'unjudged',
      `Stopped by an unexpected error.\n${detail}`,
      'If the cause is not in your project, please report it as a bug.',
    );
  }
}
