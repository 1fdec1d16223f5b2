import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gremlins, GREMLINS_FAMILIES } from './gremlins.js';
import { installPackages, readJson, writeJson } from './install.js';
import { strykerNet } from './stryker-net.js';

const checkout = fileURLToPath(new URL('..', import.meta.url));
const STRYKER_PLUGINS = { vitest: 'vitest', jest: 'jest', mocha: 'mocha', 'node:test': 'tap' };
const PEER_REPORT = 'reports/mutation/mutation.json';

export const runners = Object.keys(STRYKER_PLUGINS);

function commandIn(folder, args) {
  const { bin, version } = readJson(join(folder, 'package.json'));
  return { version, args: [join(folder, Object.values(bin)[0]), ...args] };
}

/** A peer sits inside the project's node_modules, so that it finds the project's own test runner, as when installed. */
function placePeer({ cache, folder }, packages) {
  const modules = join(folder, 'node_modules/.peer/node_modules');
  cpSync(join(installPackages(cache, packages), 'node_modules'), modules, { recursive: true, verbatimSymlinks: true });
  return modules;
}

/** `familiesFor` gives the mutators for a project's runner. */
function redcheck(familiesFor) {
  return {
    runners: [...runners, 'go test', 'dotnet test'],
    report: '.redcheck/report.json',
    prepare: ({ mutate, workers, runner }) =>
      commandIn(checkout, [
        'run',
        '--mutators',
        familiesFor(runner),
        '--no-cache',
        '--concurrency',
        `${workers}`,
        ...mutate,
      ]),
  };
}

/** `prepare` readies a fresh copy of a project for the tool, and returns its version and its arguments: for Node, unless it names a `command`. */
export const tools = {
  redcheck: redcheck((runner) => (runner === 'go test' ? GREMLINS_FAMILIES : 'stryker')),

  'redcheck-full': redcheck(() => 'all'),

  'redcheck-tests': {
    runners,
    onRequest: true,
    prepare({ folder, mutate, workers }) {
      writeJson(join(folder, 'redcheck.config.json'), { mutate });
      return commandIn(checkout, ['tests', '--concurrency', `${workers}`]);
    },
  },

  stryker: {
    runners,
    peer: true,
    report: PEER_REPORT,
    prepare(job) {
      const testRunner = STRYKER_PLUGINS[job.runner];
      const modules = placePeer(job, ['@stryker-mutator/core@10', `@stryker-mutator/${testRunner}-runner@10`]);
      writeJson(join(job.folder, 'stryker.bench.json'), {
        testRunner,
        mutate: job.mutate,
        concurrency: job.workers,
        coverageAnalysis: 'perTest',
        disableBail: job.disableBail,
        reporters: ['json', 'progress-append-only'],
      });
      return commandIn(join(modules, '@stryker-mutator/core'), ['run', 'stryker.bench.json']);
    },
  },

  gremlins,

  'stryker-net': strykerNet,

  oxmutate: {
    runners: ['vitest'],
    peer: true,
    report: PEER_REPORT,
    prepare(job) {
      const modules = placePeer(job, ['oxmutate@2']);
      writeJson(join(job.folder, 'stryker.config.json'), { mutate: job.mutate });
      const flags = ['--concurrency', `${job.workers}`, '--priority', 'normal', '--stryker-compat'];
      return commandIn(join(modules, 'oxmutate'), ['run', ...flags, '--reporter', 'json']);
    },
  },
};
