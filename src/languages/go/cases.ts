import path from 'node:path';
import type { CaseTable, CaseWriter, TestSetting } from '../../model/cases.ts';
import {
  comment,
  FILL_IN_OUTCOME,
  FROM_THE_RULE,
  identifierOf,
  indented,
  limitsOf,
  literal,
  signatureFinder,
  spaced,
} from '../common/cases.ts';
import { field } from '../common/nodes.ts';
import { parse } from './parse.ts';
import { isFunction, symbolOf } from './syntax.ts';

const { basename, dirname, join } = path.posix;

/** That of the tests or sources in the file's folder. */
function packageOf({ file, neighbour, project }: TestSetting): string {
  const others = [neighbour?.file ?? '', ...project.list()].filter(
    (other) => other.endsWith('.go') && other !== file && dirname(other) === dirname(file),
  );
  const texts = others
    .map((other) => project.read(other) ?? '')
    .filter((text) => !/^\/\/go:build ignore\b/m.test(text));
  const named = texts.map((text) => /^\uFEFF?package\s+([\p{L}\d_]+)/mu.exec(text)?.[1]).find(Boolean);
  return named ?? `${identifierOf(basename(dirname(file))).toLowerCase()}_test`;
}

const tabbed = (lines: string[]) => indented(lines, '\t');

function blank(note: string, name: string, parameter: string, result: string, zero: string): string[] {
  const [given] = parameter.split(' ');
  return [
    comment(note),
    `func ${name}(t *testing.T, ${parameter}) ${result} {`,
    ...tabbed([`t.Fatalf("Fill in ${name}(): call the code with %v.", ${given})`, `return ${zero}`]),
    '}',
  ];
}

/** `columns` are laid out as gofmt has them. */
function loop(columns: string[], rows: string[][], checks: string[]): string[] {
  return [
    'for _, row := range []struct {',
    ...tabbed(columns),
    '}{',
    ...tabbed(rows.map((cells) => `{${cells.join(', ')}},`)),
    '} {',
    ...tabbed(['t.Run(row.name, func(t *testing.T) {', ...tabbed(checks), '})']),
    '}',
  ];
}

const failingIf = (condition: string, call: string) => [`if ${condition} {`, `\tt.${call}`, '}'];

function testOf(table: CaseTable, setting: TestSetting): string {
  const { id, rule, examples } = table;
  const own = identifierOf(id);
  const prefix = own.charAt(0).toLowerCase() + own.slice(1);
  const parts = limitsOf(table).map(({ limit, rows, suffix, note, isWhole }) => {
    const [name, type] = [`${prefix}Applies${suffix}`, isWhole ? 'int' : 'float64'];
    return {
      blank: blank(note, name, `value ${type}`, 'bool', 'false'),
      loop: loop(
        ['name    string', `value   ${type}`, 'applies bool'],
        rows.map(({ value, applies }) => [
          literal(`${value} ${applies ? 'is' : 'is not'} ${limit}`),
          `${value}`,
          `${applies}`,
        ]),
        failingIf(`got := ${name}(t, row.value); got != row.applies`, 'Errorf("got %v, want %v", got, row.applies)'),
      ),
    };
  });
  if (examples.length > 0) {
    const name = `${prefix}Outcome`;
    parts.push({
      blank: blank(`${FILL_IN_OUTCOME} The input is JSON.`, name, 'input string', 'interface{}', 'nil'),
      loop: loop(
        ['name, input, expected string'],
        examples.map(({ why, input, expected }) => [why, JSON.stringify(input), JSON.stringify(expected)].map(literal)),
        [
          `text, err := json.Marshal(${name}(t, row.input))`,
          'var got, want interface{}',
          ...failingIf(
            'err != nil || json.Unmarshal(text, &got) != nil || json.Unmarshal([]byte(row.expected), &want) != nil',
            'Fatalf("the outcome or the row is not JSON: %v", err)',
          ),
          ...failingIf('!reflect.DeepEqual(got, want)', 'Errorf("got %s, want %s", text, row.expected)'),
        ],
      ),
    });
  }
  const imports =
    examples.length > 0
      ? ['import (', ...tabbed(['"encoding/json"', '"reflect"', '"testing"']), ')']
      : ['import "testing"'];
  const test = [
    comment(`[${id}] ${rule.slice(0, 300)}`),
    comment(FROM_THE_RULE),
    `func Test${own}Cases(t *testing.T) {`,
    ...tabbed(spaced(parts.map((part) => part.loop))),
    '}',
  ];
  return `${spaced([[`package ${packageOf(setting)}`], imports, ...parts.map((part) => part.blank), test]).join('\n')}\n`;
}

export const caseWriter: CaseWriter = {
  runners: ['go test'],
  signature: signatureFinder(parse, {
    namesOf: (node, tree) => (isFunction(node) && field(node, 'name') ? symbolOf(tree, node).split('.') : undefined),
    concealed: ({ field: role }) => (role === 'body' || role === 'tag' ? '' : role === 'length' ? '…' : undefined),
  }),
  testFile: (name, neighbour, project) =>
    join(
      dirname(neighbour ?? project.list().find((file) => file.endsWith('.go')) ?? '.'),
      `${name.replaceAll('-', '_')}_cases_test.go`,
    ),
  test: testOf,
};
