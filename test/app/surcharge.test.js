import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import { describe, expect, test } from 'vitest';
import { audit, cases, status, tests, verify } from '../../dist/index.js';
import { csharp } from '../../dist/languages/csharp/language.js';
import { TABLE, variantsOf } from '../languages/common/variants.js';
import { CHECKOUT, littleProject } from './little-project.js';
import { commit, edit, git } from './repository.js';

const [PRICING, TESTS] = ['src/Fares/Pricing.cs', 'tests/Fares.Tests/PricingTests.cs'];

function surcharge() {
  const cwd = littleProject({});
  fs.cpSync(path.join(CHECKOUT, 'test/fixtures/surcharge'), cwd, { recursive: true });
  git(cwd, 'init', '-b', 'main');
  commit(cwd);
  const change = (file, from, to) =>
    edit(cwd, { [file]: fs.readFileSync(path.join(cwd, file), 'utf8').replace(from, to) });
  return { cwd, change };
}

const HARD = `namespace Variant;
public class Hard
{
    private readonly TimeSpan life = TimeSpan.FromDays(7);
    public int F(string? text, decimal price, TimeSpan age, object thing)
    {
        var size = 3;
        if (text == null || price > 2.5m) return 0;
        if (int.TryParse(text, out var number) && age > life) Console.WriteLine(text.Length);
        Console.WriteLine(size);
        if (thing is Version { Major: > 2 } or null) return 1;
        return text.Length switch { < 2 => 1, >= 10 and not > 20 => 2, > 30 when price < 1 => 3, _ => 4 };
    }
}
`;

describe.skipIf(!which.sync('dotnet', { nothrow: true }))('a surcharge whose tests certify a bug (needs .NET)', () => {
  test('the rule is contradicted, by a row that pins the limit, and the tests show how they were written', async () => {
    const { cwd, change } = surcharge();
    const [rule] = (await verify({ cwd })).requirements;
    expect(rule.state).toBe('contradicted');
    expect(rule.limits[0]).toMatchObject({
      comparison: { file: PRICING, code: 'kilometres >= Tariff.LongTripKilometres' },
      pinnedBy: [{ name: expect.stringContaining('kilometres: 50') }],
    });
    const tells = (await tests({ cwd })).tests.flatMap((checked) => checked.tells.map(({ kind }) => kind));
    expect(new Set(tells)).toEqual(new Set(['implementation-name', 'mirror']));

    const stateNow = async () => (await status({ cwd })).requirements[0].state;
    expect(await stateNow()).toBe('contradicted');
    change('Directory.Build.props', '</Project>', '<!-- --></Project>');
    expect(await stateNow()).toBe('stale');
  });

  test('an audit passes over a renaming, and fails for the loss of the row at the limit', async () => {
    const { cwd, change } = surcharge();
    change(PRICING, /kilometres/g, 'distance');
    change(TESTS, '[InlineData(50, true)]', '');
    const { findings, changed } = await audit({ cwd });
    expect(changed.lines).toBe(0);
    expect(findings).toMatchObject([{ kind: 'weakened', file: TESTS }]);
  });

  test('an emitted theory finds the bug, and it and every change that a chart offers build with warnings as errors', async () => {
    const { cwd, change } = surcharge();
    const { file } = (await cases('FARE.010', { cwd, emit: true })).tables[0].test;
    expect(file).toBe('tests/Fares.Tests/Fare010CasesTests.cs');
    change(file, /throw new .*/, 'return Pricing.Surcharge((int)Math.Ceiling(value), 1m) > 0;');
    const odd = csharp.cases.test(TABLE, { file: 'Odd.cs', project: { list: () => [] } });
    const variants = await variantsOf(csharp, { file: 'Hard.cs', text: HARD }, 'Console.WriteLine(size);');
    expect(variants.length).toBeGreaterThan(40);
    edit(cwd, {
      'tests/Fares.Tests/Odd.cs': odd,
      ...Object.fromEntries(
        variants.map((text, index) => [`src/Fares/V${index}.cs`, text.replace('Variant', `V${index}`)]),
      ),
    });
    const { stdout } = spawnSync('dotnet', ['test', '--disable-build-servers'], { cwd, encoding: 'utf8' });
    expect(stdout.match(/error CS.*/g)).toBeNull();
    expect(stdout.match(/(?<=Failed Fares\.Tests\.\w+\.\w+\(value: )[\d.]+/g)).toContain('50');
    expect(stdout.match(/Fill in \w+\(\)/g)).toEqual(
      expect.arrayContaining(['Fill in RuleApplies2()', 'Fill in OutcomeOf()']),
    );
  });
});
