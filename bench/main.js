import { availableParallelism, cpus, homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { formatResult } from './format.js';
import { writeJson } from './install.js';
import { openProject } from './project.js';
import { benchmark } from './run.js';
import { subjects } from './subjects.js';
import { runners, tools } from './tools.js';

function count(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

const userPath = (path) => resolve(process.env.INIT_CWD ?? '.', path);

async function main(targets, options) {
  if (process.platform !== 'linux') throw new Error('The benchmark reads memory use from /proc. Run it on Linux.');
  const interruption = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interruption.abort(new Error('Interrupted.')));

  const projects = targets.map((target) => openProject(target, options));
  const { workers, disableBail } = options;
  const machine = { processor: cpus()[0]?.model, cores: availableParallelism(), node: process.versions.node };
  console.log(`${machine.processor}, ${machine.cores} cores, Node ${machine.node}, ${workers} workers`);

  const results = [];
  for (const project of projects) {
    const result = await benchmark(project, { ...options, interrupt: interruption.signal });
    results.push(result);
    console.log(`\n${formatResult(result)}\n`);
    if (options.json) writeJson(options.json, { machine, workers, disableBail, results });
    if (result.runs.some(({ failure }) => failure)) process.exitCode = 1;
  }
}

await new Command('npm run bench --')
  .description('Runs redcheck and its peers one at a time, each in a fresh copy with cold caches.')
  .argument('[targets...]', 'built-in subjects or project folders', Object.keys(subjects))
  .option('--mutate <globs...>', 'the sources to mutate; a glob may end in lines, as in src/a.ts:10-40')
  .option('--workers <n>', 'workers for each tool', count, 2)
  .addOption(new Option('--tools <names...>', 'the tools to run').choices(Object.keys(tools)))
  .addOption(new Option('--runner <name>', 'the runner, if the test script does not name it').choices(runners))
  .option('--disable-bail', 'have StrykerJS run every test that covers a mutant', false)
  .option('--limit <seconds>', 'stop a tool that takes longer', count)
  .option('--json <file>', 'also write the results as JSON', userPath)
  .option(
    '--cache <folder>',
    'for subjects, peers, logs and reports',
    userPath,
    join(homedir(), '.cache/redcheck-bench'),
  )
  .action(main)
  .parseAsync()
  .catch((error) => {
    console.error(error.message);
    process.exitCode = 2;
  });
