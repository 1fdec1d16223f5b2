import * as fc from 'fast-check';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { applyPatch } from '../../../src/model/mutant.ts';
import { ask, compile, hasDotnet } from './compiler.js';
import { mutate } from './harness.js';

const fixture = (name) => fs.readFileSync(new URL(`../../fixtures/csharp-syntax/${name}.cs`, import.meta.url), 'utf8');

/** Operators side by side with no parentheses, so that a wrong grouping shows. */
async function randomClass() {
  const joined = (...parts) =>
    fc
      .tuple(...parts.map((part) => (Array.isArray(part) ? fc.constantFrom(...part) : part)))
      .map((words) => words.join(' '));
  const atom = fc.constantFrom('a', 'b', '-a', '3', '(a)', 's.Length');
  const number = fc.oneof(atom, joined(atom, ['+', '-', '*', '<<'], atom));
  const comparison = fc.oneof(
    joined(number, ['<', '>=', '=='], number),
    fc
      .constantFrom('s is null', 'a is 1 or > 4', 'b is not 2', '!s?.Contains("x") ?? false')
      .map((code) => code.replace(/^!.*/, '($&)')),
  );
  const condition = joined(comparison, ['&&', '||'], comparison, ['&&', '||', '&'], comparison);
  const statement = fc.oneof(
    joined(['if ('], condition, [') a +=', ') return'], number, [';']),
    joined(['b ='], condition, ['?'], number, [':'], number, [';']),
  );
  const bodies = await fc.sample(fc.array(statement, { minLength: 2, maxLength: 2 }), { seed: 9, numRuns: 4 });
  const methods = bodies.map(
    (body, index) =>
      `public static int M${index}() { int a = ${index + 1}, b = 2; var s = "xy"; ${body.join('\n')} return a * 100 + b + s.Length; }`,
  );
  return `public static class Chance {\n${methods.join('\n')}\n}`;
}

const CHANCE = await randomClass();
const ENDLESS = 'public static class Endless { public static int M() { var n = 0; while (n < 3) { n++; } return n; } }';

/** Instruments sources and answers the compiler until it is content, as a run does. */
function build(folder, sources, { flags, warningsAreErrors = false }) {
  let firstNumber = 0;
  const files = Object.entries(sources).map(([name, text]) => {
    const mutated = mutate(text, { firstNumber, warningsAreErrors }, `${name}.cs`);
    firstNumber = mutated.nextNumber;
    return { name, text, ...mutated };
  });
  const texts = { 'Driver.cs': `#pragma warning disable\n${fixture('Driver')}` };
  const switched = () => ({
    ...texts,
    ...Object.fromEntries(files.map((file) => [`${file.name}.cs`, file.instrumented])),
  });
  const complaints = compile(folder, switched(), flags);
  for (const each of files)
    each.instrumented = each.amend(complaints.filter(({ file }) => file === `${each.name}.cs`)) ?? each.instrumented;
  // Each patch gets a namespace, so that one compilation holds them all.
  const mutants = files.flatMap(({ name, text, mutants: own }) =>
    own.map((mutant) => ({
      ...mutant,
      name,
      space: `P${mutant.id}`,
      patched: applyPatch(text, mutant),
      title: `${name} ${mutant.symbol}: ${mutant.description}`,
    })),
  );
  const patches = (some) =>
    Object.fromEntries(
      some.map(({ space, patched }) => [
        `${space}.cs`,
        `namespace ${space} { ${patched.replace(/^#nullable/, '\n$&')}\n}`,
      ]),
    );
  const sound = mutants.filter((mutant) => mutant.switch);
  const unbuildable = mutants.filter((mutant) => mutant.unbuildable);
  const rejected = new Set(compile(folder, { ...texts, ...patches(unbuildable) }, flags).map(({ file }) => file));
  const originals = Object.entries(sources).map(([name, text]) => ({ space: `Original${name}`, patched: text }));
  return {
    mutants,
    sound,
    unbuildable,
    wronglyUnbuildable: unbuildable.filter(({ space }) => !rejected.has(`${space}.cs`)).map(({ title }) => title),
    complaints: compile(folder, { ...switched(), ...patches([...sound, ...originals]) }, flags),
  };
}

