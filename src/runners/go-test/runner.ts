import path from 'node:path';
import { withPrograms } from '../../host/environment.ts';
import type { Invocation, Runner, Session, SessionOptions, Worker, WorkerOptions } from '../../model/runner.ts';
import { cutShort } from '../../model/trial.ts';
import { binaryIn } from './binaries.ts';
import { Builder } from './build.ts';
import { buildFlags, goFlagsForTests } from './build-flags.ts';
import { readFlags } from './flags.ts';
import { Launcher } from './launcher.ts';
import { listPackages, type Listing, type Package, type TestedPackage } from './packages.ts';
import { layRuntime, linkRuntime, precompileRuntime } from './runtime.ts';
import { runTrial, type Knowledge } from './trial.ts';

/** The packages that no binary of these units holds. */
function outside(packages: Package[], units: TestedPackage[]): string[] {
  return packages.map(({ id }) => id).filter((id) => !units.some(({ linked }) => linked.has(id)));
}

/** The package of a file and those that import it: all that a change to it could keep from building. */
function affectedBy(file: string | undefined, packages: Package[]): Package[] {
  const changed = packages.find(({ sources }) => sources.includes(file!));
  return packages.filter((other) => changed && (other === changed || other.imports.includes(changed.id)));
}

/** `markTests` rewrites a test file so that its tests make themselves known to the runtime. */
export function goTest(invocation: Invocation, markTests: (text: string, file: string) => string): Runner {
  const flags = readFlags(invocation.args);
  const knowledge = new Map<string, Knowledge>();
  let listed: Promise<Listing> | undefined;

  async function open({ lane: home, instrumented, patched }: SessionOptions): Promise<Session> {
    const precompiled = instrumented ? precompileRuntime(home, invocation, flags.build) : undefined;
    const listing = await (listed ??= listPackages(home, invocation, flags));
    const { modules, packages, tested, toolsFolder } = listing;
    const units = new Map(tested.map((unit) => [unit.id, unit]));
    const goFlags = invocation.env['GOFLAGS'] ?? home.env['GOFLAGS'] ?? '';
    const builder = new Builder(home, invocation, buildFlags(listing, flags.build, goFlags, instrumented), [
      ...units.keys(),
    ]);
    let unchecked = affectedBy(patched, packages);

    /** Readies the files for these units' binaries, and gives those that have switches or marks in them. */
    function link(chosen: TestedPackage[]): Set<string> {
      for (const { folder } of modules) layRuntime(home, folder);
      const tests = new Set(chosen.flatMap(({ files }) => files));
      return linkRuntime(home, modules, (text, file) => (tests.has(file) ? markTests(text, file) : text));
    }

    /** `compile` has readied all but the unit's own test files. */
    function linkLate({ files }: TestedPackage): void {
      const own = modules.map((module) => ({ ...module, files: module.files.intersection(new Set(files)) }));
      linkRuntime(home, own, markTests);
    }

    /** Resolves with the errors that keep the unit from having a binary. */
    async function buildLate(unit: TestedPackage): Promise<string> {
      if (instrumented) linkLate(unit);
      const errors = await builder.compile(outside(unchecked, [unit]));
      if (!errors) unchecked = [];
      return errors || builder.link([unit.id]);
    }

    function startWorker({ lane, warm }: WorkerOptions): Worker {
      const launcher = new Launcher(
        lane,
        withPrograms({ ...lane.env, ...invocation.env, ...(instrumented && goFlagsForTests(modules, goFlags)) }, [
          toolsFolder,
        ]),
      );
      return {
        async run(trial, limit) {
          const unit = units.get(trial.unit)!;
          const errors = builder.binaryOf(unit.id) ? '' : await buildLate(unit);
          if (errors) return cutShort('unbuildable', 0, [{ kind: 'crash', message: errors.trim() }]);
          const [binary, cwd] = [binaryIn(lane, builder.binaryOf(unit.id)!, home), path.join(lane.root, unit.folder)];
          const startsPrograms = unit.sources === undefined;
          const isQuick = warm && instrumented && !startsPrograms;
          const launch = () => (isQuick ? launcher.quick(binary, cwd) : launcher.direct(binary, cwd, startsPrograms));
          const known = knowledge.getOrInsert(unit.id, { names: new Set(), fatal: new Map() });
          return runTrial(trial, limit, { lane, unit, launch, flags: flags.test, knowledge: known });
        },
        stop: () => launcher.stop(),
      };
    }

    return {
      units: tested,
      supportFiles: [],
      sources: new Set(packages.flatMap(({ sources }) => sources)),
      async compile(wanted) {
        const chosen = tested.filter((unit) => wanted.has(unit));
        const importing = link(chosen);
        const switched = packages.filter(({ sources }) => sources.some((file) => importing.has(file)));
        await precompiled;
        const errors = await Promise.all([
          builder.link(chosen.map(({ id }) => id)),
          builder.compile(outside(switched, chosen)),
        ]);
        return builder.complaintsIn(errors.join(''));
      },
      startWorker,
      close: async () => {},
    };
  }

  return { name: 'go test', folder: invocation.folder, open };
}
