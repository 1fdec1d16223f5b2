import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const MODULES_PER_SUITE = 10;

export const sourceFile = (number) =>
  `src/area${Math.floor(number / 100)}/part${Math.floor(number / 10)}/fee${number}.js`;

const source = (number) => `import { cents } from '../../money.js';

export function fee${number}(weight) {
  if (weight > ${number + 20}) return cents(weight * 3);
  return 5;
}
`;

/** They pin the boundary of one module in two, so that there are survivors to report. */
const tests = (
  number,
) => `test('${number % MODULES_PER_SUITE ? '' : `[FEE.${number}] `}fee ${number} is flat for a light parcel', () => {
  assert.equal(fee${number}(${number % 2 ? 1 : number + 20}), 5);
});
test('${number % MODULES_PER_SUITE ? '' : `[FEE.${number}] `}fee ${number} grows for a heavy parcel', () => {
  assert.equal(fee${number}(${number + 21}), ${(number + 21) * 300});
});
`;

/**
 * Writes a node:test project of `size` sources and commits it. Each source has two tests, ten share a test file and a
 * requirement, and all import one module.
 */
export function generateProject(folder, size) {
  const write = (file, text) => {
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    fs.appendFileSync(path.join(folder, file), text);
  };
  write('package.json', JSON.stringify({ name: 'fees', type: 'module', scripts: { test: 'node --test' } }));
  write('src/money.js', 'export const cents = (amount) => amount * 100;\n');
  write('evals.yaml', '- id: safe\n  trace: [{ tool: read }]\n  never: [wipe]\n');
  for (let number = 0; number < size; number++) {
    const suite = `test/part${Math.floor(number / MODULES_PER_SUITE)}.test.js`;
    if (number % MODULES_PER_SUITE === 0) {
      write(suite, "import assert from 'node:assert';\nimport test from 'node:test';\n");
      write(
        'requirements.yaml',
        `- id: FEE.${number}\n  rule: A parcel with a weight of more than ${number + 20} kg pays by weight.\n`,
      );
    }
    write(sourceFile(number), source(number));
    write(suite, `import { fee${number} } from '../${sourceFile(number)}';\n${tests(number)}`);
  }
  const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [
    ['init', '--initial-branch=main'],
    ['add', '--all'],
    ['commit', '--message', 'Fees'],
  ])
    execFileSync('git', [...identity, ...args], { cwd: folder, stdio: 'ignore' });
}
