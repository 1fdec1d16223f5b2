import { describe, expect, test } from 'vitest';
import { acceptable, withControls } from '../../../src/checks/requirements/acceptance.ts';
import { readMarkdownLedger } from '../../../src/checks/requirements/ledger-markdown.ts';
import { readYamlLedger } from '../../../src/checks/requirements/ledger-yaml.ts';
import { joinEntries } from '../../../src/checks/requirements/ledger.ts';
import { refusalOf } from '../refusal.js';

const at = (line) => ({ file: 'r', line });
const withControl = (fields) => `- id: A\n  controls:\n    - { ${fields} }`;

describe('YAML', () => {
  const entryOf = (text) => readYamlLedger('r', text).entries[0];

  test('every part of a ledger is read, with its line', () => {
    const text = `Include: [' a.md ', ~]
requirements:
  - id: 1.10
    ' Rule ': "Cafe\\u0301  opens. "
    critical: NO
    note: agreed
    x-owner: [Ann]
    tests:
      - a  >  b
      -
      - null
    controls: { file: ./src//a.js, find: ' x ', occurrence: 12, perturb: Negate, note: 'Never  holds.' }
---
{ id: é_2, rule: ' ', tests: 'null', critical: }`;
    const control = { file: 'src/a.js', find: 'x', occurrence: 12, perturb: 'negate', note: 'Never holds.' };
    expect(readYamlLedger('r', text)).toEqual({
      includes: [{ ...at(1), name: 'a.md' }],
      entries: [
        {
          id: '1.10',
          rule: 'Café opens.',
          critical: false,
          tests: [{ ...at(9), name: 'a > b' }],
          controls: [control],
          origin: at(3),
          entry: at(3),
        },
        { id: 'é_2', tests: [{ ...at(14), name: 'null' }], controls: [], origin: at(14), entry: at(14) },
      ],
    });
  });

  test('an alias stands for what it names', () => {
    const [, second] = readYamlLedger(
      'r',
      '- { id: A, rule: &r So., tests: &t [a] }\n- { id: B, rule: *r, tests: *t }',
    ).entries;
    expect(second).toMatchObject({ rule: 'So.', tests: [{ name: 'a' }] });
  });

  test.each([
    [`id: A\nrule: ${'x'.repeat(2000)}`, { rule: 'x'.repeat(2000) }],
    ['id: A\nrule: annul\nnote: nullify', { rule: 'annul' }],
    ['id: A\nrule: nullify', { rule: 'nullify' }],
    ['``` \nid: A\nrule: "a ```"\ntests: |\n  ```\n```', { rule: 'a ```', tests: [{ name: '```' }] }],
  ])('an entry at the edge of what is allowed is read as it stands (%#)', (text, entry) => {
    expect(entryOf(text)).toMatchObject(entry);
  });

  test('a control may replace its code with nothing, in a file whose name only looks far away', () => {
    expect(entryOf(withControl("file: 'src/a:b../c', find: x, replace: ''")).controls).toStrictEqual([
      { file: 'src/a:b../c', find: 'x', replace: '' },
    ]);
  });

  test.each([
    ['\n- rule: So.', '2  This requirement has no id. | Add one'],
    ['- id: a/b', '1  "a/b" cannot be an id. | Use up to 100'],
    [`- id: ${'a'.repeat(101)}`, 'cannot be an id'],
    [`- id: A\n  rule: ${'x'.repeat(2001)}`, '1  The rule of A is longer than 2000 characters. | Split it'],
    ['- id: A\n  critical: not', '2  "critical" is "not". | Write true or false.'],
    ['- id: A\n  critical: untrue', '"critical" is "untrue"'],
    ['- id: A\n  rule:\n    - So.', '3  "rule" is not text. | Put the value in quotes.'],
    ['- id: A\n  tests: [[a]]', '"tests" is not text'],
    ['- include: [[a]]', '"include" is not text'],
    ['- [a]: b', '"key" is not text'],
    [withControl('file: [a]'), '"file" is not text'],
    ['- id: A\n  ID: B', '2  "id" is given twice. | Keep one.'],
    [
      '- id: A\n  max-: B',
      '2  Unknown key "max-". | The keys are id, rule, critical, tests, controls, note. Start your own with "x-".',
    ],
    ['- include: a\n  id: A', 'The keys are include, requirements.'],
    ['\n- So.', '2  Expected the keys id, rule, critical, tests, controls, note. | Write it as "- id: SHIP.010"'],
    [
      '- id: A\n  controls: x',
      'Expected the keys file, find, occurrence, replace, perturb, note. | Write it as "- file: src/a.ts"',
    ],
    ['- id: A\n  rule: So:\tit: is', '2  This is not valid YAML: Nested mappings'],
    ['- id: A\n\trule: So.', 'the line is indented with a tab. | Indent with spaces'],
    [withControl('find: x, replace: y'), '3  A control needs "file" and "find". | Name the source file'],
    [withControl('file: a, replace: y'), 'A control needs "file" and "find".'],
    [withControl('file: a, find: x'), '3  A control needs either "replace" or "perturb". | Give one'],
    [withControl('file: a, find: x, replace: y, perturb: remove'), 'needs either'],
    [
      withControl('file: a, find: x, perturb: no'),
      'Use one of force-true, force-false, negate, shift-boundary, remove.',
    ],
    [
      withControl('file: a, find: x, replace: !ok y'),
      '3  "replace" starts with "!", which YAML reads as a tag. | Put the value in quotes.',
    ],
    ...['/a', 'C:\\a', 'a/../../b'].map((file) => [
      withControl(`file: '${file}', find: x`),
      `3  ${file} is outside the project. | Give a path`,
    ]),
    ...['0', '1.5', 'x1'].map((count) => [
      withControl(`file: a, find: x, replace: y, occurrence: ${count}`),
      `3  "occurrence" is "${count}". | Count matches from 1.`,
    ]),
  ])('a mistake is refused with its line, cause and remedy (%#)', (text, refusal) => {
    expect(refusalOf(() => entryOf(text))).toContain(/^\d/.test(refusal) ? `usage: r:${refusal}` : refusal);
  });
});

