import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { littleProject } from '../app/little-project.js';
import { mutantFor, mutate } from '../contract/projects.js';

const manifest = { name: 'server', type: 'module', scripts: { test: 'node --test' } };
const HEAD = `import assert from 'node:assert';
import { once } from 'node:events';
import http from 'node:http';
import test from 'node:test';
import * as app from '../src/app.js';
async function serve(t, handler) {
  const server = http.createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.after(() => server.close().closeAllConnections());
  return 'http://127.0.0.1:' + server.address().port;
}
`;

test("waits on a test's own server are skipped, but not past work in the background or a socket's own limit", async () => {
  const result = await mutate(
    {
      'package.json': manifest,
      'src/app.js': `import { pbkdf2 } from 'node:crypto';
        export const greet = (request, response) => { if (request.url === '/') setTimeout(() => response.end('hi'), 600_000); };
        export const hash = (request, response) => pbkdf2('a', 'b', 400_000, 8, 'sha512', () => response.end(String(request.url === '/')));`,
      'test/greet.test.js': `${HEAD}test('greets in the end', async (t) => {
        const [response] = await once(http.get(await serve(t, app.greet), { agent: false }), 'response');
        assert.equal(await response.toArray(), 'hi');
        assert.ok(Math.abs(Date.parse(response.headers.date) - Date.now()) < 60_000);
      });`,
      'test/patience.test.js': `${HEAD}test('hashes', { timeout: 20_000 }, async (t) => {
        assert.equal(await (await fetch(await serve(t, app.hash))).text(), 'true');
      });
      test('gives up', { timeout: 20_000 }, async (t) => {
        const request = http.get(await serve(t, () => {}), { timeout: 300 }).on('error', () => {});
        await once(request, 'timeout');
      });`,
    },
    { mutators: ['EqualityOperator'], causes: false },
  );
  expect(result.tests.map(({ state }) => state)).toEqual(['passing', 'passing', 'passing']);
  expect(result.notices).toEqual([]);
  expect(mutantFor(result, 'src/app.js', "=== '/') set", "!== '/') set").status).toBe('Timeout');
  expect(mutantFor(result, 'src/app.js', "=== '/')))", "!== '/')))").status).toBe('Killed');
});

test('a thread that the tests leave running costs no new worker', async () => {
  const log = path.join(littleProject({}), 'workers.txt');
  const result = await mutate(
    {
      'package.json': { ...manifest, scripts: { test: 'vitest run' } },
      'src/app.js': 'export const total = (a, b) => a * b + a - b;',
      'test/app.test.js': `import fs from 'node:fs';
        import { Worker } from 'node:worker_threads';
        import { expect, test } from 'vitest';
        import { total } from '../src/app.js';
        new Worker('setInterval(() => {}, 1000)', { eval: true }).on('exit', () => { throw new Error('lost'); });
        fs.appendFileSync(${JSON.stringify(log)}, process.pid + ' ');
        test('adds up', () => expect(total(3, 4)).toBe(11));`,
    },
    { mutators: ['ArithmeticOperator'], concurrency: 1, causes: false },
  );
  expect(result.mutants.map(({ status }) => status)).toEqual(['Killed', 'Killed', 'Killed']);
  expect(new Set(fs.readFileSync(log, 'utf8').trim().split(' ')).size).toBe(1);
});

test('a database file that SQLite writes past node:fs is put back for each trial', async () => {
  const result = await mutate(
    {
      'package.json': manifest,
      'src/app.js': 'export const isAdult = (age) => age > 17;',
      'test/a.test.js': `${HEAD}import { DatabaseSync } from 'node:sqlite';
        test('stores', () => {
          new DatabaseSync('people.db').exec('create table people (age)');
          assert.ok(app.isAdult(40));
        });`,
    },
    { mutators: ['EqualityOperator'], causes: false, concurrency: 1 },
  );
  expect(result.tests.map(({ state }) => state)).toEqual(['passing']);
  expect(result.mutants.map(({ status }) => status)).toEqual(['Survived', 'Killed']);
});
