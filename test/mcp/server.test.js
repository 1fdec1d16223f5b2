import fs from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../app/little-project.js';
import { CLI, start, temporaryIn } from '../cli/redcheck.js';
import { ageRepository, IGNORED_CHANGE, SLOW_TEST, UNGUARDED_CHANGE } from '../cli/repository.js';

async function connect(cwd, env) {
  const client = new Client({ name: 'test', version: '1.0.0' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd, env }));
  onTestFinished(() => client.close());
  return client;
}

test("the SDK's client can call each of the library's operations", async () => {
  const folder = ageRepository({ 'requirements.yaml': '- id: AGE.010\n  rule: Guests are greeted by name.\n' });
  const client = await connect(folder);
  const called = new Set();
  const call = (name, input = {}) => called.add(name) && client.callTool({ name, arguments: input });
  const text = async (name, input) => {
    const { isError, content } = await call(name, input);
    expect({ isError, content }).not.toMatchObject({ isError: true });
    return content[0].text;
  };

  writeFiles(folder, UNGUARDED_CHANGE);
  const { structuredContent } = await call('audit', { json: true });
  expect(structuredContent).toMatchObject({
    verdict: 'FAIL',
    findings: [{ kind: 'survivor', file: 'src/age.js', line: 1 }],
  });
  expect(await text('report', { format: 'markdown' })).toContain('## redcheck audit: FAIL');
  expect(await text('report')).toMatch(/^Wrote \.redcheck\/report\.html\n\nrun \(missing\)/);
  const [, id] = /\[(\w+)\]/.exec(await text('run', { paths: ['age.js'], cwd: path.join(folder, 'src') }));
  expect(await text('explain', { id })).toContain('age > 21');
  expect(await text('tests', { titles: ['adults'] })).toContain('is proven');
  expect(await text('gate', { tier: 'commit' })).toMatch(/^FAIL {2}the commit gate stopped at audit/);
  expect(await text('verify')).toContain('AGE.010  untested');
  expect(await text('status')).toContain('AGE.010');
  expect(await text('release_check')).toMatch(/^BLOCKED/);
  expect(await text('cases', { id: 'AGE.010' })).toContain('The rule states no plain limit');
  expect(await text('triage')).toContain('0 red');
  expect((await call('claims', { file: 'test/age.test.js' })).content[0].text).toContain('needs a model');
  writeFiles(folder, { 'evals.yaml': [{ id: 'safe', trace: [{ tool: 'wipe' }], never: 'wipe' }] });
  expect(await text('eval')).toContain('wipe is called');
  expect((await client.listTools()).tools.map(({ name }) => name).sort()).toEqual([...called].sort());

  expect(await call('run', { paths: ['src/aeg.js'] })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('Did you mean "src/age.js"?') }],
  });
  writeFiles(folder, IGNORED_CHANGE);
  expect(await call('audit', { approveExceptions: true }), 'an agent cannot approve').toMatchObject({ isError: true });
});

test('a long call reports progress, and cancelling it removes its scratch copies and frees the server', async () => {
  const folder = ageRepository(SLOW_TEST);
  const temporary = path.join(folder, '../temporary');
  fs.mkdirSync(temporary);
  const scratches = () => fs.readdirSync(temporary).filter((name) => name.startsWith('redcheck-'));
  const client = await connect(folder, temporaryIn(temporary));
  const cancel = new AbortController();
  const onprogress = () => scratches().length > 0 && cancel.abort();
  await expect(client.callTool({ name: 'run', arguments: {} }, { signal: cancel.signal, onprogress })).rejects.toThrow(
    /abort/i,
  );
  expect((await client.callTool({ name: 'audit', arguments: {} })).content[0].text).toMatch(/^PASS/);
  await expect.poll(scratches).toEqual([]);
});

test('the server exits when its client leaves, having printed nothing', async () => {
  const { child, finished } = start(ageRepository(), ['mcp']);
  child.stdin.end();
  expect(await finished).toEqual({ code: 0, stdout: '', stderr: '' });
});
