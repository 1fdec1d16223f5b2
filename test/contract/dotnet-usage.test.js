import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { run } from '../../dist/index.js';
import { census } from '../../src/host/census.ts';
import { ifReadable } from '../../src/host/reading.ts';
import { littleProject, runnableProject } from '../app/little-project.js';
import { redcheck, start } from '../cli/redcheck.js';
import { csproj, FRONT_END, SDK, SETTINGS, XUNIT } from './dotnet-projects.js';

const SHOP = {
  'Directory.Build.props': SETTINGS,
  'Shop.slnx': '<Solution><Project Path="Shop/Shop.csproj" /><Project Path="Tests/Tests.csproj" /></Solution>',
  'Shop/Shop.csproj': csproj(),
  'Shop/Ages.cs': 'public static class Ages { public static bool IsAdult(int age) => age >= 18; }\n',
  'Tests/Tests.csproj': csproj({ packages: XUNIT, projects: ['Shop'] }),
  'Tests/AgeTests.cs': `using Xunit;
public class AgeTests
{
    [Fact] public void LetsAdultsIn() => Assert.True(Ages.IsAdult(40));
    [Fact] public void KeepsChildrenOut() => Assert.False(Ages.IsAdult(4));
    [Fact] public void IsRedAlready() => Assert.Equal("tea", "coffee");
}
`,
};

/** Leaves out a test that would kill the survivor, and gives another the variable without which it fails. */
const WITH_RUN_SETTINGS = {
  'Tests/Tests.csproj': csproj({
    packages: XUNIT,
    projects: ['Shop'],
    properties: '<RunSettingsFilePath>$(MSBuildProjectDirectory)\\..\\shop.runsettings</RunSettingsFilePath>',
  }),
  'shop.runsettings': `<RunSettings><RunConfiguration>
  <TestCaseFilter>Category!=Slow&amp;Category!=Manual</TestCaseFilter>
  <EnvironmentVariables><AGE>40</AGE></EnvironmentVariables>
</RunConfiguration></RunSettings>`,
  'Tests/AgeTests.cs': `using Xunit;
public class AgeTests
{
    [Fact] public void LetsAdultsIn() => Assert.True(Ages.IsAdult(int.Parse(Environment.GetEnvironmentVariable("AGE"))));
    [Fact, Trait("Category", "Slow")] public void KnowsTheLimit() => Assert.True(Ages.IsAdult(18));
}
`,
};

/** Only .NET Standard is warned that the switch, to which instrumented code refers, has no strong name. */
const SIGNED = {
  'Shop/public.snk': '\0'.repeat(8) + '\x04'.padEnd(8, '\0'),
  'Shop/Shop.csproj': csproj({
    properties: `<TargetFramework>netstandard2.0</TargetFramework><ImplicitUsings>disable</ImplicitUsings>
      <SignAssembly>true</SignAssembly><PublicSign>true</PublicSign>
      <AssemblyOriginatorKeyFile>public.snk</AssemblyOriginatorKeyFile><WarningsAsErrors>CS8002</WarningsAsErrors>`,
  }),
};

const reportIn = (folder) => JSON.parse(fs.readFileSync(path.join(folder, '.redcheck/report.json'), 'utf8'));

