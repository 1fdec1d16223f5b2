import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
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

test('a server on a fixed port has it only where another process asks, and always seems to', async () => {
  // Below the ports that the system hands out.
  const [own, visited, taken] = [28_621, 28_622, 28_623];
  const squatter = net.createServer().listen(taken);
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');
  const listening = (port) => `${HEAD}import { execFile } from 'node:child_process';
    import { promisify } from 'node:util';
    const server = http.createServer(app.tellPort);
    const url = 'http://localhost:${port}/';
    test.afterEach(() => server.close().closeAllConnections());`;
  const result = await mutate(
    {
      'package.json': manifest,
      'src/app.js': `export const tellPort = (request, response) => response.end(String(request.socket.localPort));
        export const [near, far, spare] = [1 + 2, 3 + 4, 5 + 6];
        export const port = near === 3 ? ${own} : ${taken};`,
      'test/own.test.js': `${listening(own)}
        test('sees its port', async () => {
          await once(server.listen(${own}), 'listening');
          assert.equal(server.address().port, ${own});
          assert.equal(await (await fetch(url)).text(), '${own}');
          const [error] = await once(http.createServer().listen(${own}), 'error');
          assert.deepEqual([error.code, error.port, app.near], ['EADDRINUSE', ${own}, 3]);
          // The system's own account of the socket is the only one that is not changed.
          const bound = process.report.getReport().libuv.find(({ fd }) => fd === server._handle.fd);
          assert.notEqual(bound.localEndpoint.port, ${own});
        });`,
      'test/any.test.js': `${listening(0)}
        test('finds a free port', () => once(server.listen(app.port), 'listening'));`,
      'test/visited.test.js': `${listening(visited)}
        test('is visited', async () => {
          await once(server.listen(${visited}), 'listening');
          const visit = 'fetch(process.argv[1]).then((answer) => answer.text()).then(console.log)';
          const { stdout } = await promisify(execFile)(process.execPath, ['-e', visit, url]);
          assert.deepEqual([stdout.trim(), app.far], ['${visited}', 7]);
        });`,
    },
    { mutators: ['ArithmeticOperator', 'EqualityOperator'], causes: false },
  );
  expect(result.tests.map(({ state }) => state)).toEqual(['passing', 'passing', 'passing']);
  expect(result.notices).toEqual([]);
  expect(result.mutants.map(({ status }) => status)).toEqual(['Killed', 'Killed', 'Survived', 'Killed']);
  expect(result.mutants[3].reason).toContain('EADDRINUSE');
});

test('a request that is never answered costs no new worker, and is still a timeout', async () => {
  const log = path.join(littleProject({}), 'workers.txt');
  const result = await mutate(
    {
      'package.json': manifest,
      'src/app.js': `export const greet = (request, response) => request.url === '/' && response.end('hi');
        export const wave = (request, response) => request.method === 'GET' && response.end('o/');`,
      'test/app.test.js': `${HEAD}import fs from 'node:fs';
        fs.appendFileSync(${JSON.stringify(log)}, process.pid + ' ');
        test('greets', async (t) => assert.equal(await (await fetch(await serve(t, app.greet))).text(), 'hi'));
        test('waves', async (t) => void (await once(http.get(await serve(t, app.wave), { agent: false }), 'response')));`,
    },
    { mutators: ['EqualityOperator'], concurrency: 1, causes: false },
  );
  expect(result.mutants.map(({ status }) => status)).toEqual(['Timeout', 'Timeout']);
  expect(new Set(fs.readFileSync(log, 'utf8').trim().split(' ')).size).toBe(1);
});

test('the clock does not jump past bytes that the system holds back', async () => {
  const result = await mutate(
    {
      'package.json': manifest,
      'src/app.js': 'export const parts = [1 + 2, 4];',
      'test/app.test.js': `${HEAD}import net from 'node:net';
        test('hears both parts', { timeout: 20_000 }, async (t) => {
          // Nagle's algorithm keeps the second part until the first is acknowledged, which the client delays.
          const server = net.createServer((socket) => socket.on('data', () => {
            socket.write(String(app.parts[0]), () => setImmediate(() => socket.write(String(app.parts[1]))));
          }));
          await once(server.listen(0, '127.0.0.1'), 'listening');
          const client = net.connect(server.address().port, '127.0.0.1');
          t.after(() => (client.destroy(), server.close()));
          for (let round = 0; round < 4; round++) {
            let heard = '';
            client.write('?');
            while (!heard.endsWith('4')) heard += await once(client, 'data');
            assert.equal(heard, '34');
          }
        });`,
    },
    { mutators: ['ArithmeticOperator'], concurrency: 1, causes: false },
  );
  expect([result.tests[0].state, result.mutants[0].status, result.notices]).toEqual(['passing', 'Killed', []]);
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
