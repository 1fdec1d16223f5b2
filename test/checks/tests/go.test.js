import { expect, test } from 'vitest';
import which from 'which';
import { tests } from '../../../dist/index.js';
import { copyOf, expectLabels } from './labels.js';

const hasGo = which.sync('go', { nothrow: true });

test.skipIf(!hasGo)('in Go (needs Go) every test gets the verdict and the tells written above it', async () => {
  const cwd = copyOf('parcels-go');
  const checked = (await tests({ cwd })).tests;
  const named = (title) => checked.find(({ name }) => name === title);
  expect(checked).toHaveLength(33);
  expectLabels(checked, cwd);
  expect(named('TestPriceIsNotNegative').evidence).toMatchObject({
    accepted: { expression: 'Price(3)', values: expect.arrayContaining(['361']) },
    assertion: { file: 'flawed_test.go', line: 7 },
  });
  expect(named('TestBaseIsAdded').tells).toMatchObject([{ kind: 'mirror', pinnedElsewhere: false }]);
});
