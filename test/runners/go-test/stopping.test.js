import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Launcher } from '../../../src/runners/go-test/launcher.ts';
import { littleProject } from '../../app/little-project.js';

/** Stands for a resident binary that ends in mid-trial, while the test binary that it started holds its output open. */
const RESIDENT = `#!/usr/bin/env node
const options = { detached: true, stdio: 'inherit' };
const { pid } = require('node:child_process').spawn(process.execPath, ['-e', 'setTimeout(() => {}, 600_000)'], options);
require('node:fs').writeFileSync('pid', String(pid));
process.exit();
`;

// Windows cannot start a script as a program.
test.skipIf(process.platform === 'win32')('the wait for a trial ends with the process that runs it', async () => {
  const folder = littleProject({ 'resident.cjs': RESIDENT });
  const binary = path.join(folder, 'resident.cjs');
  fs.chmodSync(binary, 0o755);
  onTestFinished(() => process.kill(Number(fs.readFileSync(path.join(folder, 'pid'), 'utf8'))));

  const { ended } = new Launcher({ folder }, process.env).quick(binary, folder).start([]);
  expect(await ended).toEqual({ code: null, output: '' });
});

test('the watch over a trial that was abandoned does not keep redcheck from exiting', () => {
  const abandons = `import { holdTo } from '${import.meta.resolve('../../../src/host/limits.ts')}';
    holdTo({}, { milliseconds: 3_600_000 });
    process.on('exit', () => console.log('exited'));`;
  const options = { encoding: 'utf8', timeout: 60_000 };
  expect(execFileSync(process.execPath, ['--input-type=module', '-e', abandons], options)).toBe('exited\n');
});
