import { isMap, isNode, isScalar, LineCounter, stringify, visit, type YAMLMap } from 'yaml';
import type { Judgement } from './judgement.ts';
import { parseYaml } from './ledger-yaml.ts';
import { keyOf, type Control } from './ledger.ts';

/** The proposed controls that a ledger should keep: all that gave a result, caught or not. */
export function acceptable({ proposed, controls, state }: Judgement): Control[] {
  // A contradicted comparison is about to be rewritten, and a control that quotes it would stop applying.
  if (!proposed || state === 'contradicted') return [];
  return controls
    .filter(({ outcome }) => outcome !== 'incomplete')
    .map(({ file, find, occurrence, replace, perturb, note }) => ({ file, find, occurrence, replace, perturb, note }));
}

const asBlock = (value: unknown, column: number) =>
  stringify(value, { lineWidth: 0 }).trimEnd().replace(/^/gm, ' '.repeat(column));
const asFlow = (value: unknown) => stringify(value, { lineWidth: 0, collectionStyle: 'flow' }).trimEnd();

/**
 * Writes controls into the entries of a YAML ledger, by id. Text is only inserted, so comments and layout stay.
 * An id with no entry, whose rule is worded in Markdown or a catalogue, gets one at the end.
 */
export function withControls(stored: string, additions: Map<string, Control[]>): string {
  const mark = stored.startsWith('\uFEFF') ? '\uFEFF' : '';
  let text = stored.slice(mark.length).replace(/\r\n?/g, '\n');
  for (const [id, controls] of additions) text = withEntry(text, id, controls);
  return mark + text.replaceAll('\n', /\r\n?/.exec(stored)?.[0] ?? '\n');
}

function withEntry(text: string, id: string, controls: Control[]): string {
  const lines = new LineCounter();
  const documents = parseYaml(text, lines);
  const pairOf = (map: YAMLMap, name: string) => map.items.find(({ key }) => String(key).trim().toLowerCase() === name);
  let entry: YAMLMap | undefined;
  for (const document of documents) {
    visit(document, {
      Map: (_, map) => void (keyOf(String(pairOf(map, 'id')?.value).trim()) === keyOf(id) && (entry = map)),
    });
  }
  if (!entry) {
    const last = documents.at(-1)?.contents;
    const isBlockList = !last || (!isMap(last) && !isScalar(last) && !('flow' in last && last.flow));
    const column = isBlockList && last ? lines.linePos(last.range[0]).col - 1 : 0;
    return `${text.replace(/(?<=[^\n])$/, '\n')}${isBlockList ? '' : '---\n'}${asBlock([{ id, controls }], column)}\n`;
  }

  const empty = pairOf(entry, 'controls');
  const column = lines.linePos(entry.range![0]).col - 1;
  const written = entry.flow ? `controls: ${asFlow(controls)}` : asBlock({ controls }, column).trimStart();
  if (empty && isNode(empty.key) && isNode(empty.value)) {
    const end = text.slice(0, empty.value.range![1]).trimEnd().length;
    return text.slice(0, empty.key.range![0]) + written + text.slice(end);
  }
  if (entry.flow)
    return `${text.slice(0, entry.range![1] - 1).replace(/,?\s*$/, '')}, ${written} ${text.slice(entry.range![1] - 1)}`;
  const { key, value } = entry.items.at(-1)!;
  const end = text.slice(0, [value, key].find(isNode)!.range![1]).trimEnd().length;
  const lineEnd = `${text}\n`.indexOf('\n', end);
  return `${text.slice(0, lineEnd)}\n${' '.repeat(column)}${written}${text.slice(lineEnd)}`;
}
