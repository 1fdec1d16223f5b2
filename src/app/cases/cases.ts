import path from 'node:path';
import type { Advisor } from '../../advisor/advisor.ts';
import { additionsTo, tableOf } from '../../checks/cases/table.ts';
import { oneLine } from '../../checks/requirements/ledger.ts';
import { relativePath } from '../../host/paths.ts';
import type { BoundaryCase, CaseTable } from '../../model/cases.ts';
import { Problem } from '../../model/problem.ts';
import { adviceOf, openAdvisor, type Advised, type ModelOptions } from '../advice.ts';
import { loadConfig } from '../config/load.ts';
import type { Place } from '../detect/place.ts';
import { isFile, readDataFile } from '../files.ts';
import { enter, languageOf } from '../languages.ts';
import type { ProjectOptions } from '../open.ts';
import { loadLedger, selectRequirements } from '../requirements/ledger.ts';
import type { Emitted } from './emit.ts';
import { independenceOf, tableFileOf, TABLES_FOLDER } from './independence.ts';
import { readTable, writeTable } from './table-file.ts';

export interface CasesOptions extends ProjectOptions, ModelOptions {
  /** `FILE#NAME`: a function whose signature the model may see. */
  signature?: string;
  /** Also writes each table as a test. */
  emit?: boolean;
  /** Where that test goes, from `cwd`. */
  out?: string;
  /** Replaces a table or test that exists. */
  force?: boolean;
}

export interface DrawnTable extends CaseTable {
  /** Absent if there is no case to write down. */
  file?: string;
  /** It was there already, and is given as it was reviewed. */
  kept: boolean;
  test?: Emitted;
}

export interface Cases extends Advised {
  /** `UNJUDGED` if no table has a case. */
  verdict: 'PASS' | 'UNJUDGED';
  /** The boundary rows of all the tables. */
  cases: (BoundaryCase & { id: string })[];
  tables: DrawnTable[];
}

type Rule = Pick<CaseTable, 'id' | 'rule'>;

const LONGEST_TICKET = 20_000;

/** Draws up cases for the requirement with this id, or for those of a ledger, ticket or table file. */
export async function cases(subject: string, options: CasesOptions = {}): Promise<Cases> {
  const place = await enter(options.cwd);
  const advisor = openAdvisor(place.folder, options);
  const rules = await rulesNamed(subject, place);
  if (rules.length > 1 && (options.signature || options.out)) {
    const cause = `${subject} holds ${rules.length} rules, but --signature and --out are for one.`;
    throw new Problem('usage', cause, 'Give the id of a rule.');
  }
  const signature = options.signature === undefined ? undefined : signatureOf(options.signature, place);
  const emits = (options.emit || options.out) && !options.showPrompt;
  const emit = emits ? await (await import('./emit.ts')).emitter(options) : undefined;
  const reworded = !options.force && rules.find((rule) => independenceOf(place.folder, rule) === 'stale');
  if (reworded) {
    const cause = `${tableFileOf(reworded.id)} was drawn from another wording of the rule.`;
    throw new Problem('usage', cause, 'Add --force to replace it, with any edits that it holds.');
  }

  const tables: DrawnTable[] = [];
  for (const rule of rules) {
    const table = await draw(rule, place.folder, { advisor, signature, force: options.force });
    tables.push({ ...table, test: table.file ? emit?.(table) : undefined });
  }
  return {
    verdict: tables.some(({ file }) => file) ? 'PASS' : 'UNJUDGED',
    cases: tables.flatMap(({ id, cases: rows }) => rows.map((row) => ({ id, ...row }))),
    tables,
    ...adviceOf(advisor),
  };
}

/** A table that exists has been reviewed, so it is only added to, and only if no model has done that yet. */
async function draw(
  rule: Rule,
  folder: string,
  { advisor, signature, force }: { advisor?: Advisor; signature?: string; force?: boolean },
): Promise<DrawnTable> {
  const file = tableFileOf(rule.id);
  const stored = !force && isFile(path.join(folder, file)) ? readTable(folder, file) : undefined;
  const table = { ...(stored?.value ?? tableOf(rule)), id: rule.id };
  const added = advisor && !table.model ? await additionsTo(rule, signature, advisor) : undefined;
  if (added) {
    const [examples, questions] = [
      [...table.examples, ...added.examples],
      [...table.questions, ...added.questions],
    ];
    Object.assign(table, added, { examples, questions });
  }
  if (advisor?.shown || table.cases.length + table.examples.length === 0) return { ...table, kept: false };
  if (!stored) writeTable(folder, file, table);
  else if (added) {
    stored.edit((document) => {
      for (const key of Object.keys(added) as (keyof typeof added)[])
        if (table[key] !== undefined) document.set(key, document.createNode(table[key]));
    });
  }
  return { ...table, file, kept: stored !== undefined && !added };
}

async function rulesNamed(subject: string, { cwd, folder }: Place): Promise<Rule[]> {
  const given = path.resolve(cwd, subject.replaceAll('\\', '/'));
  if (!isFile(given)) {
    if (/[/\\]|\.(?:ya?ml|md|txt)$/i.test(subject))
      throw new Problem('usage', `There is no file ${subject}.`, "Give a requirement's id, or a file that words it.");
    const { config } = await loadConfig(folder);
    return selectRequirements(await loadLedger(folder, config.requirements), [subject]);
  }
  const file = relativePath(folder, given);
  if (file.startsWith(`${TABLES_FOLDER}/`)) {
    const { id, rule } = readTable(folder, file).value;
    if (tableFileOf(id) === file) return [{ id, rule }];
    throw new Problem('usage', `${file} holds the table of ${id}.`, 'Name the file after the id.');
  }
  if (/\.ya?ml$/i.test(file)) return loadLedger(folder, [file]);
  if (!/\.(?:mdx?|markdown|txt)$/i.test(file)) {
    const remedy = 'Give a YAML, Markdown or text file. Cases never come from code.';
    throw new Problem('usage', `${file} is not a requirement.`, remedy);
  }
  const text = readDataFile(folder, file).replace(/\r\n?/g, '\n');
  const { readMarkdownLedger } = await import('../../checks/requirements/ledger-markdown.ts');
  const entries = readMarkdownLedger(file, text).entries.flatMap(({ id, rule }) => (rule ? [{ id, rule }] : []));
  if (entries.length > 0) return entries;
  const rule = oneLine(text);
  if (rule === '' || rule.length > LONGEST_TICKET) {
    const remedy = `A file with no ids is read as one rule, of up to ${LONGEST_TICKET} characters.`;
    throw new Problem('usage', `${file} is ${rule ? 'too long' : 'empty'}.`, remedy);
  }
  return [{ id: path.parse(file).name.replace(/[^\p{L}\d._-]+/gu, '-'), rule }];
}

function signatureOf(given: string, { cwd }: Place): string {
  const [, file, name] = /^(.+)[#:]([^#:/\\]+)$/.exec(given) ?? [];
  if (!file || !name)
    throw new Problem('usage', `"${given}" does not name a function.`, 'Write it like src/cart.ts#total.');
  const signature = languageOf(file)?.cases?.signature({ file, text: readDataFile(cwd, file) }, name);
  if (signature) return signature;
  throw new Problem('usage', `Found no function ${name} in ${file}.`, 'Give the name of a function, or Class.method.');
}
