// Each of these packages is many times larger than the one file that redcheck needs of it, so that file is shipped.
import fs from 'node:fs';
import path from 'node:path';

const ASSETS = {
  'tree-sitter-go': 'tree-sitter-go.wasm',
  'tree-sitter-c-sharp': 'tree-sitter-c_sharp.wasm',
  'mutation-testing-elements': 'dist/mutation-test-elements.js',
  // Bundled into the report's page, so only the licence is copied.
  preact: 'LICENSE',
  'mutation-testing-metrics': 'LICENSE',
};

const checkout = path.resolve(import.meta.dirname, '..');
for (const [name, file] of Object.entries(ASSETS)) {
  for (const part of [file, 'LICENSE']) {
    fs.cpSync(
      path.join(checkout, 'node_modules', name, part),
      path.join(checkout, 'dist/assets', name, path.basename(part)),
    );
  }
}
