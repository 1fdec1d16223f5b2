/** Where a project lies. All paths are absolute and real. */
export interface Place {
  /** Where the user is. Paths that the user gives start here. */
  cwd: string;
  /** The nearest package, module or solution at or above `cwd`. */
  folder: string;
  /** The top of the npm, pnpm or Yarn workspace that holds `folder`. */
  workspace?: string;
  /** The top of the repository or workspace, or else `folder`. */
  root: string;
}
