using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using NUnit.Framework.Api;
using NUnit.Framework.Interfaces;
using NUnit.Framework.Internal;

namespace Redcheck.Host;

/// <summary>NUnit 3 and later. The tests are loaded in every trial, since they hold their data and their fixtures.</summary>
sealed class Framework(Assembly assembly)
{
    public void Execute(Run run)
    {
        var settings = new Dictionary<string, object>
        {
            ["NumberOfTestWorkers"] = 0,
            ["SynchronousEvents"] = true,
            ["RandomSeed"] = 1,
            ["WorkDirectory"] = Environment.CurrentDirectory,
        };
        // NUnit does not know a generic fixture by its name before it has loaded it.
        if (run.Trial.OnlyMethods is { } methods && !methods.Any(method => method.Contains('`'))) settings["LOAD"] = methods.ToList();
        var runner = new NUnitTestAssemblyRunner(new DefaultTestAssemblyBuilder());
        var tests = AllOf(runner.Load(assembly, settings)).ToList();
        foreach (var test in tests.OfType<Test>()) Rows.Renew(test.Arguments);
        var places = tests
            .Where(test => !test.IsSuite)
            .GroupBy(NameOf)
            .SelectMany(rows => rows.Select((test, row) => (Test: test, Method: rows.Key, Row: row)))
            .ToDictionary(place => place.Test.Id, place => (place.Method, place.Row));
        bool IsWanted(ITest test) =>
            places.TryGetValue(test.Id, out var place)
            && run.Trial.Only?.Contains(Trial.PositionOf(place.Method, place.Row)) != false
            && Selection.Admits(place.Method, test.Name, TraitsOf(test));
        runner.Run(new Listener(run, places), run.Trial.Only == null && Selection.Filter == "" ? TestFilter.Empty : new Filter(IsWanted));
    }

    static IEnumerable<ITest> AllOf(ITest test) => test.Tests.SelectMany(AllOf).Prepend(test);

    static Type FixtureOf(ITest test) => test == null ? null : test is TestFixture fixture ? fixture.TypeInfo.Type : FixtureOf(test.Parent);

    static string NameOf(ITest test) => FixtureOf(test) + "." + test.MethodName;

    static IEnumerable<(string, string)> TraitsOf(ITest test) =>
        test == null
            ? []
            : TraitsOf(test.Parent).Concat(
                test.Properties.Keys.Where(key => !key.StartsWith('_')).SelectMany(key => test.Properties[key].OfType<string>().Select(value => (key, value))));

    /// <summary>NUnit keeps no exception, only a message that begins with its type.</summary>
    static Failure FailureOf(ITestResult result)
    {
        var message = result.Message?.Trim() ?? "";
        if (Regex.IsMatch(message, "^Test exceeded (Timeout|CancelAfter) value")) return new("timeout", message);
        var thrown = Regex.Match(message, @"^(?:\w*(?:SetUp|TearDown) ?: )?([\w.+]+) : (.*)", RegexOptions.Singleline);
        if (result.ResultState.Label == "") return new("assertion", message);
        return thrown.Success ? Failure.Of(thrown.Groups[1].Value, thrown.Groups[2].Value) : new("crash", message);
    }

    sealed class Listener(Run run, Dictionary<string, (string Method, int Row)> places) : ITestListener
    {
        ITest started;

        public void TestStarted(ITest test)
        {
            if (test.IsSuite) return;
            started = test;
            run.Started(places[test.Id].Method, places[test.Id].Row);
        }

        public void TestFinished(ITestResult result)
        {
            var (test, state) = (result.Test, result.ResultState);
            Description Describe() => new(FixtureOf(test), test.Method?.MethodInfo, test.Name, TraitsOf(test));
            // One whose fixture cannot be set up is never started.
            if (started != test) TestStarted(test);
            if (test.IsSuite)
            {
                if (state.Status == TestStatus.Failed && state.Site == FailureSite.TearDown) run.Fail(FailureOf(result));
            }
            else if (state.Status == TestStatus.Failed) run.Failed(Describe, FailureOf(result));
            else if (state.Status is TestStatus.Skipped or TestStatus.Inconclusive) run.Skipped(Describe);
            else run.Passed(Describe);
            if (run.IsOver) TestExecutionContext.CurrentContext.ExecutionStatus = TestExecutionStatus.StopRequested;
        }

        public void TestOutput(TestOutput output) { }

        public void SendMessage(TestMessage message) { }
    }

    sealed class Filter(Func<ITest, bool> isWanted) : TestFilter
    {
        public override bool Match(ITest test) => isWanted(test);

        public override bool IsExplicitMatch(ITest test) => false;

        public override TNode AddToXml(TNode parent, bool recursive) => parent;
    }
}
