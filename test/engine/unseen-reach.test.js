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