describe.skipIf(SDK < 11)('a .NET project (needs the .NET SDK)', { timeout: 600_000 }, () => {
  test("from a test project's folder, for an older .NET, signed, under stryker-config.json, with a red test", async () => {
    const folder = littleProject({
      ...SHOP,
      'Directory.Build.props': SETTINGS.replace(`net${SDK}.0`, 'net8.0'),
      ...SIGNED,
      'Shop/Old/Legacy.cs': 'public static class Legacy { public static int Twice(int n) => n * 2; }\n',
      'Tests/stryker-config.json': {
        'stryker-config': { project: 'Shop.csproj', mutate: ['!Old/*.cs'], thresholds: { high: 95, low: 85 } },
      },
    });
    const { code, stdout, stderr } = await redcheck(path.join(folder, 'Tests'), '--mutators', 'stryker');
    const { files, thresholds } = reportIn(folder);
    expect([code, Object.keys(files), thresholds]).toEqual([0, ['Shop/Ages.cs'], { high: 95, low: 85 }]);
    const verdicts = files['Shop/Ages.cs'].mutants.map(({ replacement, status }) => [replacement, status]);
    expect(Object.fromEntries(verdicts)).toEqual({ 'age > 18': 'Survived', 'age < 18': 'Killed' });
    // Reach is seen only where the instrumented code builds.
    expect(files['Shop/Ages.cs'].mutants[0].coveredBy?.length).toBeGreaterThan(0);
    expect(stdout + stderr).toMatch(/Tests\/AgeTests\.cs:6 .*IsRedAlready[^]*Assert\.Equal\(\) Failure/);
  });

  test('C# and TypeScript get one score, one threshold and one report, and a .runsettings file applies', async () => {
    const folder = runnableProject({ ...SHOP, ...WITH_RUN_SETTINGS, ...FRONT_END });
    const families = ['--mutators', 'EqualityOperator,ArithmeticOperator'];
    const { code, stdout } = await redcheck(folder, ...families, '--break-at', '70');
    expect([code, Object.keys(reportIn(folder).files).sort()]).toEqual([1, ['Shop/Ages.cs', 'web/src/price.ts']]);
    expect(stdout).toMatch(/Score 66\.\d%.* 2 killed.* 1 survived/);
  });

  test("a project that does not build gets the compiler's error at the user's own path, and exit code 3", async () => {
    const folder = littleProject({ ...SHOP, 'Shop/Ages.cs': SHOP['Shop/Ages.cs'].replace('>= 18', '>= Limit') });
    const { code, stderr } = await redcheck(folder);
    expect(code).toBe(3);
    expect(stderr).toMatch(
      /fails with no mutant on\.\n\s*Shop\/Ages\.cs\(1,\d+\): error CS0103.*'Limit'[^]*dotnet build/,
    );
  });

  test('the end of the compiler server, as after 10 idle minutes, changes no verdict', async () => {
    const cwd = littleProject({
      ...SHOP,
      'Shop/Ages.cs': 'public static class Ages { public const int Adult = 9 + 9; public const int Old = 60 + 7; }\n',
      'Tests/AgeTests.cs':
        'public class T { [Xunit.Fact] public void Knows() => Xunit.Assert.Equal(18, Ages.Adult); }\n',
    });
    const isOwn = ({ mark }) => mark?.match(new RegExp(`\\D${process.pid}-`));
    const isServer = ({ pid }) => ifReadable(() => fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8'))?.includes('VBCS');
    let ending;
    const endServer = async () =>
      (await census())
        .filter(isOwn)
        .filter(isServer)
        .map(({ pid }) => process.kill(pid));
    const onProgress = ({ phase }) => phase === 'baseline' && (ending ??= endServer());
    const { result } = await run({ cwd, concurrency: 1, mutators: ['ConstantValue'], onProgress });
    if (process.platform === 'linux') expect(await ending).toHaveLength(1);
    expect(result.mutants.map(({ status }) => status)).toEqual(['Killed', 'Survived']);
  });

  test('a mutant whose patch an analyser rejects is a CompileError, wherever the error falls', async () => {
    const rules = ['CA1062', 'CA1822', 'CA1823'].map((id) => `dotnet_diagnostic.${id}.severity = error`);
    const cwd = littleProject({
      ...SHOP,
      'Shop/.editorconfig': ['[*.cs]', ...rules].join('\n'),
      'Shop/Ages.cs': `\uFEFFpublic class Ages
{
    static readonly int Oldest = 120;
    public int Least { get; set; }
    public bool IsAdult(int age) { return age >= Least; }
    public static bool IsTooOld(int age) { return age > Oldest; }
    internal static int LengthOf(string name) => name == null ? 0 : name.Length;
}
`,
      'Shop/Names.cs': 'public static class Names { public static int Size(string name) => Ages.LengthOf(name); }\n',
      'Tests/AgeTests.cs': `public class T
{
    [Xunit.Fact] public void Knows() => Xunit.Assert.True(new Ages().IsAdult(4) && Names.Size("Al") == 2);
}
`,
    });
    const { result } = await run({ cwd, concurrency: 1, mutators: ['EqualityOperator', 'DeletedBody'] });
    const verdicts = result.mutants.map(({ symbol, replacement, status, reason }) => {
      return `${symbol}: ${replacement}: ${status === 'CompileError' ? reason.split(':')[0] : status}`;
    });
    expect(verdicts).toEqual([
      'Ages.IsAdult: { return default; }: CA1822',
      'Ages.IsAdult: age > Least: Survived',
      'Ages.IsAdult: age < Least: Killed',
      'Ages.IsTooOld: { return default; }: CA1823',
      'Ages.IsTooOld: age >= Oldest: NoCoverage',
      'Ages.IsTooOld: age < Oldest: NoCoverage',
      'Ages.LengthOf: name != null: CA1062',
    ]);
  });

  test('tests for a runtime that is too old are named, with the remedy', async () => {
    const packages = ['Microsoft.NET.Test.Sdk@16.10.0', 'xunit@2.4.1'];
    const { code, stderr } = await redcheck(
      littleProject({
        ...SHOP,
        'Directory.Build.props':
          '<Project><PropertyGroup><TargetFramework>net5.0</TargetFramework></PropertyGroup></Project>',
        'Tests/Tests.csproj': csproj({ packages, projects: ['Shop'] }),
      }),
    );
    expect([code, stderr]).toEqual([3, expect.stringMatching(/\.NET 6 or later: Tests\.csproj[^]*--command/)]);
  });

  test('an option that only `dotnet test` can follow is refused by name', async () => {
    const { code, stderr } = await redcheck(littleProject(SHOP), '--runner', 'dotnet test --filter-class AgeTests');
    expect([code, stderr]).toEqual([2, expect.stringMatching(/cannot follow --filter-class[^]*--command/)]);
  });

  test('a global.json that asks for a missing SDK is named, with the remedy', async () => {
    const { code, stderr } = await redcheck(littleProject({ ...SHOP, 'global.json': { sdk: { version: '2.1.100' } } }));
    expect([code, stderr]).toEqual([3, expect.stringMatching(/global\.json asks for[^]*"latestMajor"/)]);
  });
});

test.skipIf(process.platform === 'win32')('an SDK older than 11 is refused, with the remedy', async () => {
  const programs = littleProject({ dotnet: '#!/bin/sh\necho "10.0.100 [/sdk]"\n' });
  fs.chmodSync(path.join(programs, 'dotnet'), 0o755);
  const { code, stderr } = await start(littleProject(SHOP), [], { PATH: `${programs}:${process.env.PATH}` }).finished;
  expect([code, stderr]).toEqual([
    3,
    expect.stringMatching(/SDK 11 or later, and this machine has 10\.0\.100[^]*Install/),
  ]);
});
