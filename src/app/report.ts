import fs from 'node:fs';
import path from 'node:path';
import type { Outcome } from '../checks/survivors/outcome.ts';
import { relativePath } from '../host/paths.ts';
import { Problem } from '../model/problem.ts';
import { annotations } from '../reports/ci/annotations.ts';
import type { Bulletin } from '../reports/ci/bulletin.ts';
import { markdownReport } from '../reports/ci/markdown.ts';
import { sarifReport } from '../reports/ci/sarif.ts';
import { bulletinOf, isResult, type Result } from '../reports/results.ts';
import { asJson } from '../reports/text.ts';
import { type Place } from './detect/place.ts';
import { locate } from './detect/workspace.ts';
import { readJson } from './files.ts';
import { LAST_FILE } from './last.ts';
import { version } from './version.ts';

/** `folder` is the way from the top of the repository to the project. */
const FORMATS = {
  markdown: markdownReport,
  sarif: (bulletin, folder) => asJson(sarifReport(bulletin, { version, folder })),
  github: annotations,
} satisfies Record<string, (bulletin: Bulletin, folder: string) => string>;

export type Format = keyof typeof FORMATS;

export interface ReportOptions {
  /** A folder in the project. The default is the process's working folder. */
  cwd?: string;
  /** Shards to join: files, folders or globs, from `cwd`. Without them, the report is of the last command. */
  files?: readonly string[];
  /** The default is `sarif` if `output` ends so, and otherwise `markdown`. */
  format?: Format;
  /** A file to write, from `cwd`. */
  output?: string;
  /** For shards: the score below which the verdict is `FAIL`. */
  breakAt?: number;
}

export type Report = Result & { verdict: Outcome; format: Format; document: string; output?: string };

/** Draws a document from the last command, or from shards, which it joins. Rejects with a `Problem` on bad input. */
export async function report(options: ReportOptions = {}): Promise<Report> {
  const { files = [], output } = options;
  const format = formatOf(options);
  const place = locate(options.cwd ?? process.cwd());
  if (files.length === 0 && options.breakAt !== undefined) {
    throw new Problem(
      'usage',
      '--break-at judges joined shards, and none is named.',
      'Name the shards, or give it to `redcheck run`.',
    );
  }
  const result = files.length > 0 ? await joined(files, place, options) : lastResult(place);
  const document = draw(result, format, place);
  if (output !== undefined) save(output, document, place);
  return { ...result, verdict: bulletinOf(result).verdict, format, document, output };
}

export function draw(result: Result, format: Format, { root, folder }: Place): string {
  return FORMATS[format](bulletinOf(result), relativePath(root, folder));
}

function formatOf({ format, output = '' }: ReportOptions): Format {
  const name = format?.trim().toLowerCase() ?? (/\.sarif(\.json)?$/i.test(output) ? 'sarif' : 'markdown');
  if (Object.hasOwn(FORMATS, name)) return name as Format;
  throw new Problem('usage', `There is no format "${format}".`, `The formats are ${Object.keys(FORMATS).join(', ')}.`);
}

async function joined(files: readonly string[], place: Place, { breakAt }: ReportOptions): Promise<Result> {
  return { command: 'run', summary: await (await import('./join.ts')).join(files, place, breakAt) };
}

function lastResult({ folder }: Place): Result {
  const remedy = 'Run `redcheck`, `redcheck audit` or `redcheck gate` first, or name shards to join.';
  const { version: writer, ...last } = Object(readJson(path.join(folder, LAST_FILE), remedy));
  if (writer === version && isResult(last)) return last;
  throw new Problem('usage', 'There is no earlier result to report on.', remedy);
}

function save(output: string, document: string, { cwd }: Place): void {
  const file = path.resolve(cwd, output);
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, document);
  } catch (error) {
    throw new Problem('usage', `Could not write ${output}: ${(error as Error).message}`, 'Name another file.');
  }
}
