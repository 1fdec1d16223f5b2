using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Security;
using System.Text.RegularExpressions;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

namespace Redcheck.Host;

/// <summary>MSTest, through the adapter that the project brings. Its engine has no other public face.</summary>
sealed class Framework(Assembly assembly)
{
    static readonly Assembly Adapter = Assembly.LoadFrom(Directory.GetFiles(AppContext.BaseDirectory, "*MSTest.TestAdapter.dll").First());

    public void Execute(Run run)
    {
        var handle = new Handle(run, assembly, Make<ITestExecutor>("MSTestExecutor"));
        // A test case may hold the very objects that its test is given, so none serves twice.
        Make<ITestDiscoverer>("MSTestDiscoverer").DiscoverTests([assembly.Location], handle, handle, handle);
        foreach (var test in handle.Found) Rows.Renew(Inside(Inside(test.LocalExtensionData, "TestMethod"), "ActualData") as object[]);
        var wanted = run.Trial.OnlyMethods;
        foreach (var rows in handle.Found.GroupBy(NameOf).Where(rows => wanted?.Contains(rows.Key) ?? true))
        {
            // One case may stand for all the rows of a method.
            foreach (var (test, row) in rows.Select((test, row) => (test, row)))
                if (wanted == null || rows.Count() == 1 || run.Trial.Only.Contains(Trial.PositionOf(rows.Key, row)))
                    handle.Chosen[test.Id] = rows.Count() == 1 ? null : row;
        }
        handle.Executor.RunTests(handle.Found.Where(test => handle.Chosen.ContainsKey(test.Id)).ToList(), handle, handle);
    }

    static Part Make<Part>(string name) =>
        (Part)Activator.CreateInstance(Adapter.GetType("Microsoft.VisualStudio.TestPlatform.MSTest.TestAdapter." + name, throwOnError: true), nonPublic: true);

    /// <summary>Null in the versions that hand a row over as text.</summary>
    static object Inside(object owner, string property) =>
        owner?.GetType().GetProperty(property, BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)?.GetValue(owner);

    static string NameOf(TestCase test) => test.FullyQualifiedName.Split('(')[0].Trim();

    static IEnumerable<(string, string)> TraitsOf(TestCase test) =>
        test.Properties
            .Where(property => property.Id.EndsWith(".TestCategory", StringComparison.Ordinal))
            .SelectMany(property => test.GetPropertyValue(property) as string[] ?? [])
            .Select(category => ("Category", category))
            .Concat(test.Traits.Select(trait => (trait.Name, trait.Value)));

    /// <summary>MSTest keeps no exception, only a message that names its type unless it was an assertion of its own.</summary>
    static Failure FailureOf(TestResult result)
    {
        var message = result.ErrorMessage?.Trim() ?? "";
        if (Regex.IsMatch(message, @"^Test '.*' (exceeded execution timeout|timed out)")) return new("timeout", message);
        if (Regex.IsMatch(message, @"^\w*Assert")) return new("assertion", message);
        var thrown = Regex.Match(message, @"((?:\w+[.+])+\w*Exception): (.*)", RegexOptions.Singleline);
        if (thrown.Success) return Failure.Of(thrown.Groups[1].Value, thrown.Groups[2].Value);
        return new(message.Contains("threw exception") ? "crash" : "assertion", message);
    }

    sealed class Handle(Run run, Assembly assembly, ITestExecutor executor) : IFrameworkHandle, IRunContext, IRunSettings, ITestCaseDiscoverySink
    {
        public readonly ITestExecutor Executor = executor;
        public readonly List<TestCase> Found = [];
        public readonly Dictionary<Guid, int?> Chosen = [];
        bool isStarted;

        public string SettingsXml { get; } = $"""
            <RunSettings><RunConfiguration>
              <DisableParallelization>true</DisableParallelization>
              <DisableAppDomain>true</DisableAppDomain>
              <CollectSourceInformation>false</CollectSourceInformation>
              <ResultsDirectory>{SecurityElement.Escape(Path.GetTempPath())}</ResultsDirectory>
            </RunConfiguration></RunSettings>
            """;

        public void SendTestCase(TestCase test)
        {
            if (Selection.Admits(NameOf(test), test.DisplayName, TraitsOf(test))) Found.Add(test);
        }

        public void RecordStart(TestCase test)
        {
            isStarted = true;
            run.Started(NameOf(test), Chosen.GetValueOrDefault(test.Id));
        }

        public void RecordResult(TestResult result)
        {
            if (!isStarted) run.StartedAgain(NameOf(result.TestCase));
            isStarted = false;
            if (result.Outcome == TestOutcome.Passed) run.Passed(() => Describe(result));
            else if (result.Outcome == TestOutcome.Failed) run.Failed(() => Describe(result), FailureOf(result));
            else run.Skipped(() => Describe(result));
            // The last test is followed by the clean-up, which a cancellation would skip.
            if (run.IsOver && run.Trial.Only == null) Executor.Cancel();
        }

        public void SendMessage(TestMessageLevel level, string message)
        {
            if (level == TestMessageLevel.Error) run.Fail(new Failure("crash", message));
        }

        Description Describe(TestResult result)
        {
            var (test, name) = (result.TestCase, NameOf(result.TestCase));
            var type = assembly.GetType(name[..name.LastIndexOf('.')]);
            var method = type?.GetMethods().FirstOrDefault(method => name.EndsWith("." + method.Name, StringComparison.Ordinal));
            return new(type, method, result.DisplayName ?? test.DisplayName, TraitsOf(test));
        }

        public IRunSettings RunSettings => this;
        public string TestRunDirectory => Path.GetTempPath();
        public string SolutionDirectory => null;
        public bool KeepAlive => false;
        public bool InIsolation => false;
        public bool IsDataCollectionEnabled => false;
        public bool IsBeingDebugged => false;
        public bool EnableShutdownAfterTestRun { get; set; }

        public ISettingsProvider GetSettings(string name) => null;

        public ITestCaseFilterExpression GetTestCaseFilter(IEnumerable<string> properties, Func<string, TestProperty> provider) => null;

        public void RecordEnd(TestCase test, TestOutcome outcome) { }

        public void RecordAttachments(IList<AttachmentSet> attachments) { }

        public int LaunchProcessWithDebuggerAttached(string file, string folder, string arguments, IDictionary<string, string> variables) =>
            throw new NotSupportedException();
    }
}
