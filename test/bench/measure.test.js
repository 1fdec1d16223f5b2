import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { measure } from '../../bench/measure.js';

const folder = mkdtempSync(join(tmpdir(), 'measure-'));
const log = join(folder, 'log');
const onLinux = test.runIf(process.platform === 'linux');
const inChild = (code) => [
  '-e',
  `require('child_process').spawnSync(process.execPath, ['-e', ${JSON.stringify(code)}], { stdio: 'inherit' })`,
];

afterAll(() => rmSync(folder, { recursive: true }));

onLinux("peak memory includes what a tool's child process holds", async () => {
  const args = inChild('const held = Buffer.alloc(300 * 2 ** 20, 1); setTimeout(() => held, 1000)');
  const { peakBytes, seconds, exitCode } = await measure(args, { log });
  expect(peakBytes).toBeGreaterThan(300 * 2 ** 20);
  expect(seconds).toBeGreaterThan(1);
  expect(exitCode).toBe(0);
});

onLinux('stopping a tool ends its child process too', async () => {
  const stopper = new AbortController();
  const args = inChild('console.log(`${process.pid}`); setTimeout(() => {}, 60_000)');
  const running = measure(args, { log, signal: stopper.signal });
  await expect.poll(() => readFileSync(log, 'utf8'), { timeout: 30_000 }).toMatch(/^\d+\n/);
  stopper.abort();
  expect((await running).exitCode).toBeNull();
  const status = `/proc/${Number(readFileSync(log, 'utf8'))}/status`;
  // A process that has ended but awaits its parent is still listed, with no memory.
  await expect.poll(() => readFile(status, 'utf8').catch(() => ''), { timeout: 10_000 }).not.toContain('VmRSS');
});
