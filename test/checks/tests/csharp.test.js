import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { tests } from '../../../dist/index.js';
import { hasDotnet } from '../../languages/csharp/compiler.js';
import { copyOf, expectLabels, kindsOf } from './labels.js';

describe.skipIf(!hasDotnet)('in C# (needs dotnet)', () => {
  test('every test gets the verdict and the tells written above it', async () => {
    const cwd = copyOf('parcels-csharp');
    const checked = (await tests({ cwd })).tests;
    expect(checked).toHaveLength(27);
    expectLabels(checked, cwd);
    expect(checked.find(({ name }) => name === 'A_parcel_has_a_price').evidence).toMatchObject({
      accepted: { expression: 'Post.Price(kilos)', values: expect.arrayContaining(['361']) },
      assertion: { file: 'Parcels.Tests/Checks.cs' },
    });
  });

  test('tests that were written from the code show it, even where a constant must be built', async () => {
    const cwd = copyOf('surcharge');
    const silent = '- id: FARE.010\n  rule: Trips get a surcharge of 15% of their fare, with a threshold of 50 km.\n';
    fs.writeFileSync(path.join(cwd, 'requirements.yaml'), silent);
    const checked = (await tests({ cwd })).tests;
    expect(checked.map((one) => [one.verdict, ...kindsOf(one)])).toEqual([
      ['proven', 'implementation-name'],
      ['proven', 'pinned-boundary', 'implementation-name'],
      ['proven', 'implementation-name'],
      ['proven', 'mirror'],
    ]);
    expect(checked[3].tells).toMatchObject([
      { pinnedElsewhere: false, message: expect.stringContaining('SurchargeRate') },
    ]);
  });
});
