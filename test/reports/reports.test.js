import { stripVTControlCharacters } from 'node:util';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decide } from '../../src/checks/survivors/outcome.ts';
import { explainCause } from '../../src/reports/cause.ts';
import { percent } from '../../src/reports/figures.ts';
import { mutationReport } from '../../src/reports/mutation-report.ts';
import { progressLine } from '../../src/reports/progress.ts';
import { summarise } from '../../src/reports/summary.ts';
import { terminalReport } from '../../src/reports/terminal.ts';
import { testsReport } from '../../src/reports/tests.ts';
import { display } from '../../src/reports/text.ts';
import { mutantOf, resultOf, testOf } from '../checks/results.js';
import { schemaErrors } from './schema.js';

const TEXT =
  '\uFEFFfunction advise(visits, days) {\r\n  const perDay = visits / days;\r\n  return perDay < 20;\r\n}\r\n';
const survivor = (rest) =>
  mutantOf(TEXT, 'visits / days', 'Survived', {
    id: 'k3f9a',
    replacement: 'visits',
    description: 'the division can be deleted',
    reachedBy: ['t'],
    ...rest,
  });
const killed = mutantOf(TEXT, 'perDay < 20', 'Killed', { killedBy: 't', reason: 'expected true', reachedBy: ['t'] });

describe('report.json', () => {
  const written = (result) => JSON.stringify(mutationReport(result, { version: '1.0.0', config: {} }));

  test('is valid, and names the killing test and its failure', () => {
    const report = JSON.parse(written(resultOf(TEXT, [survivor(), killed])));
    expect(schemaErrors(report)).toEqual([]);
    const [{ id, name }] = report.testFiles['test/a.test.js'].tests;
    expect(name).toBe('suite > t');
    expect(report.files['src/a.js'].mutants[1]).toMatchObject({
      killedBy: [id],
      coveredBy: [id],
      statusReason: 'expected true',
    });
  });

  test('has locations that lead back to the same offsets, whatever the line ends', async () => {
    const text = fc
      .array(fc.constantFrom('a', '😀', '\n', '\r\n', '\r', '\uFEFF', '\u2028'))
      .map((parts) => parts.join(''));
    const property = fc.property(text, text, (before, after) => {
      const source = `${before}X${after}`;
      const { location } = JSON.parse(written(resultOf(source, [mutantOf(source, 'X', 'Killed')]))).files['src/a.js']
        .mutants[0];
      const line = source.split(/\r\n|\n|\r/)[location.start.line - 1];
      expect(line.slice(location.start.column - 1, location.end.column - 1)).toBe('X');
    });
    await fc.assert(property, { seed: 1 });
  });

  test('stays under 10 MB with 10,000 mutants that 5,000 tests each reach', () => {
    const tests = Array.from({ length: 5000 }, (_, index) => testOf(`test/a.test.js#${index}`));
    const reachedBy = tests.map(({ id }) => id);
    const text = written(
      resultOf(
        TEXT,
        Array.from({ length: 10_000 }, () => survivor({ reachedBy })),
        { tests },
      ),
    );
    expect(text.length).toBeLessThan(10e6);
    expect(JSON.parse(text).files['src/a.js'].mutants[0].coveredByCount).toBe(5000);
  });
});

