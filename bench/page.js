// Times the HTML report of a made-up run with 20,000 mutants, 4,000 of them in one file.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { conclude } from '../dist/app/run.js';
import { report } from '../dist/index.js';
import { launch, visit } from '../test/reports/html/browser.js';
import { largeRun } from '../test/reports/html/large-run.js';

async function timed(name, work) {
  const began = performance.now();
  const result = await work();
  console.log(`| ${name} | ${((performance.now() - began) / 1000).toFixed(2)} |`);
  return result;
}

using folder = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'page-'));
const cwd = folder.path;
fs.writeFileSync(path.join(cwd, 'package.json'), '{}');
conclude(largeRun([4000, ...Array(800).fill(20)]), { place: { folder: cwd }, config: {}, notices: [] }, {});
await using browser = await launch();

console.log('| The page | Seconds |\n| --- | ---: |');
const { output } = await timed('Writing it', () => report({ cwd }));
const { page } = await timed('Opening it in a new tab', () => visit(browser, path.join(cwd, output)));
await timed('A search', async () => {
  await page.getByRole('searchbox').fill('module799.js');
  await page.locator('.detail .badges', { hasText: 'module799.js' }).waitFor();
});
await timed('Going to a mutant in the largest file', async () => {
  await page.evaluate(() => (location.hash = '#source=src/area0/part0/module0.js&mutant=m3997'));
  await page.locator('.diff-new').waitFor();
});
