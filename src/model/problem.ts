type SystemError = Error & { code?: string; path?: string };

const PERMISSION: [string, string] = ['permission is denied', 'Change its permissions, or run redcheck as its owner.'];

/** The cause and remedy of what the system refuses for no fault of redcheck's. */
const SYSTEM_FAULTS = new Map<unknown, [cause: string, remedy: string]>(
  Object.entries({
    EACCES: PERMISSION,
    EPERM: PERMISSION,
    EROFS: ['its disk is read-only', 'Run redcheck in a copy that can be written to.'],
    ENOSPC: ['its disk is full', 'Free some space, and run again.'],
    EBUSY: ['another program is using it', 'Close that program, and run again.'],
    EMFILE: ['too many files are open', 'Raise the limit with `ulimit -n`, or lower --concurrency.'],
  }),
);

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

  /** `failure` says what the system would not do. */
  static refused(failure: string, error: unknown): Problem {
    const { code, message } = error as SystemError;
    const [cause, remedy] = SYSTEM_FAULTS.get(code) ?? [message, 'Put that right, and run again.'];
    return new Problem('unjudged', `${failure}: ${cause}.`, remedy);
  }

  /** For a `catch` that can do without the result. Any other error is a bug, and is thrown on. */
  static excuse(error: unknown): undefined {
    if (!(error instanceof Problem)) throw error;
  }

  /** Whatever was thrown, as something to tell the user. */
  static from(error: unknown): Problem {
    if (error instanceof Problem) return error;
    const { code, path } = Object(error) as SystemError;
    if (SYSTEM_FAULTS.has(code)) return Problem.refused(path ? `Could not use ${path}` : 'Could not go on', error);
    const detail = error instanceof Error ? (error.stack ?? error.message) : String(error);
    return new Problem(
      'unjudged',
      `Stopped by an unexpected error.\n${detail}`,
      'If the cause is not in your project, please report it as a bug.',
    );
  }
}
