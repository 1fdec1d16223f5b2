import fs from 'node:fs';
import { locate } from '../app/detect/workspace.ts';
import { draw } from '../app/report.ts';
import { isResult } from '../reports/results.ts';

/** Puts a command's findings on the pull request's lines, and its summary on the job's page. */
export function tellGitHub(result: { command: string; summary: unknown }, log: NodeJS.WriteStream): void {
  if (!isResult(result)) return;
  // A shard knows only a part. `report` speaks for all of them.
  if (result.command === 'run' && 'shard' in result.summary) return;
  const place = locate(process.cwd());
  log.write(draw(result, 'github', place));
  const { GITHUB_STEP_SUMMARY: page } = process.env;
  try {
    if (page) fs.appendFileSync(page, draw(result, 'markdown', place));
  } catch (error) {
    process.stderr.write(`redcheck: Could not write the job's summary: ${(error as Error).message}\n`);
  }
}
