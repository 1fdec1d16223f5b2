using System;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Linq;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Diagnostics.Telemetry;

namespace Redcheck.Analysis;

/// <summary>The analysers that could fail the build, by how much of the code each takes into account.</summary>
sealed class Analyzers
{
    public readonly ImmutableArray<DiagnosticAnalyzer> OfText, OfMember, OfType, OfProject, OfFlow, Suppressors;

    public Analyzers(Inputs inputs, IEnumerable<SyntaxTree> trees)
    {
        var tests = trees.Select(tree => SeverityTest(inputs, tree)).ToList();
        ImmutableArray<DiagnosticAnalyzer> strict = [.. inputs.Analyzers.Where(analyzer => analyzer.SupportedDiagnostics.Any(rule => tests.Any(mayFail => mayFail(rule))))];
        var driver = strict.IsEmpty ? null : inputs.Compilation.WithAnalyzers(strict, inputs.Options);
        var actions = strict.ToDictionary(analyzer => analyzer, analyzer => driver.GetAnalyzerTelemetryInfoAsync(analyzer, default).Result);
        ImmutableArray<DiagnosticAnalyzer> With(Func<AnalyzerTelemetryInfo, bool> test) => [.. strict.Where(analyzer => test(actions[analyzer]))];

        OfText = With(has => has.SyntaxTreeActionsCount > 0);
        OfMember = With(has => has.SymbolStartActionsCount == 0 && has.SymbolActionsCount + has.SemanticModelActionsCount + InBodies(has) > 0);
        OfType = With(has => has.SymbolStartActionsCount + has.SemanticModelActionsCount > 0);
        OfProject = With(has => has.CompilationEndActionsCount + has.CompilationActionsCount > 0);
        OfFlow = [.. OfMember.Where(analyzer => analyzer.SupportedDiagnostics.Any(rule => rule.CustomTags.Contains("Dataflow")))];
        Suppressors = [.. inputs.Analyzers.OfType<DiagnosticSuppressor>()];
    }

    static int InBodies(AnalyzerTelemetryInfo has) =>
        has.SyntaxNodeActionsCount + has.CodeBlockStartActionsCount + has.CodeBlockActionsCount
        + has.OperationActionsCount + has.OperationBlockStartActionsCount + has.OperationBlockActionsCount;

    /// <summary>Whether a rule could be an error in a file. It errs towards yes, which costs only time.</summary>
    static Func<DiagnosticDescriptor, bool> SeverityTest(Inputs inputs, SyntaxTree tree)
    {
        var options = inputs.Options.AnalyzerConfigOptionsProvider.GetOptions(tree);
        var raised = options.Keys.Where(key => options.TryGetValue(key, out var value) && Regex.IsMatch(value, @"(^|:)\s*(warning|error)$", RegexOptions.IgnoreCase)).ToHashSet(StringComparer.OrdinalIgnoreCase);
        var severities = inputs.Compilation.Options.SyntaxTreeOptionsProvider;
        return rule =>
            CompilationWithAnalyzers.GetEffectiveDiagnostics([Diagnostic.Create(rule, Location.Create(tree, default))], inputs.Compilation).Any(found => found.Severity == DiagnosticSeverity.Error)
            || raised.Contains("dotnet_analyzer_diagnostic.severity")
            || raised.Contains($"dotnet_analyzer_diagnostic.category-{rule.Category}.severity")
            // A rule of style may also take its severity from an option, as in `csharp_prefer_braces = true:error`.
            || (raised.Count > 0 && rule.CustomTags.Contains(WellKnownDiagnosticTags.CustomSeverityConfigurable) && !severities.TryGetDiagnosticValue(tree, rule.Id, default, out _));
    }
}
