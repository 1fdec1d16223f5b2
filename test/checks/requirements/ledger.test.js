import { describe, expect, test } from 'vitest';
import { loadLedger } from '../../../src/app/requirements/ledger.ts';
import { withControls } from '../../../src/checks/requirements/acceptance.ts';
import { littleProject } from '../../app/little-project.js';

const LEDGER = `# Invitations
- id: INVITE.010
  rule: An invitation older than 7 days is rejected.
  critical: true
  tests: ['test/invite.test.ts > rejects an old invitation']
  controls:
    - file: src/invite.ts
      find: ageInDays > 7
      replace: 'false'
- id: INVITE.020
  rule: An invitation is used once. # agreed with support
`;

const load = (files, patterns) => loadLedger(littleProject(files), patterns);
const meaning = async (files, patterns) =>
  (await load(files, patterns)).map(({ id, rule, critical, tests, controls }) => ({
    id,
    rule,
    critical,
    tests: tests.map(({ name }) => name),
    controls,
  }));
const yaml = (text) => ({ 'requirements.yaml': text });

const MEANING = [
  {
    id: 'INVITE.010',
    rule: 'An invitation older than 7 days is rejected.',
    critical: true,
    tests: ['test/invite.test.ts > rejects an old invitation'],
    controls: [{ file: 'src/invite.ts', find: 'ageInDays > 7', replace: 'false' }],
  },
  { id: 'INVITE.020', rule: 'An invitation is used once.', critical: false, tests: [], controls: [] },
];

test.each([
  ['as documented', LEDGER],
  ['with CRLF and a byte-order mark', `\uFEFF${LEDGER.replaceAll('\n', '\r\n')}`],
  ['from a web page', `\`\`\`yaml\n${LEDGER.replaceAll(': ', ':\u00A0')}\`\`\`\n`],
  ['with CR line ends', LEDGER.replaceAll('\n', '\r')],
  ['with trailing spaces and empty lines', LEDGER.replaceAll('\n', '  \n\n')],
  ['with capital keys and "Yes"', LEDGER.replaceAll('id:', 'ID:').replaceAll('rule:', 'Rule:').replace('true', 'Yes')],
  ['with a bare false and Windows paths', LEDGER.replace("'false'", 'false').replace('src/', '.\\src\\')],
  ['with a folded sentence', LEDGER.replace('rule: An invitation older', 'rule: >\n    An invitation\n    older')],
  ['under a heading key, in a marked document', `---\nrequirements:\n${LEDGER.replace(/^/gm, '  ')}\n...\n`],
])('a ledger saved %s reads alike', async (_, text) => {
  expect(await meaning(yaml(text))).toEqual(MEANING);
});

test('rules are read from lists, headings and tables in Markdown, and prose is left alone', async () => {
  const page = `# Rules
- **A-1**: A name is *required*.
- UTF-8 is used throughout.
1. [A-2] A name has at most
   40 letters. (critical)

## A-3 Expiry
A session ends within an hour.

### A-4: A guest cannot post anything

| Id | Rule | Critical |
| -- | -- | -- |
| \`A-5\` | Staff may edit. | yes |

\`\`\`
- A-6: Only an example.
\`\`\`
`;
  const ledger = await load({ 'docs/rules.md': page }, ['docs/*.md']);
  expect(ledger.map(({ id, rule, critical, origin }) => [id, rule, critical, origin.line])).toEqual([
    ['A-1', 'A name is required.', false, 2],
    ['A-2', 'A name has at most 40 letters.', true, 4],
    ['A-3', 'A session ends within an hour.', false, 7],
    ['A-4', 'A guest cannot post anything', false, 10],
    ['A-5', 'Staff may edit.', true, 14],
  ]);
});

test('a catalogue is included from a package or a path, and the project adds its own tests to it', async () => {
  const ledger = await meaning({
    'node_modules/@acme/rules/requirements.yaml': '- id: SEC.1\n  rule: Passwords are hashed.\n',
    'shared/more.yml': '- include: ../requirements.yaml\n- id: SEC.2\n  rule: Tokens expire.\n',
    ...yaml("- include: ['@acme/rules', shared/*.yml]\n- id: SEC.1\n  critical: true\n  tests: hashes\n"),
  });
  expect(ledger).toMatchObject([
    { id: 'SEC.1', rule: 'Passwords are hashed.', critical: true, tests: ['hashes'] },
    { id: 'SEC.2' },
  ]);
});

test.each([
  [
    `${LEDGER}- id: invite.010\n  rule: Again.\n`,
    'requirements.yaml:12  invite.010 is already used at requirements.yaml:2.',
  ],
  [LEDGER.replace('critical', 'critcal'), 'requirements.yaml:4  Unknown key "critcal".'],
  [LEDGER.replace('true', 'maybe'), 'requirements.yaml:4  "critical" is "maybe".'],
  [LEDGER.replace("replace: 'false'", 'perturb: shake'), 'requirements.yaml:7  There is no perturbation "shake".'],
  [LEDGER.replace('src/', '../'), 'requirements.yaml:7  ../invite.ts is outside the project.'],
  [LEDGER.replace('ageInDays > 7', '!valid && old'), 'requirements.yaml:8'],
  [LEDGER.replace('INVITE.020', '../x'), 'requirements.yaml:10  "../x" cannot be an id.'],
  [
    LEDGER.replace('  critical', '\tcritical'),
    'requirements.yaml:4  This is not valid YAML: the line is indented with a tab.',
  ],
  ['- id: A.1\n', 'requirements.yaml:1  A.1 has no rule.'],
  ['\n- include: nowhere\n', 'requirements.yaml:2  There is nothing to include at nowhere.'],
  ['# nothing yet\n', 'requirements.yaml holds no requirement.'],
])('a mistake in the ledger is named with its place (%#)', async (text, message) => {
  await expect(load(yaml(text))).rejects.toMatchObject({ kind: 'usage', message: expect.stringContaining(message) });
});

describe('accepting controls', () => {
  const control = { file: 'src/a.ts', find: "!seen.has('a: b')", perturb: 'force-false' };
  const accept = (text, id = 'INVITE.020') => withControls(text, new Map([[id, [control]]]));

  test('finds the entry in any letter case', () => {
    expect([accept(LEDGER, 'invite.020'), accept(LEDGER.replace('INVITE.020', 'invite.020'))]).toEqual([
      accept(LEDGER),
      accept(LEDGER).replace('INVITE.020', 'invite.020'),
    ]);
  });

  test('only adds lines, so comments and line ends stay', () => {
    const stored = LEDGER.replaceAll('\n', '\r\n');
    expect(accept(stored).startsWith(stored)).toBe(true);
    expect(accept(stored)).not.toMatch(/[^\r]\n/);
  });

  test.each([
    ['a block', LEDGER],
    ['a block with no final line end', LEDGER.trimEnd()],
    ['an empty list of controls', `${LEDGER}  controls: []\n`],
    ['an empty key', `${LEDGER}  controls:\n  critical: false\n`],
    ['a folded sentence', '- id: INVITE.020\n  rule: >\n    Used\n    once.\n\n# next\n- id: B.1\n  rule: Other.\n'],
    ['one line', '- { id: INVITE.020, rule: Used once. }\n'],
    ['a list that includes the rule', '- include: rules.md\n'],
    ['a mapping that includes the rule', 'include: rules.md'],
  ])('writes into %s', async (_, text) => {
    const ledger = await meaning({ ...yaml(accept(text)), 'rules.md': '- INVITE.020: Used once.' });
    expect(ledger.find(({ id }) => id === 'INVITE.020').controls).toEqual([control]);
  });
});
