import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { conclude } from '../../../dist/app/run.js';
import { report, run, tests, verify } from '../../../dist/index.js';
import { CHECKOUT, littleProject, writeFiles } from '../../app/little-project.js';
import { CHROMIUM, launch, visit } from './browser.js';
import { largeRun } from './large-run.js';

const MARKUP = '</script><!--<script><img src=x onerror=alert(1)><u>&amp;</u>';
const ODD_FILE = "src/odd & #1/100% 'x'.js";

/** The demo's depot, with markup in a source, a path, a title, a failure and a rule. */
const HOSTILE = {
  [ODD_FILE]: `\uFEFFexport function banner(size) {\r\n  // ${MARKUP}\r\n  return size > 2 ? '${MARKUP}' : '';\r\n}\r\n`,
  'test/odd.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { banner } from "../${ODD_FILE.replaceAll(/[%#]/g, encodeURIComponent)}";
test('[ODD.010] ${MARKUP}', () => assert.ok(banner(9)));
test('fails', () => assert.fail('${MARKUP}'));\n`,
};

describe.skipIf(!CHROMIUM)('the HTML report in a browser (needs Chromium)', () => {
  let browser, holder, file;
  const visits = [];

  beforeAll(async () => {
    holder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'page-')));
    const cwd = path.join(holder, 'my depot');
    fs.cpSync(path.join(CHECKOUT, 'demo/depot'), cwd, { recursive: true });
    writeFiles(cwd, HOSTILE);
    fs.appendFileSync(path.join(cwd, 'requirements.yaml'), `- id: ODD.010\n  rule: '${MARKUP}'\n`);
    for (const operation of [run, tests, verify]) await operation({ cwd });
    // Nothing else is beside it.
    file = path.join(holder, 'alone/report.html');
    await report({ cwd, output: file });
    browser = await launch();
  });

  afterEach(async () => {
    for (const { page, trouble } of visits.splice(0)) {
      await page.close();
      expect(trouble, 'no error, dialog or request').toEqual([]);
    }
  });

  afterAll(async () => {
    await browser?.close();
    fs.rmSync(holder, { recursive: true, force: true });
  });

  async function open(hash, options, place = file) {
    visits.push(await visit(browser, place, hash, options));
    const { page } = visits.at(-1);
    const shows = (selector) => expect.poll(() => page.locator(selector).first().innerText());
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    return { page, shows, press };
  }

  test('opens on what to fix first, with the evidence and the next step', async () => {
    const { page, shows } = await open();
    const rows = await page.locator('.row-title').allInnerTexts();
    expect(rows[0]).toBe('"fails" is red');
    expect(rows[1]).toMatch(/^WEIGHT\.010 is contradicted/);
    expect(rows[2]).toMatch(/^ACCESS\.010 is vacuous/);
    expect(
      rows.filter((row) => row.startsWith('"fails"')),
      'two commands found it',
    ).toHaveLength(1);
    expect(rows.indexOf('"prints a label" is hollow')).toBeLessThan(rows.indexOf('403 can become 404'));
    await shows('[data-part=audit]').toMatch(/Missing[^]*redcheck audit/);

    await page.getByRole('option', { name: '403 can become 404' }).click();
    await shows('.removed').toContain('{ status: 403 }');
    await shows('.added mark').toBe('404');
    await shows('.next').toContain('from the requirement');
    await page.getByRole('link', { name: 'turns a stranger away' }).click();
    await shows('.detail').toMatch(/Weak[^]*assert\.ok\(cancel\(/);
    await page.getByRole('link', { name: 'Only the sender may cancel' }).click();
    await shows('.detail').toMatch(/Vacuous[^]*Unnoticed[^]*redcheck-receipts\/ACCESS\.010\.json/);
    await page.goBack();
    await shows('h1').toContain('turns a stranger away');
  });

  test("each folder's picture has the shares that its mutants give", async () => {
    const { files } = JSON.parse(fs.readFileSync(path.join(holder, 'my depot/.redcheck/report.json'), 'utf8'));
    const { shows, page } = await open('#folders');
    const names = await page.locator('.row .path').allInnerTexts();
    expect(names).toEqual(['my depot', 'src/', 'src/odd & #1/']);
    const having = (...statuses) => files[ODD_FILE].mutants.filter(({ status }) => statuses.includes(status)).length;
    const [caught, survived, unreached] = [having('Killed', 'Timeout'), having('Survived'), having('NoCoverage')];
    const share = (amount) => (Math.floor((1000 * amount) / (caught + survived + unreached)) / 10).toFixed(1);
    await page.getByRole('option').last().click();
    await shows('.figures').toMatch(new RegExp(`^${share(caught + survived)}% reached[^]*${share(caught)}% proven`));
    await page.locator('.plot circle').click();
    await shows('h1').toBe(ODD_FILE);
  });

  test('markup in a source, path, title, failure or rule stays text in every view', async () => {
    const { page, shows, press } = await open();
    for (const [key, view] of ['Fix first', 'Tests', 'Requirements', 'Folders', 'Source'].entries()) {
      await press(String(key + 1));
      await shows('[aria-current]').toContain(view);
      const texts = [];
      for (const _ of await page.getByRole('option').all()) {
        texts.push(await page.locator('.detail').innerText());
        expect(await page.locator('img, u').count()).toBe(0);
        await press('j');
      }
      if (key < 3) expect(texts.join()).toContain(MARKUP);
    }
    await shows('#report-code-block').toContain(`// ${MARKUP}`);
    await press('n');
    await shows('.diff-new').toMatch(/return|banner/);
    expect(await page.locator('img, u').count()).toBe(0);
  });

  test('the keyboard alone searches, opens the source, steps through mutants and copies a link that works', async () => {
    const { page, shows, press } = await open('', { permissions: ['clipboard-read', 'clipboard-write'] });
    await press('/');
    await page.keyboard.type('DEPOT.js:10 survivor');
    await press('Enter', 'End');
    await shows('nav').toMatch(/Fix first\s+2\s+Tests\s+0/);
    await shows('h1').toBe('403 can become 404 and every test still passes');
    await press('c');
    await page.getByRole('button', { name: 'Copied' }).waitFor();
    const link = new URL(await page.evaluate(() => navigator.clipboard.readText()));

    await press('o');
    await shows('.diff-new').toContain('{ status: 404 }');
    await press('n');
    await shows('.mutant h2').toContain('shipment.cancelled = true');
    await press('p', '?');
    await shows('dialog').toContain('Copy a link');
    await press('Escape');
    await page.locator('svg.mutant-dot').last().click();
    await expect.poll(() => page.locator('svg.mutant-dot.selected').count()).toBe(1);
    await shows('.stepper').toMatch(/^(\d+) of \1/);

    await (await open(link.hash)).shows('h1').toContain('403 can become 404');
    await (await open('#findings=%gone')).shows('.detail').toContain('This report does not have %gone');
  });

  test('follows the system into light or dark, and keeps what the reader chooses', async () => {
    const lightness = (page, property) =>
      page.evaluate((name) => Number(/\d+/.exec(getComputedStyle(document.body)[name])[0]), property);
    const isDark = async (page) => (await lightness(page, 'backgroundColor')) < (await lightness(page, 'color'));
    expect(await isDark((await open('', { colorScheme: 'light' })).page)).toBe(false);
    const { page, press } = await open('', { colorScheme: 'dark' });
    expect(await isDark(page)).toBe(true);
    await press('t');
    expect(await isDark(page)).toBe(false);
    await page.reload();
    expect(await isDark(page)).toBe(false);
  });

  test('with 20,000 mutants, 4,000 of them in one file, it draws only what is in sight and reaches the last', async () => {
    const cwd = littleProject({ 'package.json': {} });
    const result = largeRun([4000, ...Array(800).fill(20)]);
    expect(result.mutants).toHaveLength(20_000);
    const { findings } = conclude(result, { place: { folder: cwd }, config: {}, notices: [] }, {});
    const { page, shows, press } = await open('', {}, path.join(cwd, (await report({ cwd })).output));
    expect(findings.length).toBeGreaterThan(5000);
    await shows('nav').toContain(findings.length.toLocaleString('en'));
    await page.getByRole('listbox').focus();
    await press('End');
    await shows('[aria-selected=true]').toContain(`${findings.at(-1).file}:${findings.at(-1).line}`);
    expect(await page.locator('*').count()).toBeLessThan(1000);

    await page.evaluate(() => (location.hash = '#source=src/area0/part0/module0.js&mutant=m3997'));
    await shows('.diff-new').toContain('fee0x1998 = (weight) => (weight >= 1998 ? weight / 3 : 0)');
    expect(await page.locator('.mutant-dot').count()).toBeLessThan(400);
  });
});
