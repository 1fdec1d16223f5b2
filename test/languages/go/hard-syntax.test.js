import fs from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { x } from 'tinyexec';
import which from 'which';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { applyPatch } from '../../../src/model/mutant.ts';
import { lay, mutantFor, mutate } from '../../contract/projects.js';

const FIXTURE = path.resolve(import.meta.dirname, '../../fixtures/go-hard-syntax');

describe.skipIf(!which.sync('go', { nothrow: true }))('a Go workspace full of hard syntax (needs Go)', () => {
  let result;
  const mutant = (find, replace, file = 'shop/shop.go') => mutantFor(result, file, find, replace);
  beforeAll(async () => {
    result = await mutate(FIXTURE);
  });

  test('the tests pass with every switch written in, and only constants of the top level need a patch', () => {
    expect(result.tests.filter(({ state }) => state !== 'passing')).toEqual([]);
    expect(result.notices).toEqual([]);
    const patched = result.mutants.filter((m) => !m.switch && !/CompileError|Ignored/.test(m.status));
    expect(new Set(patched.map(({ symbol }) => symbol))).toEqual(new Set(['freeFrom', 'third']));
    expect(mutant('40 * 100', '40 / 100').status).toBe('Killed');
  });

  test('generated files and those for other systems are left alone', () => {
    expect(result.skipped).toEqual([{ file: 'shop/sizes_gen.go', reason: 'it is marked as generated' }]);
    expect(result.sources.map(({ file }) => file)).not.toContain('shop/other_system.go');
  });

  test.each([
    ['a named type', 'fee + total/100', 'fee - total/100'],
    ['a named boolean', 'total > 1000', 'total <= 1000'],
    ['an untyped constant', 'weight * third', 'weight / third'],
    ['a type parameter', 'values[i] > best', 'values[i] <= best'],
    ['a local constant', '0 - 1', '0 + 1'],
    ['a typed variable of the top level', '= 250', '= 251'],
    ['an element of a table', '{10, 20}', '{11, 20}'],
    ['a labelled jump', 'break rows', 'continue rows'],
    ['a declaration before fallthrough', 'bonus - 4', 'bonus + 4'],
    ['a named result that := assigns to', 'second + "0"', 'second + ""'],
    ['the only use of a variable', 'count == 0', 'false && count == 0'],
    ['the only use of an import', 'return fmt.Errorf("cart: %w", errEmpty)', 'return nil'],
  ])('a change to %s is judged', (_, find, replace) => {
    expect(mutant(find, replace).status).toBe('Killed');
  });

  test("Go's own families are there", () => {
    expect(mutant('defer till.lock.Unlock()', '')).toMatchObject({ family: 'DroppedDefer', status: 'Timeout' });
    const checks = result.mutants.filter(({ family }) => family === 'DroppedErrorCheck');
    expect(checks.map(({ status }) => status)).toEqual(['Killed', 'Survived', 'Killed']);
  });

  test('a mutant that does not compile is dropped alone, with the message of the compiler', () => {
    const file = 'shop/util/util.go';
    expect(mutant('parts[0] + parts[1]', 'parts[0] - parts[1]', file)).toMatchObject({
      status: 'CompileError',
      reason: expect.stringContaining('operator - not defined'),
    });
    expect(mutant('parts[0] + parts[1]', 'parts[0]', file).status).toBe('Killed');
  });

  test('the tests of one module judge the code of another, and a module from before generics works', () => {
    expect(mutant('n * 2', 'n / 2', 'shop/util/util.go').status).toBe('Killed');
    expect(mutant('1 + 2', '1 - 2', 'tools/util/util.go').status).toBe('Killed');
    expect(mutant('len(os.Args) - 1', 'len(os.Args) + 1', 'tools/cmd/label/main.go').status).toBe('NoCoverage');
  });

  test('any verdict is what go test does with the change written in', async () => {
    const { folder, remove } = lay(FIXTURE);
    onTestFinished(remove);
    const file = 'shop/shop.go';
    const { text } = result.sources.find((source) => source.file === file);
    const mutants = result.mutants.filter((m) => m.file === file && !/Timeout|Ignored/.test(m.status));
    for (const chosen of await fc.sample(fc.constantFrom(...mutants), { seed: 8, numRuns: 8 })) {
      fs.writeFileSync(path.join(folder, file), applyPatch(text, chosen));
      const { exitCode, stdout } = await x('go', ['test', '-vet=off', './shop'], { nodeOptions: { cwd: folder } });
      const truth =
        exitCode === 0 ? /Survived|NoCoverage/ : stdout.includes('[build failed]') ? /CompileError/ : /Killed/;
      expect(chosen.status, chosen.description).toMatch(truth);
    }
  });
});
