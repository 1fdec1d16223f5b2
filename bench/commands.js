// Times every command on generated projects, through the command line, the library and MCP.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { program } from 'commander';
import { generateProject, sourceFile } from './generated.js';

const DIST = path.resolve(import.meta.dirname, '../dist');
const CLI = path.join(DIST, 'cli.js');
const TICKS_PER_SECOND = 100;

const forget = (cwd) => fs.rmSync(path.join(cwd, '.redcheck/cache'), { recursive: true, force: true });
const restore = (cwd) => execFileSync('git', ['checkout', '--quiet', '.'], { cwd });
let edits = 0;

function edit(cwd) {
  restore(cwd);
  const file = path.join(cwd, sourceFile(1));
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('> 21', `> ${20 - (edits++ % 15)}`));
}

function survivor(cwd) {
  const { files } = JSON.parse(fs.readFileSync(path.join(cwd, '.redcheck/report.json'), 'utf8'));
  return files[sourceFile(1)].mutants.find(({ status }) => status === 'Survived').id;
}

/** In order, since some read what others leave. `operation` is the library's name and `tool` MCP's, if it has them. */
const STEPS = [
  { name: '--help', args: () => ['--help'] },
  { name: 'audit, no change', args: () => ['audit'], operation: 'audit' },
  {
    name: 'run, one file',
    before: forget,
    args: () => [sourceFile(1)],
    operation: 'run',
    input: { paths: [sourceFile(1)] },
  },
  { name: 'run', before: forget, args: () => ['run'], operation: 'run' },
  { name: 'run, again', args: () => ['run'], operation: 'run' },
  { name: 'explain', args: (cwd) => ['explain', survivor(cwd)], operation: 'explain', subject: 'id' },
  {
    name: 'tests, one file',
    args: () => ['tests', 'test/part0.test.js'],
    operation: 'tests',
    input: { paths: ['test/part0.test.js'] },
  },
  { name: 'tests', args: () => ['tests'], operation: 'tests' },
  { name: 'verify, one rule', args: () => ['verify', 'FEE.0'], operation: 'verify', input: { ids: ['FEE.0'] } },
  { name: 'verify', args: () => ['verify'], operation: 'verify' },
  { name: 'status', args: () => ['status'], operation: 'status' },
  { name: 'release-check', args: () => ['release-check'], operation: 'releaseCheck', tool: 'release_check' },
  { name: 'report', args: () => ['report'], operation: 'report' },
  { name: 'audit, one line', before: edit, args: () => ['audit'], operation: 'audit' },
  { name: 'gate commit', before: edit, args: () => ['gate', 'commit'], operation: 'gate', subject: 'tier' },
  { name: 'triage', before: restore, args: () => ['triage'], operation: 'triage', subject: 'test' },
  { name: 'cases', args: () => ['cases', 'FEE.0'], operation: 'cases', subject: 'id' },
  { name: 'eval', args: () => ['eval'], operation: 'evals', tool: 'eval' },
  { name: 'accept, one', args: (cwd) => ['accept', survivor(cwd)] },
  { name: 'init', args: () => ['init', '--github'] },
];

function node(args, cwd) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (status > 1 || (status === 1 && stdout === '')) throw new Error(`${args.join(' ')}\n${stdout}${stderr}`);
}

/** Each starts a process of its own, so the cost of loading counts. */
const WAYS = {
  CLI: (step, args, cwd) => node([CLI, ...args], cwd),
  Library({ operation, subject, input = {} }, args, cwd) {
    const given = [...(subject ? [args[1]] : []), input].map((value) => String(JSON.stringify(value)));
    const code = `import { ${operation} } from '${pathToFileURL(path.join(DIST, 'index.js'))}'; await ${operation}(${given});`;
    node(['--input-type=module', '--eval', code], cwd);
  },
  async MCP({ operation, tool = operation, subject, input }, args, cwd) {
    const client = new Client({ name: 'bench', version: '1.0.0' });
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: [CLI, 'mcp'],
      cwd,
      env: process.env,
    });
    await client.connect(transport);
    const { pid } = transport;
    const request = { name: tool, arguments: { ...input, ...(subject && { [subject]: args[1] }) } };
    const { isError, content } = await client.callTool(request, { timeout: 3_600_000 });
    await client.close();
    while (fs.existsSync(`/proc/${pid}`)) await setTimeout(10);
    if (isError) throw new Error(content[0].text);
  },
};

/** User and system time of the processes that have ended, with their descendants. */
function childSeconds() {
  const [user, system] = fs.readFileSync('/proc/self/stat', 'latin1').split(') ')[1].split(' ').slice(13, 15);
  return (Number(user) + Number(system)) / TICKS_PER_SECOND;
}

const { sizes, only, keep } = program
  .description('Print the processor time of each command in seconds, as a Markdown table.')
  .option('--sizes <sources...>', 'the numbers of source files; the first gets the library and MCP too', [
    '10',
    '100',
    '1000',
  ])
  .option('--only <pattern>', 'only the steps whose names match')
  .option('--keep', 'leave the projects in place')
  .parse()
  .opts();

const columns = new Map();
const note = (heading, name, seconds) => columns.getOrInsert(heading, new Map()).set(name, seconds.toFixed(2));

for (const size of sizes) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), `fees-${size}-`));
  console.error(`${size} sources in ${cwd}`);
  try {
    generateProject(cwd, Number(size));
    for (const step of STEPS.filter(({ name }) => !only || new RegExp(only).test(name))) {
      for (const way of size === sizes[0] && step.operation ? Object.keys(WAYS) : ['CLI']) {
        step.before?.(cwd);
        const args = step.args(cwd);
        const began = childSeconds();
        await WAYS[way](step, args, cwd);
        note(`${way}, ${size}`, step.name, childSeconds() - began);
      }
    }
  } finally {
    if (!keep) fs.rmSync(cwd, { recursive: true, force: true });
  }
}

const [first] = columns.values();
const rows = [
  ['Command', ...columns.keys()],
  ['---', ...columns.keys().map(() => '---:')],
  ...first.keys().map((name) => [name, ...columns.values().map((column) => column.get(name) ?? '')]),
];
for (const row of rows) console.log(`| ${row.join(' | ')} |`);
