import { describe, expect, test } from 'vitest';
import { mutate, toolchain } from '../contract/projects.js';

const API = "import { expect, test } from 'vitest';";

describe.each([
  { name: 'Vitest 3', modules: toolchain('vitest-3') },
  { name: 'Vitest 4', modules: undefined },
])('under $name', ({ modules }) => {
  test('code behind a broken test file is unjudged, and text imported with ?raw gets real patches', async () => {
    const readsText = `${API} import text from '../src/text.js?raw';`;
    const { mutants } = await mutate(
      {
        'package.json': { name: 'subject', type: 'module', scripts: { test: 'vitest run' } },
        'src/behind.js': "export { deep } from './deep.js';",
        'src/deep.js': 'export const deep = (a) => a + 1;',
        'src/alone.js': 'export const alone = (a) => a + 1;',
        'src/text.js': 'export const text = (a) => a + 1;',
        'test/broken.test.js': "import '../src/behind.js';\nthrow new Error('no database');",
        'test/a-length.test.js': `${readsText} test('is there', () => expect(text).toBeTruthy());`,
        'test/b-text.test.js': `${readsText} test('adds', () => expect(text).toContain('+'));`,
      },
      { modules, mutators: ['ArithmeticOperator'], concurrency: 1 },
    );
    const { deep, alone, text } = Object.fromEntries(mutants.map((mutant) => [mutant.symbol, mutant]));
    expect([deep.status, alone.status, text.status]).toEqual(['RuntimeError', 'NoCoverage', 'Killed']);
    expect(deep.reason).toContain('test/broken.test.js');
  });
});

test('a package that stays loaded does not hide the loss of its set-up', async () => {
  const { mutants, sources } = await mutate(
    {
      'package.json': { name: 'subject', type: 'module', scripts: { test: 'node --test' } },
      'node_modules/dates/index.js': 'exports.extend = (name) => { exports[name] = () => name; };',
      'src/setup.js': `import dates from 'dates';
        function addZones() { dates.extend('zone'); }
        dates.extend('utc');
        dates.extend('unused');
        addZones();
        export const both = () => dates.utc() + dates.zone();`,
      'setup.test.js': `import assert from 'node:assert'; import test from 'node:test'; import { both } from './src/setup.js';
        test('has both', () => assert.equal(both(), 'utczone'));`,
    },
    {
      concurrency: 1,
      causes: false,
      mutators: ['DeletedStatement', 'CallExpression', 'BlockStatement', 'StringLiteral'],
    },
  );
  const unused = sources[0].text.indexOf("dates.extend('unused')");
  expect(mutants.length).toBeGreaterThan(6);
  for (const mutant of mutants) expect(mutant.status).toBe(mutant.statement.start === unused ? 'Survived' : 'Killed');
});