describe('the terminal report', () => {
  const shown = (result, { colour = false, all } = {}) =>
    terminalReport(summarise(result, decide(result, [])), display(colour), all);

  test('gives the place, id, diff and tests of a finding, then the table, then the score with timeouts apart', () => {
    const text = shown(resultOf(TEXT, [survivor(), killed, killed, mutantOf(TEXT, '20', 'Timeout')]));
    expect(text).toContain(
      [
        'src/a.js:2  the division can be deleted and every test still passes  [k3f9a]',
        '  - const perDay = visits / days;',
        '  + const perDay = visits;',
        '  Run by  test/a.test.js:3  suite > t',
      ].join('\n'),
    );
    expect(text).toMatch(/k3f9a[^]*src\/a.js +2 +1 +1 +0 +75.0%[^]*Score 75.0% \(50.0% without timeouts\)/);
  });

  test('gives a reason once when a whole suite is red for it, and claims no lack of survivors', () => {
    const red = Array.from({ length: 20 }, (_, index) => testOf(`t${index}`, 'failing', { message: 'no storage' }));
    const result = resultOf(TEXT, [survivor({ status: 'RuntimeError' })], {
      tests: [...red, testOf('last', 'failing', { message: 'expected 6' })],
    });
    expect(shown(result)).toMatch(/^No mutant was judged/);
    expect(shown(result)).toMatch(
      /t0 \(failing\)\n +no storage\n +The same goes for 19 more\.\n.*last.*\n +expected 6/,
    );
    expect(shown(result, { all: true }).match(/no storage/g)).toHaveLength(20);
  });

  test('names red tests, broken and skipped files, unjudged mutants and notices', () => {
    const text = shown(
      resultOf(TEXT, [killed, survivor({ status: 'RuntimeError', reason: 'the worker died' })], {
        tests: [testOf('t'), testOf('rolls', 'flaky', { message: 'expected 6' })],
        brokenFiles: [{ file: 'test/b.test.js', message: 'no such module' }],
        skipped: [{ file: 'src/b.js', line: 4, reason: 'unexpected token' }],
        notices: [{ message: 'A slower way was taken.', remedy: 'Take the fast one.' }],
      }),
    );
    const named = [
      'rolls (flaky)',
      'expected 6',
      'test/b.test.js',
      'src/b.js:4  unexpected token',
      'the worker died',
      'Take the fast one.',
    ];
    expect(named.filter((part) => !text.includes(part))).toEqual([]);
  });

  test('says the same with and without colour', () => {
    const result = resultOf(TEXT, [survivor(), killed]);
    expect(shown(result, { colour: true })).not.toBe(shown(result));
    expect(stripVTControlCharacters(shown(result, { colour: true }))).toBe(shown(result));
  });

  test("lets no control character of a user's text through", () => {
    const odd = 'x\u001B[2J\u0007\r\u009B\u202Ey';
    const file = `${odd}.js`;
    const text = shown(
      resultOf(TEXT, [survivor({ file, replacement: odd, description: odd })], {
        sources: [{ file, text: TEXT }],
        tests: [testOf('t', 'passing', { titles: [odd] }), testOf(odd, 'failing', { message: odd })],
        skipped: [{ file, reason: odd }],
        notices: [{ message: odd, remedy: odd }],
      }),
    );
    expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202E]/u);
    expect(/^x.*?y(?=\.js:2)/m.exec(text)[0]).toBe(String.raw`x\u001b[2J\u0007\u000d\u009b\u202ey`);
  });

  test('keeps a change at the end of a long line in view', () => {
    const line = `call(${'argument, '.repeat(40)}a + b);`;
    expect(shown(resultOf(line, [mutantOf(line, 'a + b', 'Survived', { replacement: 'a - b' })]))).toMatch(
      /\+ ….*a - b\);/,
    );
  });

  test('lists the first 15 findings unless all are asked for', () => {
    const lines = Array.from({ length: 17 }, (_, index) => `(${index})`);
    const text = lines.join('\n');
    const result = resultOf(
      text,
      lines.map((line) => mutantOf(text, line, 'Survived')),
    );
    expect(shown(result)).toContain('2 more findings');
    expect(shown(result, { all: true }).match(/still passes/g)).toHaveLength(17);
  });

  test('never rounds a score up to a threshold', () => {
    expect([79.99, 80, 100].map(percent)).toEqual(['79.9%', '80.0%', '100.0%']);
  });
});

test('progress tells the time left from the pace so far', () => {
  expect(progressLine({ phase: 'mutants', done: 100, total: 400, survived: 7 }, 30_000, false)).toBe(
    '100/400 mutants, 7 survived, about 1 min 30 s left',
  );
});

test('a tell that the rows of a table share is told once, and again for another test', () => {
  const tells = [{ kind: 'implementation-name', message: 'The title quotes the code.', remedy: 'Name the rule.' }];
  const checked = (name, line) => ({
    id: name,
    name,
    file: 'a.test.js',
    line,
    verdict: 'proven',
    evidence: { summary: '' },
    tells,
  });
  const tests = [checked('row 1', 5), checked('row 2', 5), checked('row 3', 5), checked('other', 9)];
  const text = testsReport({ tests, brokenFiles: [], notices: [], milliseconds: 1 }, display(false));
  expect(text.match(/".*" is proven/g)).toEqual(['"row 1" is proven', '"other" is proven']);
});

test('a survivor whose cause is unknown is not said to be run, which a plain command cannot show', () => {
  expect(explainCause({ kind: 'unknown' }).why).not.toMatch(/\brun/);
});
