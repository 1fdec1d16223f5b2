using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;

namespace Redcheck.Host;

/// <summary>The assemblies beside a test assembly: which are woven, and what a call into each of the others may do.</summary>
sealed class Packages
{
    /// <summary>A larger package stays as it is, with all that it has cached.</summary>
    const int MostWovenBytes = 32 << 10;

    /// <summary>Test frameworks, their tools, and parts of the runtime that come as packages. They keep nothing of a test's.</summary>
    static readonly string[] Neutral =
    [
        "Redcheck", "System.", "netstandard", "mscorlib", "Microsoft.CSharp", "Microsoft.Bcl.", "Microsoft.Win32.",
        "xunit", "nunit", "MSTest", "testhost", "testcentric", "Microsoft.Test", "Microsoft.VisualStudio.", "coverlet",
        "FluentAssertions", "AwesomeAssertions", "Shouldly", "Moq", "NSubstitute", "FakeItEasy", "Castle.Core",
    ];

    sealed record Package(string[] References, Effect Effects, bool IsSmall);

    readonly string folder;
    readonly Dictionary<string, Package> read = [];
    readonly Dictionary<string, Effect> effects = [];

    public readonly HashSet<string> Woven;

    public Packages(string folder, string[] own)
    {
        this.folder = folder;
        Woven = own.Where(name => Read(name) != null).ToHashSet();
        var direct = Woven.SelectMany(name => Read(name).References).Except(Woven).Where(name => !IsNeutral(name)).ToArray();
        // A package that stays as it is may have set another up once and for all, or been set up by it.
        var underneath = direct.SelectMany(name => Closure(name).Skip(1)).ToHashSet();
        Woven.UnionWith(direct.Where(name => Read(name) is { IsSmall: true } && !underneath.Contains(name) && Closure(name).Count == 1));
    }

    public Effect EffectOf(string assembly)
    {
        if (assembly == null || IsNeutral(assembly) || Woven.Contains(assembly)) return Effect.None;
        if (effects.TryGetValue(assembly, out var known)) return known;
        // One that is not beside the tests is part of a shared framework, such as ASP.NET Core.
        return effects[assembly] = Closure(assembly).Aggregate(Effect.Dependency, (all, name) => all | (Read(name)?.Effects ?? Effect.Reads)) & ~Effect.Shared;
    }

    static bool IsNeutral(string name) => name == "System" || Neutral.Any(start => name.StartsWith(start, StringComparison.OrdinalIgnoreCase));

    /// <summary>The package, then those that it needs.</summary>
    List<string> Closure(string name)
    {
        List<string> all = [name];
        for (var next = 0; next < all.Count; next++) all.AddRange((Read(all[next])?.References ?? []).Where(other => !IsNeutral(other)).Except(all).ToArray());
        return all;
    }

    Package Read(string name)
    {
        var file = new FileInfo(Path.Combine(folder, name + ".dll"));
        if (read.TryGetValue(name, out var known) || !file.Exists) return known;
        using var image = new PEReader(file.OpenRead());
        var reader = image.GetMetadataReader();
        return read[name] = new Package(
            reader.AssemblyReferences.Select(reference => reader.GetString(reader.GetAssemblyReference(reference).Name)).ToArray(),
            reader.MemberReferences.Aggregate(Effect.None, (all, member) => all | Names.EffectOf(reader, reader.GetMemberReference(member))),
            file.Length <= MostWovenBytes && image.PEHeaders.CorHeader.ManagedNativeHeaderDirectory.Size == 0);
    }
}
