using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.Loader;
using System.Threading;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Text;

namespace Redcheck.Analysis;

/// <summary>What the compiler makes of a command line, as far as analysers see it.</summary>
sealed record Inputs(Compilation Compilation, ImmutableArray<DiagnosticAnalyzer> Analyzers, AnalyzerOptions Options)
{
    public static Inputs Read(string folder, IEnumerable<string> args)
    {
        var line = CSharpCommandLineParser.Default.Parse(args, folder, sdkDirectory: null);
        var settings = new Settings(line.AnalyzerConfigPaths);
        var texts = line.AdditionalFiles.Select(AdditionalText (file) => new TextFile(file.Path)).ToImmutableArray();
        var loader = new Loader();
        var libraries = line.AnalyzerReferences.Select(one => Path.GetFullPath(one.FilePath, folder)).Distinct().Select(file => new AnalyzerFileReference(file, loader)).ToList();
        var written = CSharpCompilation.Create(
            line.CompilationName,
            line.SourceFiles.Select(file => file.Path).Distinct().Select(file => CSharpSyntaxTree.ParseText(TextOf(file), line.ParseOptions, file)),
            line.MetadataReferences.Select(one => MetadataReference.CreateFromFile(Path.GetFullPath(one.Reference, folder), one.Properties)),
            line.CompilationOptions
                .WithSyntaxTreeOptionsProvider(settings.Severities)
                .WithAssemblyIdentityComparer(DesktopAssemblyIdentityComparer.Default)
                .WithStrongNameProvider(new DesktopStrongNameProvider(line.KeyFileSearchPaths))
                .WithConcurrentBuild(false));
        CSharpGeneratorDriver
            .Create(libraries.SelectMany(library => library.GetGenerators(LanguageNames.CSharp)), texts, line.ParseOptions, settings, new(default, false, line.OutputDirectory))
            .RunGeneratorsAndUpdateCompilation(written, out var whole, out _);
        return new(whole, [.. libraries.SelectMany(library => library.GetAnalyzers(LanguageNames.CSharp))], new(texts, settings));
    }

    static SourceText TextOf(string file)
    {
        using var stream = File.OpenRead(file);
        return SourceText.From(stream);
    }

    sealed class TextFile(string path) : AdditionalText
    {
        SourceText text;
        public override string Path => path;
        public override SourceText GetText(CancellationToken _) => text ??= File.Exists(path) ? TextOf(path) : null;
    }

    /// <summary>As in the compiler, each folder of analysers has its own versions of the libraries that they need.</summary>
    sealed class Loader : IAnalyzerAssemblyLoader
    {
        readonly ConcurrentDictionary<string, AssemblyLoadContext> contexts = [];
        readonly List<string> files = [];

        public void AddDependencyLocation(string file) => files.Add(file);

        public Assembly LoadFromPath(string file) => contexts.GetOrAdd(Path.GetDirectoryName(file), ContextOf).LoadFromAssemblyPath(file);

        AssemblyLoadContext ContextOf(string folder)
        {
            var context = new AssemblyLoadContext(folder);
            context.Resolving += (_, name) =>
                files.Prepend(Path.Combine(folder, name.Name + ".dll")).FirstOrDefault(file => Path.GetFileNameWithoutExtension(file) == name.Name && File.Exists(file)) is { } found
                    ? LoadFromPath(found)
                    : null;
            return context;
        }
    }
}
