using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Redcheck.Analysis;

/// <summary>Finds the members through which a call could come to a method or a constructor.</summary>
sealed class Callers(Compilation compilation)
{
    /// <summary>As far as .NET's analysers follow calls, unless they are told otherwise.</summary>
    const int Depth = 3;

    readonly Lazy<ILookup<string, SyntaxNode>> uses = new(() =>
        compilation.SyntaxTrees.SelectMany(tree => tree.GetRoot().DescendantNodes())
            .Where(node => node is SimpleNameSyntax or BaseObjectCreationExpressionSyntax or ConstructorInitializerSyntax)
            .ToLookup(node => (node as SimpleNameSyntax)?.Identifier.ValueText ?? WellKnownMemberNames.InstanceConstructorName));
    readonly ConcurrentDictionary<SyntaxNode, SyntaxNode[]> direct = [];
    readonly ConcurrentDictionary<SyntaxNode, ISymbol> targets = [];

    /// <summary>Top-level statements are one body, which is their file.</summary>
    public static SyntaxNode MemberOf(SyntaxNode node) =>
        node.FirstAncestorOrSelf<MemberDeclarationSyntax>() is { } member and not GlobalStatementSyntax ? member : node.SyntaxTree.GetRoot();

    /// <summary>The nearest first.</summary>
    public IEnumerable<SyntaxNode> Of(SyntaxNode member)
    {
        HashSet<SyntaxNode> seen = [member];
        List<SyntaxNode> level = [member];
        for (var depth = 0; depth < Depth; depth++)
        {
            level = [.. level.SelectMany(callee => direct.GetOrAdd(callee, Find)).Where(seen.Add)];
            foreach (var caller in level) yield return caller;
        }
    }

    SyntaxNode[] Find(SyntaxNode member) =>
        ModelOf(member).GetDeclaredSymbol(member) is IMethodSymbol method
            ? [.. uses.Value[method.Name].Where(use => method.Equals(targets.GetOrAdd(use, TargetOf), SymbolEqualityComparer.Default)).Select(MemberOf).Distinct()]
            : [];

    ISymbol TargetOf(SyntaxNode use) => ModelOf(use).GetSymbolInfo(use).Symbol is IMethodSymbol method ? (method.ReducedFrom ?? method).OriginalDefinition : null;

    SemanticModel ModelOf(SyntaxNode node) => compilation.GetSemanticModel(node.SyntaxTree);
}
