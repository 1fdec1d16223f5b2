using System;
using System.IO;
using System.Reflection;
using System.Runtime.Loader;
using System.Text;
using System.Text.Json.Nodes;

namespace Redcheck.Host;

/// <summary>
/// <c>weave FOLDER OWN...</c> prepares the assemblies in a folder. <c>serve ASSEMBLY LANE MARK FILTER</c> reads a trial from each
/// line of its input, and prints an observation after the mark, since the tests may print too.
/// </summary>
static class Program
{
    static void Main(string[] args)
    {
        if (args[0] == "weave") Weaver.WeaveFolder(args[1], args[2..]);
        else Serve(args[1], args[2], args[3], args[4]);
        // Threads that tests left behind must not hold the process.
        Environment.Exit(0);
    }

    static void Serve(string assembly, string lane, string mark, string filter)
    {
        Selection.Filter = filter;
        AppDomain.CurrentDomain.SetData(Guest.HostKey, true);
        // As in the host of `dotnet test`, an assembly beside the tests is found even if their list of dependencies lacks it.
        AssemblyLoadContext.Default.Resolving += (context, name) =>
            Path.Combine(AppContext.BaseDirectory, name.Name + ".dll") is var file && File.Exists(file) ? context.LoadFromAssemblyPath(file) : null;
        var requests = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8);
        var answers = Console.OpenStandardOutput();
        var host = new Host(lane, () => Assembly.Load(AssemblyName.GetAssemblyName(assembly)));
        while (requests.ReadLine() is { } request)
        {
            var observation = host.Try(new Trial(JsonNode.Parse(request)));
            answers.Write(Encoding.UTF8.GetBytes($"\n{mark}{observation.ToJsonString()}\n"));
        }
    }
}
