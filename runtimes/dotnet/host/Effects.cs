using System;
using System.Linq;

namespace Redcheck.Host;

/// <summary>Those of src/model/trial.ts, with <c>Reads</c> for any use of a file, and <c>Network</c>.</summary>
[Flags]
enum Effect
{
    None = 0,
    Dependency = 1,
    Chance = 2,
    Files = 4,
    Process = 8,
    Shared = 16,
    Reads = 32,
    Network = 64,
}

/// <summary>Which members of the runtime's libraries touch what a trial does not make fresh.</summary>
static class Effects
{
    static readonly string[] Reading = ["Read", "Exists", "Get", "Enumerate", "OpenRead", "OpenText", "get_"];
    static bool hasSockets;

    static Effects()
    {
        // Whoever opens a socket needs this assembly, and a fake handler in an HttpClient does not.
        hasSockets = AppDomain.CurrentDomain.GetAssemblies().Any(assembly => assembly.FullName.StartsWith("System.Net.Sockets,"));
        AppDomain.CurrentDomain.AssemblyLoad += (_, load) => hasSockets |= load.LoadedAssembly.FullName.StartsWith("System.Net.Sockets,");
    }

    public static Effect Noted => (Effect)Hooks.Effects | (hasSockets ? Effect.Process | Effect.Network : 0);

    /// <summary><paramref name="takesText"/> says that the first parameter is a string, which for some members is a path.</summary>
    public static Effect Of(string type, string member, bool takesText) =>
        (type, member) switch
        {
            ("System.Diagnostics.Process", "Start") => Effect.Process,
            ("System.Net.Sockets.TcpListener" or "System.Net.HttpListener", "Start") or ("System.Net.Sockets.Socket", "Bind") => Effect.Shared,
            ("System.IO.File" or "System.IO.Directory" or "System.IO.FileInfo" or "System.IO.DirectoryInfo" or "System.IO.FileSystemInfo", _) =>
                member == ".ctor" || Reading.Any(start => member.StartsWith(start, StringComparison.Ordinal)) ? Effect.Reads : Effect.Reads | Effect.Files,
            ("System.IO.FileStream", ".ctor") or ("System.IO.Path", "GetTempFileName") or ("System.IO.Compression.ZipFile", _) => Effect.Reads | Effect.Files,
            ("System.IO.StreamWriter", ".ctor") or ("System.Xml.XmlWriter", "Create") when takesText => Effect.Files,
            ("System.IO.StreamReader", ".ctor") or ("System.Xml.XmlReader", "Create") when takesText => Effect.Reads,
            ("System.Xml.XmlDocument" or "System.Xml.Linq.XDocument" or "System.Xml.Linq.XElement", "Load" or "Save") when takesText =>
                member == "Load" ? Effect.Reads : Effect.Files,
            ("System.Random" or "System.Diagnostics.Stopwatch" or "System.Security.Cryptography.RandomNumberGenerator", _)
            or ("System.DateTime" or "System.DateTimeOffset", "get_Now" or "get_UtcNow" or "get_Today")
            or ("System.TimeProvider", "get_System")
            or ("System.Guid", "NewGuid" or "CreateVersion7")
            or ("System.Environment", "get_TickCount" or "get_TickCount64")
            or ("System.IO.Path", "GetRandomFileName")
            or ("System.Threading.Thread", "Start" or "Sleep")
            or ("System.Threading.Tasks.Task", "Run" or "Delay" or "get_Factory")
            or ("System.Threading.CancellationTokenSource", "CancelAfter")
            or ("System.Linq.ParallelEnumerable", "AsParallel")
            or ("System.Threading.Timer" or "System.Threading.PeriodicTimer" or "System.Timers.Timer" or "System.Threading.ThreadPool" or "System.Threading.Tasks.Parallel", _)
                => Effect.Chance,
            _ => Effect.None,
        };
}
