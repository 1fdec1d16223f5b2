import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { run } from '../../dist/index.js';
import { census } from '../../src/host/census.ts';
import { digestOfPaths, pathsIn } from '../../src/host/digest.ts';
import { surveyTree } from '../../src/host/tree.ts';
import { compileLibrary, csproj, FRAMEWORKS, FRONT_END, SDK, SETTINGS, XUNIT } from './dotnet-projects.js';
import { lay, mutantFor } from './projects.js';

const SOURCE = (space) => `namespace ${space}
{
    public static class Shop
    {
        public static readonly int Limit = 4 * 5;
        public static int Total(int price, int count) => price * count;
        public static bool IsAdult(int age) => age >= 18;
        public static int Refund(int paid, int fee) => paid - fee;
        public static int LengthOf(string name) => name == null ? 0 : name.Length;
        public static int Doubled(int n) => n + n;
        public static int Halved(int n) => n / 2;
        public static int Area(int side) => side * side;
        public static int Tripled(int n) => n * 3;
        public static int Fee(int kilos)
        {
            if (kilos > 10) return kilos - 10;
            return 0;
        }
        public static void Define(int metres) => Tiny.Registry.Define(metres * 100);
        public static void Sort(int[] pair)
        {
            if (pair[0] > pair[1]) System.Array.Reverse(pair);
        }
        public static int CountDown(long n)
        {
            var steps = 0;
            for (var left = n; left > 0; left--) steps = 3;
            return steps;
        }
        public static int FreeSlots(int hours)
        {
            for (var minute = 0; ; minute += hours * 60) if (minute > 604800) return 0;
        }
        public static int Depth(int n) => n == 0 ? 1 : Depth(n - 1);
    }
}
`;

const TESTS = ({ space, using, suite, fact, skipped, rows, from, label, same }, counter) => `using ${using};
namespace ${space};
${suite} public class ShopTests
{
    static void Same(object wanted, object got) => ${same};
    ${fact} public void KnowsTheLimit() => Same(20, Shop.Limit);
    ${fact} ${label('SHIP.010')}
    public void Multiplies()
    {
        Same(12, Shop.Total(3, 4));
    }
    ${fact} public async Task LetsAdultsIn() { await Task.Yield(); Same(true, await Task.Factory.StartNew(() => Shop.IsAdult(40))); }
    ${fact} public void CopesWithNoName() => Shop.LengthOf(null);
    ${fact} public void CountsDown() => Same(3, Shop.CountDown(3));
    ${fact} public void FindsNoSlot() => Same(0, Shop.FreeSlots(60));
    ${fact} public void Descends() => Same(1, Shop.Depth(3));
    ${fact} public void IsRedAlready() => Same(5, Shop.Doubled(2));
    ${skipped} public void IsSkipped() => Same(1, Shop.Refund(2, 1));
    ${rows('5, 0', '12, 2')} public void Charges(int kilos, int fee) => Same(fee, Shop.Fee(kilos));
    ${rows('new[] { 2, 1 }, 1')} public void Sorts(int[] pair, int first) { Same(2, pair[0]); Shop.Sort(pair); Same(first, pair[0]); }
    public static IEnumerable<object[]> Areas => [[Shop.Area(3)]];
    ${from('Areas')} public void TakesItsData(int area) => Same(9, area);
    static readonly int Nine = Shop.Tripled(3);
    ${fact} public void KeepsAnAnswer() => Same(9, Nine);
    ${fact} public void RegistersAUnit() { Shop.Define(5); Same(500, Tiny.Registry.Value); }
    ${fact} public void FailsNowAndThen()
    {
        if (!Directory.Exists(@"${path.dirname(counter)}")) return;
        File.AppendAllText(@"${counter}", ".");
        Shop.Halved(2);
        Same(false, new FileInfo(@"${counter}").Length % 2 == 0);
    }
}
`;