describe('Markdown', () => {
  const read = (text) =>
    readMarkdownLedger('r', text)
      .entries.map(({ id, rule, critical }) => `${id}${critical ? '!' : ''} ${rule}`)
      .join(' | ');
  const table = (...rows) =>
    [rows[0], rows[0].replace(/[^|]+/g, '-'), ...rows.slice(1)].map((row) => `|${row}|`).join('\n');

  test('a rule has no tests or controls of its own, and a page no includes', () => {
    expect(readMarkdownLedger('r', '\n- A-1: So.')).toEqual({
      entries: [{ id: 'A-1', rule: 'So.', critical: false, tests: [], controls: [], origin: at(2) }],
      includes: [],
    });
  });

  test.each([
    ['- [x] A.B_2a) Is <b>so</b>\u00A0 now.', 'A.B_2a Is so now.'],
    ['-\u00A0A-1 – [Critical]: - So - it is.', 'A-1! So - it is.'],
    ['- A-1: So (critical) it is.\n- A-2:\n- and A-3: So.', 'A-1! So it is.'],
    ['- A-1: Up - down.\n\nA-2: In prose.\n\n> A-3: Quoted.', 'A-1 Up - down.'],
    ['# A-1\nSo.\n# A-2 One two three four\nSo.', 'A-1 So. | A-2 So.'],
    ['# A-1 One two three four five\nNot this.\n# A-2 It is.\nNor this.', 'A-1 One two three four five | A-2 It is.'],
    ['# A-1 Title (critical)\nSo.\n# A-2 Title\n- a list\n# A-3 Last', 'A-1! So. | A-2 Title | A-3 Last'],
    ['- A-1 Title\n\nNot this.', 'A-1 Title'],
    ['- A-1 Title\n  # x\n  Not this.', 'A-1 Title'],
    [table('Note|Key|Text|B-1', 'a b|[A-1]|It is so.|Unmistakably', 'no id|x|at all|x', 'x|A-2|x|x'), 'A-1 It is so.'],
    [table('Requirement|STATEMENT|Why', 'A-1|So.|For a long reason.'), 'A-1 So.'],
    [table('Id|Sub-rule|Rules|Why', 'A-1|x|y|It is so.'), 'A-1 It is so.'],
    [
      table('Id|Rule|Level', 'A-1|So.|Critical', 'A-2|Critical work.|not critical', 'A-3|So.|yes'),
      'A-1! So. | A-2 Critical work. | A-3 So.',
    ],
    [table('Id|Rule|Critical?|Not critical', 'A-1|So.|✓|', 'A-2|So.|nay|yes'), 'A-1! So. | A-2 So.'],
  ])('%j holds %s', (text, expected) => {
    expect(read(text)).toBe(expected);
  });
});

