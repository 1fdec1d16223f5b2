using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;
using Xunit.Sdk;
using Xunit.v3;

namespace Redcheck.Host;

/// <summary>xUnit 3. It is asked for its tests in every trial, since it keeps the arguments of a row, and a test may change them.</summary>
sealed class Framework(Assembly assembly)
{
    public void Execute(Run run) => ExecuteAsync(run).GetAwaiter().GetResult();

    async Task ExecuteAsync(Run run)
    {
        var silence = new Sink(_ => true);
        Xunit.TestContext.SetForInitialization(silence, false, false);
        var startupType = assembly.GetCustomAttributes().OfType<ITestPipelineStartupAttribute>().FirstOrDefault()?.TestPipelineStartupType;
        var startup = startupType == null ? null : (ITestPipelineStartup)Activator.CreateInstance(startupType);
        if (startup != null) await startup.StartAsync(silence);
        var framework = ExtensibilityPointFactory.GetTestFramework(assembly);
        try
        {
            if (startup != null) framework.SetTestPipelineStartup(startup);
            await RunTests(run, framework, await Discover(framework, run.Trial.OnlyMethods));
        }
        catch (OperationCanceledException) when (run.IsOver) { }
        finally
        {
            if (framework is IAsyncDisposable disposable) await disposable.DisposeAsync();
            if (startup != null) await startup.StopAsync();
        }
    }

    async Task<List<ITestCase>> Discover(ITestFramework framework, HashSet<string> wanted)
    {
        List<ITestCase> tests = [];
        var classes = wanted?.Select(method => assembly.GetType(method[..method.LastIndexOf('.')])).Distinct().ToArray();
        await framework.GetDiscoverer(assembly).Find(
            test =>
            {
                if (wanted?.Contains(NameOf(test)) != false && Selection.Admits(NameOf(test), test.TestCaseDisplayName, Pairs(test.Traits))) tests.Add(test);
                return new ValueTask<bool>(true);
            },
            new Options { ["xunit.discovery.PreEnumerateTheories"] = false },
            classes?.Contains(null) == false ? classes : null);
        return tests;
    }

    async Task RunTests(Run run, ITestFramework framework, List<ITestCase> tests)
    {
        if (tests.Count == 0) return;
        var byId = tests.ToLookup(test => test.UniqueID);
        var options = new Options
        {
            ["xunit.execution.SynchronousMessageReporting"] = true,
            ["xunit.execution.DisableParallelization"] = true,
            ["xunit.execution.ParallelMode"] = "None",
            ["xunit.execution.MaxParallelThreads"] = -1,
            ["xunit.execution.Seed"] = 1,
        };
        Func<Description> describe = null;
        await framework.GetExecutor(assembly).RunTestCases(tests, new Sink(message =>
        {
            switch (message)
            {
                case IErrorMetadata error when run.IsOver && error.ExceptionTypes.Any(type => type?.EndsWith("CanceledException") == true):
                    break;
                case ITestStarting starting:
                    var test = byId[starting.TestCaseUniqueID].First();
                    describe = () => Describe(test, starting);
                    run.Started(NameOf(test));
                    break;
                case ITestPassed:
                    run.Passed(describe);
                    break;
                case ITestSkipped or ITestNotRun:
                    run.Skipped(describe);
                    break;
                case ITestFailed failed:
                    run.Failed(describe, Failure.Of(failed.ExceptionTypes, failed.Messages));
                    break;
                case IErrorMetadata error:
                    run.Fail(Failure.Of(error.ExceptionTypes, error.Messages));
                    break;
            }
            return !run.IsOver;
        }), options);
    }

    static string NameOf(ITestCase test) => test.TestClassName + "." + test.TestMethodName;

    static IEnumerable<(string, string)> Pairs(IReadOnlyDictionary<string, IReadOnlyCollection<string>> traits) =>
        traits.SelectMany(trait => trait.Value.Select(value => (trait.Key, value)));

    static Description Describe(ITestCase test, ITestStarting starting) =>
        new(
            (test.TestClass as IXunitTestClass)?.Class,
            (test.TestMethod as IXunitTestMethod)?.Method,
            starting.TestDisplayName,
            Pairs(starting.Traits));

    sealed class Sink(Func<IMessageSinkMessage, bool> hear) : IMessageSink
    {
        public bool OnMessage(IMessageSinkMessage message) => hear(message);
    }

    sealed class Options : Dictionary<string, object>, ITestFrameworkDiscoveryOptions, ITestFrameworkExecutionOptions
    {
        public T GetValue<T>(string name) => TryGetValue(name, out var value) && value is T known ? known : default;

        public void SetValue<T>(string name, T value) => this[name] = value;

        public string ToJson() => "{}";
    }
}