const STATE = `using System;
using System.Collections.Generic;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
namespace Extras
{
    public class Box<T> { public static int Size = 2 + 5; }
    public static class Registry { public static readonly List<int> Entries = new List<int>(); }
    public class Plugin
    {
        static Plugin() { Registry.Entries.Add(6 * 7); }
        public static void Load() { }
    }
    public static class Ticket
    {
        static int last;
        static Ticket() { last = 100; }
        public static async Task<int> Draw()
        {
            try { await Task.Yield(); return last += await Step(); }
            finally { await Task.Yield(); }
        }
        static async ValueTask<int> Step() { await Task.Yield(); return 3 * 9; }
    }
    public static class State
    {
        public const int Rate = 8 + 1;
        static readonly Lazy<int> lazy = new Lazy<int>(() => 6 - 2);
        static readonly Dictionary<string, int> units = new Dictionary<string, int>();
        [ThreadStatic] static int seen;
        static int next;
        public static int Lazy => lazy.Value;
        public static int Next() => ++next;
        public static int Seen(int n) => seen = Math.Max(seen, n % 7);
        public static int Define(int metres) => Remember(metres * 100);
        static int Remember(int value) => units.TryGetValue("unit", out var first) ? first : units["unit"] = value;
        public static void Tidy(int stale) { if (stale != 0) File.Delete("price.txt"); }
        public static void Later(int ready, ManualResetEventSlim done) { if (ready == 1) done.Set(); }
        public static void Background(int parts)
        {
            var thread = new Thread(() => Math.DivRem(1, parts + 1, out _));
            thread.Start();
            thread.Join();
        }
        public static int Fluent(int a) => a + 11;
        public static int Should(int a) => a + 12;
        public static void Mocked(IObserver<int> observer) => observer.OnNext(1 + 13);
        public static void Substituted(IObserver<int> observer) => observer.OnNext(1 + 14);
    }
}
`;

const STATE_TESTS = `using FluentAssertions;
using NSubstitute;
using Shouldly;
using Xunit;
namespace Extras;
public class StateTests
{
    [Fact] public void StartsAfresh()
    {
        Assert.Equal([1, 4, 500, 7, 7, 3], new[] { State.Next(), State.Lazy, State.Define(5), Box<int>.Size, Box<string>.Size, State.Seen(10) });
        Assert.Empty(Registry.Entries);
        Plugin.Load();
        Assert.Equal([42], Registry.Entries);
        Assert.Null(Environment.GetEnvironmentVariable("SHOP"));
        Environment.SetEnvironmentVariable("SHOP", "open");
    }
    [Fact] public async Task Draws() => Assert.Equal(127, await Ticket.Draw());
    [Fact] public void KnowsTheRate() => Assert.Equal(9, State.Rate);
    [Fact] public void KeepsItsFile() { State.Tidy(0); Assert.True(File.Exists("price.txt")); }
    [Fact] public void Waits() { var done = new ManualResetEventSlim(); State.Later(1, done); done.Wait(); }
    [Fact] public void UsesAThread() => State.Background(1);
    [Fact] public void Fluent() => State.Fluent(1).Should().Be(12);
    [Fact] public void Should() => State.Should(1).ShouldBe(13);
    [Fact] public void Mocks() { var mock = new Moq.Mock<IObserver<int>>(); State.Mocked(mock.Object); mock.Verify(it => it.OnNext(14)); }
    [Fact] public void Substitutes() { var fake = Substitute.For<IObserver<int>>(); State.Substituted(fake); fake.Received().OnNext(15); }
}
`;

const PROGRAM_TESTS = `using System.Diagnostics;
public class ProgramTests
{
    [Xunit.Fact] public void RunsTheProgram()
    {
        var start = new ProcessStartInfo(Environment.ProcessPath, "Sum.dll") { RedirectStandardOutput = true };
        start.Environment.Clear();
        Xunit.Assert.Equal("7", Process.Start(start).StandardOutput.ReadToEnd());
    }
}
`;

const PACKAGE = `namespace Tiny { public static class Registry {
    public static int? Value;
    public static void Define(int value) { Value = Value ?? value; }
} }`;

const USES_PACKAGE = '<Reference Include="../lib/Tiny.dll" />';

const RUNTIME_ASYNC = '<Features>runtime-async=on</Features>';

function solution(counters) {
  const libraries = ['FluentAssertions@7.2.2', 'Shouldly@4.3.0', 'Moq@4.21.0', 'NSubstitute@6.2.0'];
  const files = {
    'Directory.Build.props': SETTINGS,
    'global.json': { test: { runner: 'Microsoft.Testing.Platform' } },
    'Shop/Shop.csproj': csproj({
      properties: '<TargetFramework>netstandard2.0</TargetFramework><ImplicitUsings>disable</ImplicitUsings>',
      items: USES_PACKAGE,
    }),
    'Shop/obj/project.assets.json': '{ "left by": "another machine" }',
    'Extras/Extras.csproj': csproj({ properties: RUNTIME_ASYNC }),
    'Extras/State.cs': STATE,
    'Extras.Tests/Extras.Tests.csproj': csproj({
      packages: [...XUNIT, ...libraries],
      projects: ['Extras'],
      properties: `<TargetFramework></TargetFramework><TargetFrameworks>net${SDK}.0;</TargetFrameworks>${RUNTIME_ASYNC}`,
      items: '<None Update="price.txt" CopyToOutputDirectory="Always" />',
    }),
    'Extras.Tests/price.txt': '3',
    'Extras.Tests/State Tests.cs': STATE_TESTS,
    'Sum/Sum.csproj': csproj({ properties: '<OutputType>Exe</OutputType>' }),
    'Sum/Program.cs': 'var three = 3;\nConsole.Write(three + 4);\n',
    'Sum.Tests/Sum.Tests.csproj': csproj({ packages: XUNIT, projects: ['Sum'] }),
    'Sum.Tests/ProgramTests.cs': PROGRAM_TESTS,
  };
  for (const framework of FRAMEWORKS) {
    const { space, packages, properties } = framework;
    files[`Shop/${space}.cs`] = SOURCE(space);
    files[`${space}/${space}.csproj`] = csproj({ packages, properties, projects: ['Shop'], items: USES_PACKAGE });
    files[`${space}/ShopTests.cs`] = TESTS(framework, path.join(counters, space));
  }
  const projects = Object.keys(files).filter((file) => file.endsWith('.csproj'));
  files['Shop.slnx'] = `<Solution>${projects.map((file) => `<Project Path="${file}" />`).join('')}</Solution>`;
  return { ...files, ...FRONT_END };
}

