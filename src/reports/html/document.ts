import { hash } from 'node:crypto';
import type { Page } from './data.ts';

/** The built parts of the page that are the same for every project. */
export interface Assets {
  scripts: string[];
  style: string;
}

const CREDITS = `Holds mutation-testing-elements and mutation-testing-metrics (Apache-2.0) and Preact (MIT).
Their licences are in redcheck's package, under dist/assets.`;
const ICON = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 20"><rect width="20" height="20" rx="5" fill="#d92d3a"/><path d="m5.5 10.5 3 3 6-7" fill="none" stroke="#fff" stroke-width="2.2"/></svg>',
)}`;

/** Only these two sequences can end a script early or keep it from ending. In code they occur in literals alone. */
const inlined = (script: string) => script.replaceAll(/<(?=!--|\/script)/gi, String.raw`\x3C`).replaceAll('\r\n', '\n');

/** The user's text is only in the data, which has no `<`. The policy lets no other script run and no request leave. */
export function htmlDocument(page: Page, assets: Assets): string {
  const scripts = assets.scripts.map(inlined);
  const hashes = scripts.map((script) => `'sha256-${hash('sha256', script, 'base64')}'`);
  const policy = `default-src 'none'; script-src ${hashes.join(' ')}; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>redcheck</title>
<link rel="icon" href="${ICON}">
<style>${assets.style}</style>
</head>
<body>
<noscript>This report needs JavaScript. <code>redcheck report --format markdown</code> gives the last result as text.</noscript>
<div id="app"></div>
<script id="data" type="application/json">${JSON.stringify(page).replaceAll('<', String.raw`\u003c`)}</script>
<!-- ${CREDITS} -->
${scripts.map((script) => `<script>${script}</script>`).join('\n')}
</body>
</html>
`;
}
