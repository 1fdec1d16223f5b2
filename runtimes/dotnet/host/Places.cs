using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Runtime.CompilerServices;

namespace Redcheck.Host;

/// <summary>Finds methods in the source, by their assemblies' symbols.</summary>
static class Places
{
    static readonly Dictionary<Assembly, MetadataReaderProvider> symbols = [];

    /// <summary>Where the body begins. The file is as the compiler named it, and null if it is not known.</summary>
    public static (string File, int Line) Of(MethodInfo method)
    {
        var machine = method?.GetCustomAttribute<StateMachineAttribute>()?.StateMachineType;
        method = machine?.GetMethod("MoveNext", BindingFlags.Instance | BindingFlags.NonPublic | BindingFlags.Public) ?? method;
        if (method == null || SymbolsOf(method.Module.Assembly) is not { } reader) return default;
        var handle = (MethodDefinitionHandle)MetadataTokens.EntityHandle(method.MetadataToken);
        var first = reader.GetMethodDebugInformation(handle).GetSequencePoints().Where(point => !point.IsHidden).DefaultIfEmpty().MinBy(point => point.StartLine);
        return first.Document.IsNil ? default : (reader.GetString(reader.GetDocument(first.Document).Name), first.StartLine);
    }

    static MetadataReader SymbolsOf(Assembly assembly)
    {
        if (!symbols.TryGetValue(assembly, out var provider) && File.Exists(assembly.Location))
        {
            using var image = new PEReader(File.OpenRead(assembly.Location));
            image.TryOpenAssociatedPortablePdb(assembly.Location, file => File.Exists(file) && file.StartsWith(Path.GetDirectoryName(assembly.Location)) ? File.OpenRead(file) : null, out provider, out _);
            symbols[assembly] = provider;
        }
        return provider?.GetMetadataReader();
    }
}