describe.skipIf(SDK < 11)('dotnet test (needs the .NET SDK)', () => {
  const counters = path.join(os.tmpdir(), `flaky-${randomUUID()}`);
  const treeOf = (folder) => digestOfPaths(folder, pathsIn(surveyTree(folder)));
  const testOf = (id) => result.tests.find((known) => known.id === id);
  const titleOf = (id) => testOf(id)?.titles.at(-1);
  let result, flaky, project, before;
  beforeAll(async () => {
    project = lay(solution(counters));
    compileLibrary(PACKAGE, path.join(project.folder, 'lib/Tiny.dll'));
    before = treeOf(project.folder);
    const mutators = ['ArithmeticOperator', 'EqualityOperator', 'UpdateOperator', 'ConstantValue'];
    ({ result } = await run({ cwd: project.folder, concurrency: 2, mutators }));
    // The flaky tests have a run of their own, since they would make the others run in new processes.
    const line =
      SOURCE('')
        .split('\n')
        .findIndex((text) => text.includes('Halved')) + 1;
    const paths = FRAMEWORKS.map(({ space }) => `Shop/${space}.cs:${line}`);
    const projects = FRAMEWORKS.map(({ space }) => space).join(' ');
    const runner = `dotnet test ${projects} --filter "(Name=Missing|FullyQualifiedName~ShopTests.Fails)&Name!~Red"`;
    fs.mkdirSync(counters);
    ({ result: flaky } = await run({ cwd: project.folder, concurrency: 2, mutators, paths, runner }));
  }, 1_200_000);
  afterAll(() => {
    project?.remove();
    fs.rmSync(counters, { recursive: true, force: true });
  });

  describe.each(FRAMEWORKS)('$name keeps the contract', ({ space }) => {
    const mutant = (find, replace) => mutantFor(result, `Shop/${space}.cs`, find, replace);
    const inState = (wanted) =>
      result.tests
        .filter(({ file, state }) => file.startsWith(`${space}/`) && state === wanted)
        .map(({ id }) => titleOf(id));

    test('a failed assertion kills a mutant, and the test is named with its place and its trait', () => {
      const { status, killedBy, killedHow } = mutant('price * count', 'price / count');
      expect([status, killedHow]).toEqual(['Killed', 'assertion']);
      const titles = ['ShopTests', 'SHIP.010', 'Multiplies'];
      expect(testOf(killedBy)).toMatchObject({ file: `${space}/ShopTests.cs`, line: 8, titles });
    });

    test('a crash is told from an assertion', () => {
      const crash = { status: 'Killed', killedHow: 'crash', reason: expect.stringContaining('NullReferenceException') };
      expect(mutant('name == null', 'name != null')).toMatchObject(crash);
    });

    test('a survivor lists the tests that ran it, on whatever thread', () => {
      const { status, reachedBy } = mutant('age >= 18', 'age > 18');
      expect([status, reachedBy.map(titleOf)]).toEqual(['Survived', ['LetsAdultsIn']]);
    });

    test('each data row is a test with its own reach', () => {
      const { killedBy, reachedBy } = mutant('kilos - 10', 'kilos + 10');
      expect([killedBy, ...reachedBy].map(titleOf)).toEqual(
        Array(2).fill(expect.stringMatching(/^Charges ?\(.*12.*2\)$/)),
      );
      expect(mutant('kilos > 10', 'kilos >= 10').reachedBy).toHaveLength(2);
    });

    test('data is made anew for each trial', () => {
      expect(mutant('side * side', 'side / side').status).toBe('Killed');
      expect(mutant('pair[0] > pair[1]', 'pair[0] >= pair[1]').status).toBe('Survived');
    });

    test('code that only a skipped test would run is unreached', () => {
      expect([mutant('paid - fee', 'paid + fee').status, inState('skipped')]).toEqual(['NoCoverage', ['IsSkipped']]);
    });

    test('a mutant that runs in a static initialiser is judged', () => {
      expect(mutant('4 * 5', '4 / 5')).toMatchObject({ status: 'Killed', loadTime: true });
      expect(mutant('n * 3', 'n / 3')).toMatchObject({ status: 'Killed', loadTime: true });
    });

    test('an endless loop and an endless recursion are stopped, and a long finite loop is not', () => {
      const stopped = { status: 'Timeout', reason: expect.stringContaining('no sign of ending') };
      expect(mutant('left--', 'left++')).toMatchObject(stopped);
      expect(mutant('n - 1', 'n + 1')).toMatchObject(stopped);
      expect(mutant('hours * 60', 'hours / 60').status).toBe('Survived');
    });

    test('a red test is named, and neither kills nor spares a mutant', () => {
      expect([inState('failing'), mutant('n + n', 'n - n').status]).toEqual([['IsRedAlready'], 'RuntimeError']);
    });

    test('what a dependency remembers of one trial does not hide the next mutant', () => {
      expect(mutant('metres * 100', 'metres / 100').status).toBe('Killed');
    });

    test('a filter chooses the tests, and a flaky one is never credited with a kill', () => {
      const ran = flaky.tests.filter(({ file }) => file.startsWith(`${space}/`));
      expect(ran.map(({ titles, state }) => [titles.at(-1), state])).toEqual([['FailsNowAndThen', 'flaky']]);
      expect(mutantFor(flaky, `Shop/${space}.cs`, 'n / 2', 'n * 2').status).toBe('RuntimeError');
    });
  });

  const mutant = (find, replace) => mutantFor(result, 'Extras/State.cs', find, replace);

  test.each([
    ['a Lazy', '6 - 2', '6 + 2'],
    ['a cache that keeps its first value', 'metres * 100', 'metres / 100'],
    ['a generic type', '2 + 5', '2 - 5'],
    ['a static constructor', '6 * 7', '6 / 7'],
    ['a thread', 'n % 7', 'n * 7'],
  ])('the static state of %s starts afresh in each trial', (_, find, replace) => {
    expect(titleOf(mutant(find, replace).killedBy)).toBe('StartsAfresh');
  });

  test.each([
    ['FluentAssertions', 'a + 11', 'a - 11'],
    ['Shouldly', 'a + 12', 'a - 12'],
    ['Moq', '1 + 13', '1 - 13'],
    ['NSubstitute', '1 + 14', '1 - 14'],
  ])('a failure from %s is an assertion', (_, find, replace) => {
    expect(mutant(find, replace)).toMatchObject({ status: 'Killed', killedHow: 'assertion' });
  });

  test('methods that the runtime itself suspends are switched, start afresh and are found in the source', () => {
    const line = STATE_TESTS.split('\n').findIndex((text) => text.includes('Draws')) + 1;
    expect(testOf(mutant('3 * 9', '3 / 9').killedBy)).toMatchObject({ line, titles: ['StateTests', 'Draws'] });
  });

  test('a constant is built into the assemblies that use it', () => {
    expect(titleOf(mutant('8 + 1', '8 - 1').killedBy)).toBe('KnowsTheRate');
  });

  test('a file that a mutant deletes is back for the next', () => {
    expect(testOf(mutant('stale != 0', 'stale == 0').killedBy)).toMatchObject({
      file: 'Extras.Tests/State Tests.cs',
      state: 'passing',
    });
  });

  test('an endless wait and a crash on another thread are detected', () => {
    expect(mutant('ready == 1', 'ready != 1').status).toBe('Timeout');
    expect(mutant('parts + 1', 'parts - 1')).toMatchObject({ status: 'Killed', killedHow: 'crash' });
  });

  test('code reached only in a child process with no environment is judged', () => {
    expect(titleOf(mutantFor(result, 'Sum/Program.cs', 'three + 4', 'three - 4').killedBy)).toBe('RunsTheProgram');
  });

  test('a TypeScript front end beside the solution is part of the same run', () => {
    expect(titleOf(mutantFor(result, 'web/src/price.ts', 'net * 2', 'net / 2').killedBy)).toBe('doubles');
  });

  test('no test needs a slower way of running', () => {
    expect([result.notices, result.brokenFiles]).toEqual([[], []]);
  });

  test("the user's tree is as it was, and no compiler is left running", async () => {
    expect(treeOf(project.folder)).toBe(before);
    expect((await census()).filter(({ mark }) => mark?.match(new RegExp(`\\D${process.pid}-`)))).toEqual([]);
  });
});
