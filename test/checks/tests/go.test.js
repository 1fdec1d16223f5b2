import { expect, test } from 'vitest';
import which from 'which';
import { tests } from '../../../dist/index.js';
import { littleProject } from '../../app/little-project.js';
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

test.skipIf(!hasGo)(
  'in Go (needs Go) a package that was not asked about is built late, to see what it pins',
  async () => {
    const testOf = (call, expected) => `func TestFee(t *testing.T) { if ${call} != ${expected} { t.Fail() } }\n`;
    const cwd = littleProject({
      'go.mod': 'module shop\n\ngo 1.21\n',
      'fees/fees.go': 'package fees\n\nvar Rate = 3\n\nfunc Fee(n int) int { return n * Rate }\n',
      'fees/fees_test.go': `package fees\n\nimport "testing"\n\n${testOf('Fee(2)', '2*Rate')}`,
      'till/till_test.go': `package till\n\nimport ("shop/fees"; "testing")\n\n${testOf('fees.Fee(2)', '6')}`,
    });
    const checked = (await tests({ cwd, paths: ['fees'], concurrency: 1 })).tests;
    expect(checked).toMatchObject([{ tells: [{ kind: 'mirror', pinnedElsewhere: true }] }]);
  },
);
