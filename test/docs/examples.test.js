import fs from 'node:fs';
import path from 'node:path';
import { x } from 'tinyexec';
import { expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { validateConfig } from '../../dist/app/config/schema.js';
import { loadLedger } from '../../dist/app/requirements/ledger.js';
import { accept, evals, run, verify } from '../../dist/index.js';
import { programOf } from '../../src/cli/main.ts';
import { scriptedModel } from '../advisor/models.js';
import { CHECKOUT, littleProject, runnableProject, writeFiles } from '../app/little-project.js';
import { redcheck } from '../cli/redcheck.js';
import { commit, git, read } from '../cli/repository.js';
import { commandsIn, isPattern, PAGES } from './manual.js';

/** What the examples of requirements and evals speak of. */
const SERVICE = {
  'package.json': { type: 'module', scripts: { test: 'node --test' } },
  'src/invite.js': 'export const isRejected = (ageInDays) => ageInDays > 7;\n',
  'src/refunds.js':
    'export const replyTo = ({ days }) => `After ${days} days we cannot refund. You may exchange it.`;\n',
  'scripts/refund-reply.js': `import { replyTo } from '../src/refunds.js';
    console.log(replyTo(JSON.parse(process.env.REDCHECK_INPUT)));`,
  'test/invite.test.js': `import assert from 'node:assert';
    import test from 'node:test';
    import { isRejected } from '../src/invite.js';
    test('rejects an old invitation', () => assert.deepEqual([7, 8].map(isRejected), [false, true]));`,
  'traces/refund-1.json': [{ tool: 'get_order' }, { tool: 'refund', args: { amount: 60 } }],
  'docs/rules/names.md': '- **NAME.010**: A name has at most 40 letters.\n',
  'node_modules/@acme/security-rules/requirements.yaml': '- id: SEC.010\n  rule: A password is never logged.\n',
};

const judge = () =>
  scriptedModel({ eval: (prompt) => ({ reason: 'It was read.', score: prompt.includes('No refund.') ? 0 : 1 }) })
    .command;

/** A copy of the project that the sentence before the example names, or of the depot, with a change to audit. */
function projectOf({ lead }) {
  const [, named] = /^In `([\w/-]+)`:$/.exec(lead) ?? [];
  const folder = runnableProject({ '.gitignore': 'node_modules\n' });
  fs.cpSync(path.join(CHECKOUT, named ?? 'demo/depot'), folder, {
    recursive: true,
    filter: (file) => !file.endsWith('.redcheck'),
  });
  if (named) return folder;
  git(folder, 'init', '--initial-branch=main');
  for (const _ of [1, 2]) commit(folder);
  writeFiles(folder, { 'src/depot.js': read(folder, 'src/depot.js').replace('695', '600 + 95') });
  return folder;
}

async function answerOf(folder, args) {
  const { code, stdout, stderr } = await redcheck(folder, ...args);
  expect(code, `redcheck ${args.join(' ')} gives a verdict\n${stdout}${stderr}`).toBeLessThan(2);
  return stdout;
}

/** As a file of the project, with redcheck installed. */
async function execute(folder, code, env = {}) {
  writeFiles(folder, { 'snippets/example.js': code });
  fs.mkdirSync(path.join(folder, 'node_modules'), { recursive: true });
  fs.symlinkSync(CHECKOUT, path.join(folder, 'node_modules/redcheck'), 'junction');
  const { exitCode, stdout, stderr } = await x(process.execPath, ['snippets/example.js'], {
    nodeOptions: { cwd: folder, env },
  });
  expect(exitCode, stdout + stderr).toBe(0);
}

function expectParsed(args) {
  const choose = vi.fn();
  programOf(choose).parse(args, { from: 'user' });
  expect(choose).toHaveBeenCalledOnce();
}

/** A synopsis such as `eval [IDS]` is held to its options by the test of the reference. */
const fullCommandsIn = (code) => commandsIn(code).filter((args) => !args.some((word) => word.startsWith('[')));
const tried = new Set();

/** The first whose language and text fit is an example's check. */
const CHECKS = [
  [
    'commands give a verdict',
    'sh',
    /./,
    async (example) => {
      const lines = fullCommandsIn(example.code);
      // An example's first line runs in any case, since the others may build on it.
      const runnable = lines.filter((args, index) => !isPattern(args) && (index === 0 || !tried.has(args.join())));
      for (const args of runnable) tried.add(args.join());
      for (const args of lines) expectParsed(args);
      const folder = runnable.length > 0 && projectOf(example);
      for (const args of runnable) await answerOf(folder, args);
    },
  ],
  [
    'the command prints this',
    'console',
    /^\$ /,
    async (example) => {
      const [command, ...shown] = example.code.trimEnd().split('\n');
      const untimed = (line) => line.replaceAll(/[\d.]+ s\b/g, 'some s');
      const printed = (await answerOf(projectOf(example), commandsIn(command)[0])).split('\n').map(untimed);
      for (const line of shown.map(untimed)) expect(printed).toContain(line);
    },
  ],
  [
    'the server can be started so',
    'json',
    /mcpServers/,
    ({ code }) => {
      const { command, args } = JSON.parse(code).mcpServers.redcheck;
      expectParsed(commandsIn([command, ...args].join(' '))[0]);
    },
  ],
  [
    'the configuration is valid',
    'json',
    /./,
    ({ code }) => {
      const { $schema: _, ...settings } = JSON.parse(code);
      expect(validateConfig(JSON.parse(code), 'the example')).toMatchObject(settings);
    },
  ],
  [
    'accept writes this',
    'text',
    /"survivors"/,
    async (example) => {
      const [{ id, reason }] = JSON.parse(example.code).survivors;
      const cwd = projectOf(example);
      await run({ cwd, causes: false });
      await accept({ cwd, ids: [id], reason });
      expect(read(cwd, 'redcheck-accepted.json')).toBe(example.code);
    },
  ],
  [
    "the workflow's commands parse",
    'yaml',
    /\buses:/,
    ({ code }) => {
      for (const step of parse(code)) for (const args of commandsIn(step.run ?? '')) expectParsed(args);
    },
  ],
  [
    'the evals pass',
    'yaml',
    /^# evals\.yaml/,
    async ({ code }) => {
      const cwd = littleProject({ ...SERVICE, 'evals.yaml': code });
      const result = await evals({ cwd, modelCommand: judge(), samples: 2 });
      expect(result.evals).toMatchObject(parse(code).map(({ id }) => ({ id, verdict: 'pass' })));
    },
  ],
  [
    'the rules are verified',
    'yaml',
    /^# requirements\.yaml/,
    async ({ code }) => {
      const { requirements } = await verify({ cwd: littleProject({ ...SERVICE, 'requirements.yaml': code }) });
      expect(requirements).toMatchObject(parse(code).map(({ id }) => ({ id, state: 'verified' })));
    },
  ],
  [
    'the ledger has these rules',
    'yaml markdown',
    /./,
    async ({ code, language }) => {
      const file = language === 'yaml' ? 'requirements.yaml' : 'requirements.md';
      const ledger = await loadLedger(littleProject({ ...SERVICE, [file]: code }));
      expect(ledger.map(({ id }) => id)).toEqual(expect.arrayContaining(code.match(/[A-Z]+[.-]\d+/g)));
    },
  ],
  [
    'the test passes',
    'js',
    /assertEval/,
    ({ code }) => execute(littleProject(SERVICE), code, { REDCHECK_MODEL_COMMAND: judge() }),
  ],
  [
    'the script runs',
    'js',
    /from 'redcheck'/,
    async (example) => {
      const cwd = projectOf(example);
      if (/\breport\(/.test(example.code)) await run({ cwd, causes: false });
      await execute(cwd, example.code);
    },
  ],
  [
    "filled in so, the emitted test finds the depot's bug",
    'js',
    /function ruleApplies/,
    async (example) => {
      const cwd = projectOf(example);
      await answerOf(cwd, ['cases', 'WEIGHT.010', '--emit', '--out', 'test/cases.test.js']);
      writeFiles(cwd, {
        'test/cases.test.js': read(cwd, 'test/cases.test.js').replace(/^function ruleApplies[^]*?^}/m, example.code),
      });
      const { stdout } = await x(process.execPath, ['--test-reporter=tap', 'test/cases.test.js'], {
        nodeOptions: { cwd },
      });
      expect(stdout).toMatch(/not ok \d - 30 is not more than 30 kg[^]*# pass 2\n# fail 1/);
    },
  ],
  [
    'the comments set every mutant under them aside',
    'js',
    /redcheck-ignore|Stryker disable/,
    async ({ code }) => {
      const text = code.replaceAll(/^\/\/ Stryker disable.*\n/gm, '$&cores > 1;\n');
      const cwd = littleProject({ ...SERVICE, 'src/tuned.js': text });
      const { mutants } = (
        await run({
          cwd,
          paths: ['src/tuned.js'],
          mutators: ['EqualityOperator', 'NumberLiteral', 'ArithmeticOperator'],
        })
      ).result;
      expect(new Set(mutants.map(({ status }) => status))).toEqual(new Set(['Ignored']));
    },
  ],
];

/** Code of the user's own, in which there is nothing of redcheck's to run. */
const isIllustration = ({ language }) => ['go', 'csharp', 'cs', 'xml'].includes(language);

for (const example of PAGES.flatMap(({ examples }) => examples).filter((one) => !isIllustration(one))) {
  const fits = ([, languages, pattern]) =>
    languages.split(' ').includes(example.language) && pattern.test(example.code);
  const [fact = 'the example has a check', , , check] = CHECKS.find(fits) ?? [];
  if (example.language === 'sh' && fullCommandsIn(example.code).length === 0) continue;
  test(`${example.place}: ${fact}`, async () => {
    expect(check, 'Give the fence a language, and add a check for its kind to CHECKS.').toBeDefined();
    await check(example);
  });
}