describe.skipIf(!hasDotnet)('C# built by the real compiler (needs dotnet)', () => {
  let folder;
  beforeAll(() => void (folder = fs.mkdtempSync(path.join(os.tmpdir(), 'redcheck-csharp-'))));
  afterAll(() => fs.rmSync(folder, { recursive: true }));

  describe('hard syntax', () => {
    const written = ['Classic', 'Modern', 'Latest'].map((name) => [name, fixture(name)]);
    const sources = { ...Object.fromEntries(written), Chance: CHANCE, Endless: ENDLESS };
    let built;
    beforeAll(() => void (built = build(folder, sources, {})));
    const outcomes = (lines) => ask(folder, lines).map((answer) => /^(\w+) (.*)/.exec(answer).slice(1));
    const switchedOn = ({ name, switch: { number, site }, orderSensitive = false }) =>
      `${name} ${number} ${site} ${orderSensitive}`;

    test('one amendment is enough, and every mutant that keeps its switch compiles as a patch', () => {
      expect(built.complaints).toEqual([]);
      expect(built.sound.length).toBeGreaterThan(300);
    });

    test('a mutant is unbuildable only if its patch is, and only a constant is left as a patch', () => {
      expect(built.wronglyUnbuildable).toEqual([]);
      const codes = built.unbuildable.map(({ unbuildable }) => unbuildable.slice(0, 6));
      expect(codes).toEqual(expect.arrayContaining(['CS0020', 'CS0161', 'CS0165', 'CS0177']));
      const patches = built.mutants.filter((mutant) => !mutant.switch && !mutant.unbuildable && !mutant.setAside);
      expect(patches.map(({ symbol }) => symbol)).toEqual(['Classic.Limit']);
    });

    test('no member that uses C# 14 or 15 goes without mutants', () => {
      const symbols = new Set(built.sound.map(({ symbol }) => symbol));
      const members = ['Gate.Width', 'Pet.Legs', 'Texts.IsLong', 'Texts.this', 'Texts.operator *', 'Meter.Level'];
      const more = ['Meter.operator +=', 'Meter.Meter', 'Latest.Labels', 'Latest.Arguments', 'Latest.Pick'];
      expect([...members, ...more].filter((member) => !symbols.has(member))).toEqual([]);
      expect(symbols).not.toContain('Pet');
    });

    test('with no mutant on, the code does what the original does, on the same lines', () => {
      const names = Object.keys(sources);
      const original = outcomes(names.map((name) => `Original${name}.${name} -1 -1 false`));
      expect(original[0][1]).toMatch(/Overloads=byte/);
      expect(outcomes(names.map((name) => `${name} -1 -1 false`))).toEqual(original);
    });

    test('each switch does what its patch does, and is reached if that makes a difference', () => {
      const mutants = built.sound.filter(({ name }) => name !== 'Endless');
      const answers = outcomes(
        mutants.flatMap((mutant) => [
          switchedOn(mutant),
          `${mutant.space}.${mutant.name} -1 -1 false`,
          switchedOn({ ...mutant, switch: { ...mutant.switch, number: -1 } }),
        ]),
      )
        // A patch that deletes lines moves those after it.
        .map(([isReached, outcome]) => [isReached, outcome.replace(/Lines=\d+/, 'Lines')]);
      const faults = mutants.flatMap(({ title }, index) => {
        const [[isReached, switched], [, patched], [isReachedUsually, usual]] = answers.slice(index * 3);
        const isMissed = patched !== usual && (isReached !== 'True' || isReachedUsually !== 'True');
        return switched !== patched || isMissed ? [{ title, switched, patched, isMissed }] : [];
      });
      expect(faults).toEqual([]);
    });

    test('a loop that a mutant makes endless runs into its budget', () => {
      const mutant = built.sound.find(({ name, replacement }) => name === 'Endless' && replacement === 'n--');
      expect(outcomes([switchedOn(mutant)])).toEqual([['True', 'M throws TimeoutException']]);
    });
  });

  test('instrumented code is C# 7.3', () => {
    const { instrumented } = mutate(fixture('Classic'));
    const complaints = compile(folder, { 'Classic.cs': instrumented, 'Driver.cs': fixture('Driver') }, [
      '-langversion:7.3',
    ]);
    expect(complaints.filter(({ line, message }) => line < 1_000_000 || /C# 7\.3/.test(message))).toEqual([]);
  });

  test('where warnings are errors, a mutant is unbuildable just if its patch draws one', () => {
    const options = { flags: ['-warnaserror', '-warn:9999'], warningsAreErrors: true };
    const built = build(folder, { Modern: fixture('Modern') }, options);
    expect(built.complaints).toEqual([]);
    expect(built.wronglyUnbuildable).toEqual([]);
    const codes = built.unbuildable.map(({ unbuildable }) => unbuildable.slice(0, 6));
    expect(codes).toEqual(expect.arrayContaining(['CS0219', 'CS8602']));
  });
});
