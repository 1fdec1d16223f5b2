import fs from 'node:fs';
import path from 'node:path';
import { withPrograms } from '../../host/environment.ts';
import type { Invocation, Lane, Runner, Session, SessionOptions, Worker, WorkerOptions } from '../../model/runner.ts';
import { cutShort } from '../../model/trial.ts';
import { Builder, precompileRuntime } from './build.ts';
import { readFlags } from './flags.ts';
import { Launcher } from './launcher.ts';
import { listPackages, type Listing } from './packages.ts';
import { runTrial, type Knowledge } from './trial.ts';

/** A binary in the lane's own folder, where a program with an emptied environment can still find its trial. */
function inLane(binary: string, lane: Lane): string {
  const own = path.join(lane.folder, binary.slice(lane.folder.length));
  if (fs.existsSync(own)) return own;
  fs.mkdirSync(path.dirname(own), { recursive: true });
  fs.linkSync(binary, own);
  return own;
}

/** `markTests` rewrites a test file so that its tests make themselves known to the runtime. */
export function goTest(invocation: Invocation, markTests: (text: string, file: string) => string): Runner {
  const flags = readFlags(invocation.args);
  const knowledge = new Map<string, Knowledge>();
  let listed: Promise<Listing> | undefined;

  async function open({ lane: home, instrumented }: SessionOptions): Promise<Session> {
    const precompiled = instrumented ? precompileRuntime(home, invocation, flags) : undefined;
    const listing = await (listed ??= listPackages(home, invocation, flags));
    const { tested, untested, sources, toolsFolder } = listing;
    const builder = new Builder(home, invocation, listing, flags, instrumented);
    const units = new Map(tested.map((unit) => [unit.id, unit]));
    const testFiles = new Set(tested.flatMap(({ files }) => files));

    function startWorker({ lane, warm }: WorkerOptions): Worker {
      const launcher = new Launcher(lane, withPrograms({ ...lane.env, ...invocation.env }, [toolsFolder]));
      return {
        async run(trial, limit) {
          const unit = units.get(trial.unit)!;
          // A package that fails to build with no mutant on is no reason to set the others aside.
          if (!instrumented && !builder.binaryOf(unit)) await builder.build([unit], trial.usual ? untested : [], true);
          const binary = builder.binaryOf(unit);
          if (!binary) return cutShort('unbuildable', 0, [{ kind: 'crash', message: builder.errorOf(unit) }]);
          if (!knowledge.has(unit.id)) knowledge.set(unit.id, { names: new Set(), fatal: new Map() });
          const [own, cwd] = [inLane(binary, lane), path.join(lane.root, unit.folder)];
          const startsPrograms = unit.sources === undefined;
          const isQuick = warm && instrumented && !startsPrograms;
          const launch = () => (isQuick ? launcher.quick(own, cwd) : launcher.direct(own, cwd, startsPrograms));
          return runTrial(trial, limit, { lane, unit, launch, flags: flags.test, knowledge: knowledge.get(unit.id)! });
        },
        stop: () => launcher.stop(),
      };
    }

    return {
      units: tested,
      supportFiles: [],
      sources,
      async compile() {
        builder.linkRuntime((text, file) =>
          testFiles.has(file) && !text.includes('__rcTest') ? markTests(text, file) : text,
        );
        await precompiled;
        return builder.build(tested, untested, false);
      },
      startWorker,
      close: async () => {},
    };
  }

  return { name: 'go test', folder: invocation.folder, open };
}
