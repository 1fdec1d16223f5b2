import path from 'node:path';
import type { CaseTable, CaseWriter, TestSetting } from '../../../model/cases.ts';
import { comment, FILL_IN_OUTCOME, FROM_THE_RULE, limitsOf } from '../../common/cases.ts';
import { signatureOf } from './signature.ts';

const RUNNERS = ['vitest', 'jest', 'mocha', 'node:test'];

const literal = (value: unknown) => JSON.stringify(value);

function importsFor({ file, runner, neighbour }: TestSetting): string[] {
  const habits = neighbour?.text ?? 'import ';
  const isScript =
    file.endsWith('.cjs') || (/\.jsx?$/.test(file) && runner !== 'vitest' && !/^\uFEFF?import[\s{]/m.test(habits));
  const from = (names: string, module: string) =>
    isScript ? `const ${names} = require('${module}');` : `import ${names} from '${module}';`;
  if (runner === 'vitest') return [from('{ describe, expect, it }', 'vitest')];
  if (runner === 'jest')
    return habits.includes('@jest/globals') ? [from('{ describe, expect, it }', '@jest/globals')] : [];
  return [
    from('{ deepStrictEqual }', 'node:assert'),
    ...(runner === 'mocha' ? [] : [from('{ describe, it }', runner)]),
  ];
}

function testOf(table: CaseTable, setting: TestSetting): string {
  const { id, rule, examples } = table;
  const typed = (type: string) => (/\.[cm]?tsx?$/.test(setting.file) ? `: ${type}` : '');
  const same = (actual: string, expected: string) =>
    /vitest|jest/.test(setting.runner)
      ? `expect(await ${actual}).toEqual(${expected});`
      : `deepStrictEqual(await ${actual}, ${expected});`;
  const blank = (note: string, name: string, parameter: string, types: [string, string]) => [
    comment(note),
    `function ${name}(${parameter}${typed(types[0])})${typed(types[1])} {`,
    `  throw new Error(\`Fill in ${name}(): call the code with \${JSON.stringify(${parameter})}.\`);`,
    '}',
  ];
  const loop = (names: string, rows: string[], title: string, check: string) => [
    `  for (const { ${names} } of [`,
    ...rows.map((row) => `    { ${row} },`),
    '  ]) {',
    `    it(${title}, async () => {`,
    `      ${check}`,
    '    });',
    '  }',
  ];

  const parts = limitsOf(table).map(({ limit, rows: cases, suffix, note }) => {
    const name = `ruleApplies${suffix}`;
    const rows = cases.map((row) => `value: ${row.value}, applies: ${row.applies}`);
    const title = `value + (applies ? ' is ' : ' is not ') + ${literal(limit)}`;
    return {
      blank: blank(note, name, 'value', ['number', 'boolean | Promise<boolean>']),
      loop: loop('value, applies', rows, title, same(`${name}(value)`, 'applies')),
    };
  });
  if (examples.length > 0) {
    const rows = examples.map(
      ({ why, input, expected }) => `why: ${literal(why)}, input: ${literal(input)}, expected: ${literal(expected)}`,
    );
    parts.push({
      blank: blank(FILL_IN_OUTCOME, 'outcomeOf', 'input', ['any', 'unknown']),
      loop: loop('why, input, expected', rows, 'why', same('outcomeOf(input)', 'expected')),
    });
  }
  const blocks = [
    importsFor(setting),
    ...parts.map((part) => part.blank),
    [
      comment(FROM_THE_RULE),
      `describe(${literal(`[${id}] ${rule.slice(0, 300)}`)}, () => {`,
      parts.map((part) => part.loop.join('\n')).join('\n\n'),
      '});',
    ],
  ];
  return `${blocks.flatMap((lines) => lines.join('\n') || []).join('\n\n')}\n`;
}

export const caseWriter: CaseWriter = {
  runners: RUNNERS,
  signature: signatureOf,
  testFile(name, neighbour = 'test/any.test.mjs') {
    const { dir, base } = path.posix.parse(neighbour);
    const [, start = '', ending] = /^(test[-_])?.*?((?:[._-](?:test|spec)s?)?\.\w+)$/i.exec(base)!;
    return path.posix.join(dir, `${start}${name}.cases${ending}`);
  },
  test: testOf,
};
