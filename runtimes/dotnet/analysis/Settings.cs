using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.IO;
using System.Linq;
using System.Threading;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Diagnostics;

namespace Redcheck.Analysis;

/// <summary>What .editorconfig and .globalconfig files say. The compiler keeps its own readers of them internal.</summary>
sealed class Settings(IEnumerable<string> files) : AnalyzerConfigOptionsProvider
{
    readonly AnalyzerConfigSet set = AnalyzerConfigSet.Create(files.Select(file => AnalyzerConfig.Parse(File.ReadAllText(file), file)).ToList());
    readonly ConcurrentDictionary<string, Section> sections = [];

    public override AnalyzerConfigOptions GlobalOptions => field ??= new Section(set.GlobalConfigOptions);
    public override AnalyzerConfigOptions GetOptions(SyntaxTree tree) => For(tree.FilePath);
    public override AnalyzerConfigOptions GetOptions(AdditionalText text) => For(text.Path);

    public SyntaxTreeOptionsProvider Severities => new SeverityProvider(this);

    Section For(string file) => sections.GetOrAdd(file, _ => new(set.GetOptionsForSourcePath(file)));

    sealed class Section(AnalyzerConfigOptionsResult result) : AnalyzerConfigOptions
    {
        public ImmutableDictionary<string, ReportDiagnostic> Severities => result.TreeOptions;
        public override IEnumerable<string> Keys => result.AnalyzerOptions.Keys;
        public override bool TryGetValue(string key, out string value) => result.AnalyzerOptions.TryGetValue(key, out value);
    }

    sealed class SeverityProvider(Settings settings) : SyntaxTreeOptionsProvider
    {
        public override GeneratedKind IsGenerated(SyntaxTree tree, CancellationToken _) =>
            !settings.GetOptions(tree).TryGetValue("generated_code", out var text) || !bool.TryParse(text, out var isGenerated) ? GeneratedKind.Unknown
            : isGenerated ? GeneratedKind.MarkedGenerated
            : GeneratedKind.NotGenerated;

        public override bool TryGetDiagnosticValue(SyntaxTree tree, string id, CancellationToken _, out ReportDiagnostic severity) =>
            settings.For(tree.FilePath).Severities.TryGetValue(id, out severity);

        public override bool TryGetGlobalDiagnosticValue(string id, CancellationToken _, out ReportDiagnostic severity) =>
            ((Section)settings.GlobalOptions).Severities.TryGetValue(id, out severity);
    }
}
