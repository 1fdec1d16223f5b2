import * as fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { decide } from '../../src/checks/survivors/outcome.ts';
import { annotations } from '../../src/reports/ci/annotations.ts';
import { RULES } from '../../src/reports/ci/bulletin.ts';
import { markdownReport } from '../../src/reports/ci/markdown.ts';
import { sarifReport } from '../../src/reports/ci/sarif.ts';
import { bulletinOf } from '../../src/reports/results.ts';
import { summarise } from '../../src/reports/summary.ts';
import { withoutCommands } from '../../src/reports/text.ts';
import { mutantOf, resultOf, testOf } from '../checks/results.js';
import { sarifErrors } from './schema.js';

const CONTEXT = { version: '1.0.0', folder: 'packages/my shop' };
const entry = (rest) => ({
  rule: 'survivor',
  level: 'error',
  file: 'a.js',
  line: 2,
  identity: 'k',
  message: 'm',
  details: [],
  ...rest,
});
const bulletin = (entries) => ({ command: 'audit', verdict: 'FAIL', headline: 'h', entries, tables: [], notices: [] });

const pieces = [
  '`',
  '```',
  '\n',
  '\r',
  ' ',
  '|',
  '\\',
  '*',
  '_',
  '<img src=x>',
  '[a](b)',
  '&amp;',
  '::error::',
  '##[error]',
  '%0A',
  '# ',
  'www.a.com',
  'https://a.com',
  '~~',
  '\u001B[2J',
  'a',
];
const awkward = fc
  .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 6 })
  .map((some) => `x${some.join('')}x`);

/** A run in which a path, a line of source, a title, a failure and a notice are all the given text. */
function runWith(words) {
  const text = `total(a / b, ${words})\n`;
  const result = resultOf(
    text,
    [mutantOf(text, 'a / b', 'Survived', { file: words, description: words, reachedBy: ['t'] })],
    {
      sources: [{ file: words, text, language: 'javascript' }],
      tests: [testOf('t', 'passing', { titles: [words] }), testOf('u', 'failing', { titles: [words], message: words })],
      notices: [{ message: 'note', remedy: words }],
    },
  );
  return bulletinOf({ command: 'run', summary: summarise(result, decide(result, [])) });
}

test("no text of the user's makes markup in Markdown", async () => {
  const page = new MarkdownIt({ html: true, linkify: true });
  const tagsOf = (words) => page.render(markdownReport(runWith(words))).match(/<(?!\/?code>)[^>]*>/g);
  const usual = tagsOf('plain');
  await fc.assert(
    fc.property(awkward, (words) => void expect(tagsOf(words)).toEqual(usual)),
    { seed: 5 },
  );
  expect(page.render(markdownReport(runWith('a|*b*<c>')))).toContain('<td>a|*b*&lt;c&gt;</td>');
});

test("no text of the user's makes a workflow command or a property", async () => {
  await fc.assert(
    fc.property(awkward, (words) => {
      const lines = annotations(runWith(words), '').split(/[\r\n]/);
      expect(lines).toHaveLength(3);
      const [, file] = /^::warning file=([^,:]*),line=1,title=Surviving mutant::/.exec(lines[1]);
      expect(decodeURIComponent(file)).toBe(words.replace(/\/+/g, '/'));
      expect(withoutCommands(`  ::${words}\n::${words}`)).not.toMatch(/^\s*::|##\[/m);
    }),
    { seed: 5 },
  );
});

test('annotations stay within the ten of a level that GitHub shows, and say how many are left out', () => {
  const lines = annotations(bulletin(Array.from({ length: 14 }, () => entry())), 'packages/shop')
    .trimEnd()
    .split('\n');
  expect(lines.slice(0, -1)).toEqual(
    Array(10).fill('::error file=packages/shop/a.js,line=2,title=Surviving mutant::m'),
  );
  expect(lines.at(-1)).toMatch(/^::notice .*4 more findings/);
  expect(annotations(bulletin([]), '')).toBe('::error title=redcheck audit::FAIL: h\n');
});

test('the Markdown of a huge result fits a comment on GitHub', () => {
  const entries = Array.from({ length: 3000 }, () => entry({ details: ['x'.repeat(5000)] }));
  const text = markdownReport({ ...bulletin(entries), tables: [entries.map(() => ['a long name of a file', '1'])] });
  expect(text.length).toBeLessThan(65_536);
  expect(text).toMatch(/… and [\d,]+ more findings/);
});

test('SARIF holds to its schema for every rule and any text', async () => {
  const everyRule = bulletin(Object.keys(RULES).map((rule) => entry({ rule, line: undefined })));
  expect(sarifErrors(sarifReport(everyRule, CONTEXT))).toEqual([]);
  expect(sarifErrors(sarifReport(bulletin([entry({ level: 'grave' })]), CONTEXT))).not.toEqual([]);
  await fc.assert(
    fc.property(awkward, (words) => void expect(sarifErrors(sarifReport(runWith(words), CONTEXT))).toEqual([])),
    { seed: 5 },
  );
});

test('a SARIF result is placed from the top of the repository, and its text makes no link or placeholder', () => {
  const [run] = sarifReport(bulletin([entry({ file: 'a #1.js', message: 'f[0](x) {0}' })]), CONTEXT).runs;
  const [{ locations, message, ruleIndex }] = run.results;
  expect(locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: 'packages/my%20shop/a%20%231.js' },
    region: { startLine: 2 },
  });
  expect(message.text).toBe(String.raw`f[0\](x) {{0}}`);
  expect(run.tool.driver.rules[ruleIndex].id).toBe('survivor');
});
