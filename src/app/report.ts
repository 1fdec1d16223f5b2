import fs from 'node:fs';
import path from 'node:path';
import type { Outcome } from '../checks/survivors/outcome.ts';
import { relativePath } from '../host/paths.ts';
import { Problem } from '../model/problem.ts';
import { annotations } from '../reports/ci/annotations.ts';
import type { Bulletin } from '../reports/ci/bulletin.ts';
import { markdownReport } from '../reports/ci/markdown.ts';
import { sarifReport } from '../reports/ci/sarif.ts';
import type { Part } from '../reports/html/data.ts';
import { bulletinOf, type Result } from '../reports/results.ts';
import { asJson } from '../reports/text.ts';
import { type Place } from './detect/place.ts';
import { locate } from './detect/workspace.ts';
import { recallLast, type Remembered } from './last.ts';
import { PAGE_FILE, writeOutput } from './output.ts';
import { version } from './version.ts';

/** `folder` is the way from the top of the repository to the project. */
const FORMATS = {
  markdown: markdownReport,
  sarif: (bulletin, folder) => asJson(sarifReport(bulletin, { version, folder })),
  github: annotations,
} satisfies Record<string, (bulletin: Bulletin, folder: string) => string>;

/** The formats for CI tell of one result. The page tells of the last answer of each command. */
export type Format = 'html' | keyof typeof FORMATS;

const NAMES = ['html', ...Object.keys(FORMATS)];

export interface ReportOptions {
  /** A folder in the project. The default is the process's working folder. */
  cwd?: string;
  /** Shards to join: files, folders or globs, from `cwd`. Without them, the report is of earlier commands. */
  files?: readonly string[];
  /** The default is `sarif` or `markdown` if `output` ends in `.sarif` or `.md`, and otherwise `html`. */
  format?: Format;
  /** A file to write, from `cwd`. The default for HTML is `.redcheck/report.html` in the project. */
  output?: string;
  /** For shards: the score below which the verdict is `FAIL`. */
  breakAt?: number;
}

/** The result is the last command's. A page that shows only receipts has none. */
export type Report = (Result | { command?: undefined; summary?: undefined }) & {
  verdict: Outcome;
  format: Format;
  document: string;
  /** The file that was written, from `cwd`. */
  output?: string;
  /** For HTML: whether each command's share of the page is there, whole and up to date. */
  parts?: Part[];
};

/** Draws a document from earlier commands, or from shards, which it joins. Rejects with a `Problem` on bad input. */
export async function report(options: ReportOptions = {}): Promise<Report> {
  const { files = [] } = options;
  const format = formatOf(options);
  const place = locate(options.cwd ?? process.cwd());
  if (files.length === 0 && options.breakAt !== undefined) {
    throw new Problem(
      'usage',
      '--break-at judges joined shards, and none is named.',
      'Name the shards, or give it to `redcheck run`.',
    );
  }
  const joined = files.length > 0 ? await (await import('./join.ts')).join(files, place, options.breakAt) : undefined;
  const last = recallLast(place.folder);
  const result: Result | undefined = joined ? { command: 'run', summary: joined } : last && resultOf(last);
  const drawn =
    format === 'html'
      ? await (await import('./page/page.ts')).drawPage(place, last)
      : result && { document: draw(result, format, place) };
  if (!drawn) {
    throw new Problem(
      'usage',
      'There is no earlier result to report on.',
      'Run `redcheck`, `redcheck tests`, `redcheck audit` or `redcheck verify` first, or name shards to join.',
    );
  }
  const isOwnFile = format === 'html' && options.output === undefined;
  const output = isOwnFile ? relativePath(place.cwd, path.join(place.folder, PAGE_FILE)) : options.output;
  if (output !== undefined) save(output, drawn.document, place, isOwnFile);
  return { ...result, verdict: result ? bulletinOf(result).verdict : 'PASS', format, ...drawn, output };
}

export function draw(result: Result, format: keyof typeof FORMATS, { root, folder }: Place): string {
  return FORMATS[format](bulletinOf(result), relativePath(root, folder));
}

const resultOf = ({ began: _began, only: _only, ...result }: Remembered): Result => result;

function formatOf({ format, output = '' }: ReportOptions): Format {
  const usual = /\.sarif(\.json)?$/i.test(output) ? 'sarif' : /\.(md|markdown)$/i.test(output) ? 'markdown' : 'html';
  const name = format?.trim().toLowerCase() ?? usual;
  if (NAMES.includes(name)) return name as Format;
  throw new Problem('usage', `There is no format "${format}".`, `The formats are ${NAMES.join(', ')}.`);
}

function save(output: string, document: string, { cwd, folder }: Place, isOwnFile: boolean): void {
  const file = path.resolve(cwd, output);
  try {
    if (isOwnFile) return writeOutput(folder, PAGE_FILE, document);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, document);
  } catch (error) {
    throw new Problem(
      'usage',
      `Could not write ${output}: ${(error as Error).message}`,
      'Name another file with --output.',
    );
  }
}
