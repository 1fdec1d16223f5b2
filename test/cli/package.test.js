import fs from 'node:fs';
import path from 'node:path';
import { x } from 'tinyexec';
import { expect, test } from 'vitest';
import { CHECKOUT, littleProject, writeFiles } from '../app/little-project.js';
import { ADULT, PASSING, redcheck, testFile } from './redcheck.js';

async function outputOf(cwd, program, ...args) {
  const { exitCode, stdout, stderr } = await x(program, args, { nodeOptions: { cwd } });
  expect(exitCode, stderr).toBe(0);
  return stdout;
}

test('installed from npm pack, the command and the library run in a project outside the checkout', async () => {
  // Packing the checkout itself would build it again under the feet of the other tests.
  const { scripts: _, ...manifest } = JSON.parse(fs.readFileSync(path.join(CHECKOUT, 'package.json'), 'utf8'));
  const built = littleProject({ 'package.json': manifest });
  for (const entry of manifest.files)
    fs.cpSync(path.join(CHECKOUT, entry), path.join(built, entry), { recursive: true });
  await outputOf(built, 'npm', 'pack');
  const tarball = path.join(built, `${manifest.name}-${manifest.version}.tgz`);

  const folder = littleProject({
    'package.json': { name: 'age', type: 'module', scripts: { test: 'node --test' } },
    'src/age.js': ADULT,
    'test/age.test.js': testFile(PASSING),
    'redcheck.config.json': { $schema: './node_modules/redcheck/config.schema.json', mutators: ['EqualityOperator'] },
  });
  await outputOf(folder, 'npm', 'install', '--save-dev', '--prefer-offline', '--no-audit', '--no-fund', tarball);
  expect(await outputOf(folder, 'npx', '--no', 'redcheck')).toContain('1 killed, 1 survived');
  expect(await outputOf(folder, 'npx', '--no', 'redcheck', 'report')).toContain('Wrote .redcheck/report.html');
  expect(fs.readdirSync(path.join(folder, 'node_modules/redcheck'))).toContain('config.schema.json');
  expect(await outputOf(folder, 'npx', '--no', 'redcheck', 'demo')).toMatch(/BLOCKED[^]*READY/);

  writeFiles(folder, {
    'scripts/score.js': "import { run } from 'redcheck';\nconsole.log(`${(await run()).total.score}`);\n",
  });
  expect(await outputOf(folder, process.execPath, 'scripts/score.js')).toBe('50\n');
});

test('the example shows the gaps that its README promises', async () => {
  const { code, stdout } = await redcheck(path.join(CHECKOUT, 'examples/shop'));
  expect(stdout).toContain('line.price / line.quantity');
  expect(stdout).toContain('total > FREE_FROM');
  expect(stdout).toContain('5001');
  expect(stdout).toContain('no test runs `refund`');
  expect(code).toBe(0);
});