describe('entries of several files', () => {
  const entry = (id, line, more) => ({
    id,
    tests: [line],
    controls: [-line],
    origin: at(line),
    entry: at(line),
    ...more,
  });

  test('add to a rule that is worded elsewhere, and have the last word on whether it is critical', () => {
    const entries = [
      entry('a', 1, { critical: false }),
      entry('B', 2, { rule: 'Two.' }),
      entry('A', 3, { rule: 'One.', critical: true }),
    ];
    expect(joinEntries(entries)).toEqual([
      { id: 'B', rule: 'Two.', critical: false, tests: [2], controls: [-2], origin: at(2), entry: at(2) },
      { id: 'A', rule: 'One.', critical: false, tests: [3, 1], controls: [-3, -1], origin: at(3), entry: at(1) },
    ]);
  });

  test('but only once, and only to a rule', () => {
    expect(refusalOf(() => joinEntries([entry('A', 1), entry('A', 2)]))).toBe(
      'usage: r:2  A is already used at r:1. | Give each rule its own id.',
    );
    expect(refusalOf(() => joinEntries([entry('A', 1)]))).toMatch(/^usage: r:1 {2}A has no rule. \| Add "rule:"/);
  });
});

describe('accepting proposed controls', () => {
  const control = { file: 'a', find: 'x', occurrence: 2, replace: 'y', perturb: 'negate', note: 'n' };

  test('keeps those that gave a result, unless the rule is contradicted or declares its own', () => {
    const controls = ['caught', 'incomplete', 'unnoticed'].map((outcome) => ({ ...control, outcome, edit: {} }));
    const kept = (more) => acceptable({ proposed: true, state: 'vacuous', controls, ...more });
    expect([kept(), kept({ proposed: false }), kept({ state: 'contradicted' })]).toEqual([[control, control], [], []]);
  });

  const LONG = 'a long condition '.repeat(6).trim();
  const block = (column) => `controls:\n  - find: ${LONG}`.replace('\n', `\n${' '.repeat(column)}`);
  const flow = `controls: [ { find: ${LONG} } ]`;

  test.each([
    ["\uFEFF- ' ID ': ' a ' # note\n\n- id: B\n", `\uFEFF- ' ID ': ' a ' # note\n  ${block(2)}\n\n- id: B\n`],
    ['- id: B\r- id: A\r', `- id: B\n- id: A\n  ${block(2)}\n`.replaceAll('\n', '\r')],
    ['id: A\nrule: >\n  So.\n\n# end', `id: A\nrule: >\n  So.\n${block(0)}\n\n# end`],
    ['id: A\n? note', `id: A\n? note\n${block(0)}`],
    ['- id: A\n  controls: [] # none\n  rule: So.\n', `- id: A\n  ${block(2)} # none\n  rule: So.\n`],
    ['- id: A\n  controls:\n    -\n  rule: So.\n', `- id: A\n  ${block(2)}\n  rule: So.\n`],
    ['- { id: A, rule: a b ,  } # x', `- { id: A, rule: a b , ${flow} } # x`],
    ['- { id: A, controls: [] }', `- { id: A, ${flow} }`],
    ['', `- id: A\n  ${block(2)}\n`],
    ['  - include: a\n  - include: b', `  - include: a\n  - include: b\n  - id: A\n    ${block(4)}\n`],
    ['- id: B\n---\n  include: a\n', `- id: B\n---\n  include: a\n---\n- id: A\n  ${block(2)}\n`],
    ['[]\n', `[]\n---\n- id: A\n  ${block(2)}\n`],
    ['~\n', `~\n---\n- id: A\n  ${block(2)}\n`],
  ])('into %j only inserts text', (stored, written) => {
    expect(withControls(stored, new Map([['A', [{ find: LONG }]]]))).toBe(written);
  });
});
