using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Globalization;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Text;

namespace Redcheck.Analysis;

/// <summary>
/// Finds the error that analysers would raise against a patch. To analyse a whole project for each would take as long as
/// a build, so only the code on which the patch could have a bearing is analysed.
/// </summary>
sealed class Review(Inputs inputs, SyntaxTree[] trees)
{
    enum Stage { Text, Meaning, Project }

    /// <summary>Some analysers, and where they look in the code as it is written. No span stands for the whole file.</summary>
    sealed record Look(Stage Stage, ImmutableArray<DiagnosticAnalyzer> Analyzers, SyntaxTree Tree = null, TextSpan? Span = null);

    readonly Analyzers analyzers = new(inputs, trees);
    readonly Callers callers = new(inputs.Compilation);
    readonly ConcurrentDictionary<(Stage, SyntaxTree, TextSpan?, string), string[]> standing = [];

    public string ErrorOf(SyntaxTree tree, TextChange change)
    {
        var patched = tree.WithChangedText(tree.GetText().WithChanges(change));
        var compilation = inputs.Compilation.ReplaceSyntaxTree(tree, patched);
        var growth = patched.Length - tree.Length;
        int Moved(int offset) => offset > change.Span.Start ? offset + growth : offset;
        foreach (var look in LooksAt(tree, change, patched).Where(look => !look.Analyzers.IsEmpty))
        {
            var moved = look.Tree != tree ? look : look with { Tree = patched, Span = look.Span is { } span ? TextSpan.FromBounds(Moved(span.Start), Moved(span.End)) : null };
            var errors = ErrorsIn(compilation, moved).ToList();
            if (errors.Count == 0) continue;
            // What is wrong with no mutant on is not the patch's doing.
            var key = (look.Stage, look.Tree, look.Span, string.Join(' ', look.Analyzers));
            foreach (var known in standing.GetOrAdd(key, _ => ErrorsIn(inputs.Compilation, look))) errors.Remove(known);
            if (errors.Count > 0) return errors[0];
        }
        return null;
    }

    IEnumerable<Look> LooksAt(SyntaxTree tree, TextChange change, SyntaxTree patched)
    {
        var node = tree.GetRoot().FindNode(change.Span, getInnermostNodeForTie: true);
        var member = Callers.MemberOf(node);
        yield return new(Stage.Text, analyzers.OfText, tree, member.FullSpan);
        yield return new(Stage.Meaning, analyzers.OfMember, tree, member.FullSpan);

        // Code that is gone may have been all that used a field, a method, a type or a `using`.
        var model = inputs.Compilation.GetSemanticModel(tree);
        var dropped = DroppedWords(node, change);
        if (dropped.Count > 0)
        {
            var mentioned = patched.GetRoot().DescendantNodes().OfType<SimpleNameSyntax>().Select(name => name.Identifier.Text).ToHashSet();
            var lost = dropped.Where(word => word.Parent is SimpleNameSyntax && !mentioned.Contains(word.Text)).Select(word => word.Parent).ToList();
            var isOrphaning = lost.Any(name => model.GetSymbolInfo(name).Symbol is { DeclaredAccessibility: Accessibility.Private });
            var wide = isOrphaning ? [.. analyzers.OfType.Union(analyzers.OfMember.Except(analyzers.OfFlow))] : analyzers.OfType;
            var type = member.FirstAncestorOrSelf<BaseTypeDeclarationSyntax>();
            foreach (var part in type is null ? [tree] : model.GetDeclaredSymbol(type).DeclaringSyntaxReferences.Select(part => part.SyntaxTree).Distinct())
                yield return new(Stage.Meaning, wide, part);
            var creations = node.DescendantNodesAndSelf().OfType<BaseObjectCreationExpressionSyntax>().Where(_ => dropped.Any(word => word.IsKind(SyntaxKind.NewKeyword)));
            if (lost.Concat(creations).Any(use => IsHiddenType(model.GetTypeInfo(use).Type))) yield return new(Stage.Project, analyzers.OfProject);
        }

        // Analysers of data flow follow an object into the methods that it is passed to, and complain where it came from.
        if (analyzers.OfFlow.IsEmpty || model.GetDeclaredSymbol(member) is not IMethodSymbol method) yield break;
        var passed = method.Parameters.Where(parameter => !parameter.Type.IsValueType).ToList();
        var mayMatter = dropped.Count > 0 || node.DescendantTokens().Any(word => word.Value is bool || passed.Any(parameter => parameter.Name == word.ValueText));
        var disposes = passed.Select(parameter => parameter.Type).Append(method.ReturnType).Any(IsDisposable);
        var following = analyzers.OfFlow.RemoveAll(analyzer => IsAboutDisposal(analyzer) ? !disposes : passed.Count == 0);
        if (!mayMatter || following.IsEmpty) yield break;
        foreach (var caller in callers.Of(member)) yield return new(Stage.Meaning, following, caller.SyntaxTree, caller.FullSpan);
    }

    /// <summary>The names, keywords and assignments that the replacement does not keep.</summary>
    static List<SyntaxToken> DroppedWords(SyntaxNode node, TextChange change)
    {
        var kept = SyntaxFactory.ParseTokens(change.NewText).Select(token => token.Text).ToList();
        var isPlainAssignment = node is AssignmentExpressionSyntax && kept.Contains("=");
        return [.. node.DescendantTokens(change.Span).Where(token => change.Span.Contains(token.Span) && !kept.Remove(token.Text)).Where(token =>
            isPlainAssignment || token.IsKind(SyntaxKind.IdentifierToken) || (token.IsKeyword() && token.Parent is not LiteralExpressionSyntax))];
    }

    bool IsHiddenType(ITypeSymbol type) =>
        type is INamedTypeSymbol && inputs.Compilation.Assembly.Equals(type.ContainingAssembly, SymbolEqualityComparer.Default)
        && (type.DeclaredAccessibility != Accessibility.Public || IsHiddenType(type.ContainingType));

    /// <summary>It is by far the slowest, and can be passed over where nothing could be disposed.</summary>
    static bool IsAboutDisposal(DiagnosticAnalyzer analyzer) => analyzer.SupportedDiagnostics[0].Id == "CA2000";

    static bool IsDisposable(ITypeSymbol type) => type.AllInterfaces.Append(type).Any(one => one.Name is nameof(IDisposable) or nameof(IAsyncDisposable));

    string[] ErrorsIn(Compilation compilation, Look look)
    {
        var driver = compilation.WithAnalyzers([.. look.Analyzers, .. analyzers.Suppressors], new CompilationWithAnalyzersOptions(inputs.Options, null, concurrentAnalysis: false, logAnalyzerExecutionTime: false));
        var found = look.Stage switch
        {
            Stage.Text => driver.GetAnalysisResultAsync(look.Tree, look.Span, default).Result.GetAllDiagnostics(),
            Stage.Meaning => driver.GetAnalysisResultAsync(driver.Compilation.GetSemanticModel(look.Tree), look.Span, default).Result.GetAllDiagnostics(),
            _ => driver.GetAnalyzerDiagnosticsAsync().Result,
        };
        return [.. found
            .Where(one => one is { Severity: DiagnosticSeverity.Error, IsSuppressed: false, Id: not "AD0001" })
            .Select(one => $"{one.Id}: {one.GetMessage(CultureInfo.InvariantCulture)}")
            .Order(StringComparer.Ordinal)];
    }
}
