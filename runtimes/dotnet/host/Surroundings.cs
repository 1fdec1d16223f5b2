using System;
using System.Collections;
using System.Diagnostics;
using System.Globalization;
using System.IO;

namespace Redcheck.Host;

/// <summary>What belongs to the process, and is put back after each trial.</summary>
sealed class Surroundings
{
    readonly IDictionary variables = Environment.GetEnvironmentVariables();
    readonly string folder = Environment.CurrentDirectory;

    public Surroundings() => Restore();

    public void Restore()
    {
        foreach (string name in Environment.GetEnvironmentVariables().Keys)
            if (!variables.Contains(name)) Environment.SetEnvironmentVariable(name, null);
        foreach (DictionaryEntry variable in variables)
            if (Environment.GetEnvironmentVariable((string)variable.Key) != (string)variable.Value)
                Environment.SetEnvironmentVariable((string)variable.Key, (string)variable.Value);
        if (Directory.Exists(folder)) Environment.CurrentDirectory = folder;
        CultureInfo.DefaultThreadCurrentCulture = CultureInfo.DefaultThreadCurrentUICulture = null;
        Console.SetIn(TextReader.Null);
        Console.SetOut(TextWriter.Null);
        Console.SetError(TextWriter.Null);
        Trace.Listeners.Clear();
        Trace.Listeners.Add(new Asserting());
    }

    /// <summary>Makes a failed <c>Debug.Assert</c> an exception, as <c>dotnet test</c> does. It would end the process.</summary>
    sealed class Asserting : DefaultTraceListener
    {
        public override void Fail(string message, string detailMessage) => throw new DebugAssertException($"{message} {detailMessage}".Trim());
    }

    sealed class DebugAssertException(string message) : Exception(message);
}
