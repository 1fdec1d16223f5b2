import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import which from 'which';

export const CHROMIUM = [process.env.CHROME_BIN, 'chromium', 'chromium-browser', 'google-chrome']
  .map((name) => name && which.sync(name, { nothrow: true }))
  .find(Boolean);

const QUIET = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];

export const launch = () => chromium.launch({ executablePath: CHROMIUM, args: QUIET });

/** Node has these, and so the type check allows them, but a reader's browser may not. */
function forgetNewestFeatures() {
  for (const { prototype } of [Map, WeakMap])
    for (const name of ['getOrInsert', 'getOrInsertComputed']) delete prototype[name];
  delete RegExp.escape;
  delete Iterator.concat;
}

/** Opens a report with no network. `trouble` gathers errors, refusals of the page's policy, dialogs and requests. */
export async function visit(browser, file, hash = '', options = {}) {
  const page = await browser.newPage({ offline: true, viewport: { width: 1360, height: 820 }, ...options });
  const { href } = pathToFileURL(file);
  const trouble = [];
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('console', (message) => trouble.push(message.text()));
  page.on('dialog', (dialog) => trouble.push(dialog.message()) && dialog.dismiss());
  page.on('request', (request) => request.url().split('#')[0] !== href && trouble.push(request.url()));
  await page.addInitScript(forgetNewestFeatures);
  await page.goto(href + hash);
  return { page, trouble };
}
