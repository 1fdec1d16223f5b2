using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading;
using Xunit.Abstractions;
using Xunit.Sdk;

namespace Redcheck.Host;

/// <summary>xUnit 2, or the framework that the assembly puts in its place. A theory's data is asked for in every trial.</summary>
sealed class Framework
{
    readonly Assembly assembly;
    readonly ITestFramework framework;
    List<(ITestCase Test, string Method)> kept;

    public Framework(Assembly assembly)
    {
        this.assembly = assembly;
        framework = new TestFrameworkProxy(Reflector.Wrap(assembly), new NoSources(), new Sink(_ => true));
    }

    public void Execute(Run run)
    {
        var calls = Switch.Calls;
        var all = kept ?? Discover().ConvertAll(test => (Test: test, Method: NameOf(test.TestMethod)));
        // An attribute may ask the project's code whether to skip a test.
        if (Switch.Calls == calls) kept = all;
        var wanted = run.Trial.OnlyMethods;
        var tests = all.Where(found => wanted?.Contains(found.Method) ?? true).Select(found => found.Test).ToList();
        using var finished = new ManualResetEventSlim(false, 0);
        using var executor = framework.GetExecutor(assembly.GetName());
        var options = new Options
        {
            ["xunit.execution.SynchronousMessageReporting"] = true,
            ["xunit.execution.DisableParallelization"] = true,
            ["xunit.execution.MaxParallelThreads"] = -1,
        };
        executor.RunTests(tests, new Sink(message =>
        {
            Tell(run, message);
            var goesOn = !run.IsOver;
            if (message is ITestAssemblyFinished) finished.Set();
            return goesOn;
        }), options);
        finished.Wait();
    }

    static void Tell(Run run, IMessageSinkMessage message)
    {
        switch (message)
        {
            case ITestStarting starting:
                run.Started(NameOf(starting.TestMethod));
                break;
            case ITestPassed passed:
                run.Passed(() => Describe(passed));
                break;
            case ITestSkipped skipped:
                run.Skipped(() => Describe(skipped));
                break;
            case ITestFailed failed:
                run.Failed(() => Describe(failed), Failure.Of(failed.ExceptionTypes, failed.Messages));
                break;
            case IFailureInformation cleanUp:
                run.Fail(Failure.Of(cleanUp.ExceptionTypes, cleanUp.Messages));
                break;
        }
    }

    List<ITestCase> Discover()
    {
        List<ITestCase> tests = [];
        using var finished = new ManualResetEventSlim(false, 0);
        using var discoverer = framework.GetDiscoverer(Reflector.Wrap(assembly));
        var options = new Options { ["xunit.discovery.SynchronousMessageReporting"] = true, ["xunit.discovery.PreEnumerateTheories"] = false };
        discoverer.Find(false, new Sink(message =>
        {
            if (message is ITestCaseDiscoveryMessage { TestCase: var test } && Selection.Admits(NameOf(test.TestMethod), test.DisplayName, TraitsOf(test))) tests.Add(test);
            if (message is IDiscoveryCompleteMessage) finished.Set();
            return true;
        }), options);
        finished.Wait();
        // Collections run in the order of their ids, which are random.
        var number = 0;
        foreach (var collection in tests.Select(test => test.TestMethod.TestClass.TestCollection).OfType<TestCollection>().Distinct())
            collection.UniqueID = new Guid(++number, 0, 0, new byte[8]);
        return tests;
    }

    static string NameOf(ITestMethod method) => method.TestClass.Class.Name + "." + method.Method.Name;

    static IEnumerable<(string, string)> TraitsOf(ITestCase test) => test.Traits.SelectMany(trait => trait.Value.Select(value => (trait.Key, value)));

    static Description Describe(ITestMessage message) =>
        new(
            (message.TestClass.Class as IReflectionTypeInfo)?.Type,
            (message.TestMethod.Method as IReflectionMethodInfo)?.MethodInfo,
            message.Test.DisplayName,
            TraitsOf(message.TestCase));

    sealed class Sink(Func<IMessageSinkMessage, bool> hear) : Xunit.LongLivedMarshalByRefObject, IMessageSink
    {
        public bool OnMessage(IMessageSinkMessage message) => hear(message);
    }

    sealed class NoSources : Xunit.LongLivedMarshalByRefObject, ISourceInformationProvider
    {
        public ISourceInformation GetSourceInformation(ITestCase test) => new SourceInformation();

        public void Dispose() { }
    }

    sealed class Options : Dictionary<string, object>, ITestFrameworkDiscoveryOptions, ITestFrameworkExecutionOptions
    {
        public T GetValue<T>(string name) => TryGetValue(name, out var value) ? (T)value : default;

        public void SetValue<T>(string name, T value) => this[name] = value;
    }
}
