import path from 'node:path';
import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments, type Document } from 'yaml';
import { oneLine, PERTURBATIONS, problemAt, type Control, type Entry, type LedgerFile, type Origin } from './ledger.ts';

const ID = /^[\p{L}\d][\p{L}\d._-]{0,99}$/u;
const ENTRY_KEYS = ['id', 'rule', 'critical', 'tests', 'controls', 'note'];
const CONTROL_KEYS = ['file', 'find', 'occurrence', 'replace', 'perturb', 'note'];
const LONGEST_RULE = 2000;

/** Every scalar is text, so that `id: 1.10` and `replace: false` mean what they say. */
export function parseYaml(text: string, lineCounter?: LineCounter): Document.Parsed[] {
  // Text pasted from a page brings no-break spaces and a fence. Offsets must stay as they are.
  const mended = text.replaceAll('\u00A0', ' ').replace(/^`(?=``\w*\s*$)/gm, '#');
  return parseAllDocuments(mended, { schema: 'failsafe', lineCounter, prettyErrors: false, uniqueKeys: false });
}

/** Reads nodes of one document, and fails with the line of any that has the wrong shape. */
function readerOf(file: string, document: Document, lines: LineCounter) {
  const at = (node: unknown): Origin => ({ file, line: lines.linePos((isNode(node) && node.range?.[0]) || 0).line });
  const resolved = (node: unknown) => (isAlias(node) ? node.resolve(document) : node);
  const isEmpty = (node: unknown) =>
    !node || (isScalar(node) && node.type === 'PLAIN' && /^(?:|~|null)$/.test(String(node.value)));

  function text(given: unknown, key: string): string {
    const node = resolved(given);
    if (isScalar(node)) return String(node.value ?? '');
    throw problemAt(at(given), `"${key}" is not text.`, 'Put the value in quotes.');
  }

  /** A single item stands for a list of one. */
  function list(given: unknown): unknown[] {
    const node = resolved(given);
    return isSeq(node) ? node.items.filter((item) => !isEmpty(item)) : isEmpty(node) ? [] : [node];
  }

  function fields(given: unknown, known: string[], example: string): Map<string, unknown> {
    const node = resolved(given);
    if (!isMap(node)) throw problemAt(at(given), `Expected the keys ${known.join(', ')}.`, `Write it as ${example}.`);
    const found = new Map<string, unknown>();
    for (const { key, value } of node.items) {
      const name = text(key, 'key').trim().toLowerCase();
      if (found.has(name)) throw problemAt(at(key), `"${name}" is given twice.`, 'Keep one.');
      if (known.includes(name)) found.set(name, value);
      else if (!name.startsWith('x-')) {
        throw problemAt(
          at(key),
          `Unknown key "${name}".`,
          `The keys are ${known.join(', ')}. Start your own with "x-".`,
        );
      }
    }
    return found;
  }

  return { at, text, list, fields, isEmpty };
}

type Reader = ReturnType<typeof readerOf>;

/** Reads a list of requirements and includes, or a mapping that holds them under `requirements` and `include`. */
export function readYamlLedger(file: string, text: string): LedgerFile {
  const lines = new LineCounter();
  const ledger: LedgerFile = { entries: [], includes: [] };
  for (const document of parseYaml(text, lines)) {
    const [error] = document.errors;
    if (error) {
      const origin = { file, line: lines.linePos(error.pos[0]).line };
      const cause = /^ *\t/.test(text.split('\n')[origin.line - 1] ?? '')
        ? 'the line is indented with a tab'
        : error.message;
      throw problemAt(
        origin,
        `This is not valid YAML: ${cause}.`,
        'Indent with spaces, and put text that holds ": " in quotes.',
      );
    }
    const read = readerOf(file, document, lines);
    const hasKey = (node: unknown, ...names: string[]) =>
      isMap(node) && node.items.some(({ key }) => names.includes(String(key).toLowerCase()));
    const take = (item: unknown): void => {
      if (!hasKey(item, 'include', 'requirements')) return void ledger.entries.push(entryOf(item, read));
      const fields = read.fields(item, ['include', 'requirements'], '"- include: rules.yaml"');
      for (const node of read.list(fields.get('include'))) {
        ledger.includes.push({ ...read.at(node), name: read.text(node, 'include').trim() });
      }
      for (const node of read.list(fields.get('requirements'))) ledger.entries.push(entryOf(node, read));
    };
    read.list(document.contents).forEach(take);
  }
  return ledger;
}

function entryOf(node: unknown, read: Reader): Entry {
  const origin = read.at(node);
  const fields = read.fields(node, ENTRY_KEYS, '"- id: SHIP.010", with "rule:" on the next line');
  const value = (key: string) => (read.isEmpty(fields.get(key)) ? undefined : oneLine(read.text(fields.get(key), key)));
  const [id, rule, critical] = [value('id'), value('rule') || undefined, value('critical')];
  if (!id) throw problemAt(origin, 'This requirement has no id.', 'Add one, such as "id: SHIP.010".');
  if (!ID.test(id)) {
    throw problemAt(origin, `"${id}" cannot be an id.`, 'Use up to 100 letters, digits, dots, dashes and underscores.');
  }
  if (rule && rule.length > LONGEST_RULE) {
    throw problemAt(origin, `The rule of ${id} is longer than ${LONGEST_RULE} characters.`, 'Split it into several.');
  }
  if (critical !== undefined && !/^(?:true|false|yes|no)$/i.test(critical)) {
    throw problemAt(read.at(fields.get('critical')), `"critical" is "${critical}".`, 'Write true or false.');
  }
  return {
    id,
    rule,
    critical: critical === undefined ? undefined : /^(?:true|yes)$/i.test(critical),
    tests: read
      .list(fields.get('tests'))
      .map((test) => ({ ...read.at(test), name: oneLine(read.text(test, 'tests')) })),
    controls: read.list(fields.get('controls')).map((control) => controlOf(control, read)),
    origin,
    entry: origin,
  };
}

function controlOf(node: unknown, read: Reader): Control {
  const fields = read.fields(node, CONTROL_KEYS, '"- file: src/a.ts", with "find:" and "replace:" on the next lines');
  const value = (key: string) => (fields.has(key) ? read.text(fields.get(key), key).trim() : undefined);
  const fail = (cause: string, remedy: string) => problemAt(read.at(node), cause, remedy);
  // YAML takes a leading `!` or `&` for its own, and would silently drop that word of the code.
  for (const key of ['find', 'replace']) {
    const code = fields.get(key);
    if (isScalar(code) && code.tag)
      throw problemAt(
        read.at(code),
        `"${key}" starts with "!", which YAML reads as a tag.`,
        'Put the value in quotes.',
      );
  }
  const [given, find, occurrence, replace, named, note] = CONTROL_KEYS.map(value);
  if (!given || !find)
    throw fail('A control needs "file" and "find".', 'Name the source file, and the code in it to change.');
  const file = path.posix.normalize(given.replaceAll('\\', '/'));
  if (/^(?:\.\.\/|\/|[a-z]:)/i.test(file))
    throw fail(`${given} is outside the project.`, "Give a path from the project's folder.");
  if ((replace === undefined) === (named === undefined))
    throw fail('A control needs either "replace" or "perturb".', 'Give one of them.');
  const perturb = PERTURBATIONS.find((known) => known === named?.toLowerCase());
  if (named !== undefined && !perturb)
    throw fail(`There is no perturbation "${named}".`, `Use one of ${PERTURBATIONS.join(', ')}.`);
  if (occurrence !== undefined && !/^[1-9]\d*$/.test(occurrence))
    throw fail(`"occurrence" is "${occurrence}".`, 'Count matches from 1.');
  return {
    file,
    find,
    ...(occurrence && { occurrence: Number(occurrence) }),
    ...(perturb ? { perturb } : { replace }),
    ...(note && { note: oneLine(note) }),
  };
}
