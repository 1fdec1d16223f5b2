/** The arguments of `go test`, sorted by who needs them. */
export interface Flags {
  packages: string[];
  build: string[];
  /** For the test binary. */
  test: string[];
}

const BUILD_WITH_VALUE = /^(tags|mod|modfile|ldflags|gcflags|asmflags|overlay|pgo|p|buildmode|compiler)$/;
const BUILD = /^(race|msan|asan|trimpath)$/;
const TEST_WITH_VALUE = /^(run|skip|parallel|cpu)$/;
/** They shape the output or the order, or set a limit that redcheck keeps itself. */
const IGNORED_WITH_VALUE =
  /^(count|timeout|shuffle|vet|o|exec|outputdir|cover(mode|pkg|profile)|bench(time)?|\w+profile|trace)$/;

export function readFlags(args: string[]): Flags {
  const flags: Flags = { packages: [], build: [], test: [] };
  const rest = [...args];
  for (let arg; (arg = rest.shift()) !== undefined;) {
    const [, name, attached] = /^--?([^=]+)(?:=(.*))?$/s.exec(arg) ?? [];
    if (name === undefined) flags.packages.push(arg);
    else if (name === 'args') flags.test.push(...rest.splice(0));
    else if (BUILD_WITH_VALUE.test(name)) flags.build.push(`-${name}=${attached ?? rest.shift()}`);
    else if (TEST_WITH_VALUE.test(name)) flags.test.push(`-test.${name}=${attached ?? rest.shift()}`);
    else if (IGNORED_WITH_VALUE.test(name)) void (attached ?? rest.shift());
    else if (BUILD.test(name)) flags.build.push(arg);
    else if (name === 'short') flags.test.push('-test.short');
    else if (!/^(v|x|a|json|cover|failfast|benchmem|fullpath)$/.test(name)) flags.test.push(arg);
  }
  return flags;
}

/** The value of the last flag of a name. */
export function valueOf(flags: string[], name: string): string | undefined {
  return flags.findLast((flag) => flag.startsWith(`-${name}=`))?.slice(name.length + 2);
}
