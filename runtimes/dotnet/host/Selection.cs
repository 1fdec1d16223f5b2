using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Redcheck.Host;

/// <summary>The tests that a filter of <c>dotnet test</c> lets run.</summary>
static class Selection
{
    /// <summary>Empty if there is no filter.</summary>
    public static string Filter = "";

    /// <summary><paramref name="method"/> is the full name of the test's class, a dot and the name of its method.</summary>
    public static bool Admits(string method, string displayName, IEnumerable<(string Name, string Value)> traits)
    {
        if (Filter == "") return true;
        var dot = method.LastIndexOf('.');
        var properties = traits
            .Concat([("FullyQualifiedName", method), ("ClassName", method[..dot]), ("Name", method[(dot + 1)..]), ("DisplayName", displayName)])
            .ToLookup(property => Canonical(property.Item1), property => property.Item2, StringComparer.OrdinalIgnoreCase);
        var words = new Queue<string>(Regex.Matches(Filter, @"[()&|]|(\\.|[^()&|])+").Select(word => word.Value.Trim()).Where(word => word != ""));

        bool Takes(string sign) => words.TryPeek(out var next) && next == sign && words.Dequeue() != null;
        bool Either() => Both() | (Takes("|") && Either());
        bool Both() => One() & (!Takes("&") || Both());
        bool One() => Takes("(") ? Either() & Takes(")") : Holds(words.Dequeue(), properties);
        return Either();
    }

    static string Canonical(string property) => property.Equals("TestCategory", StringComparison.OrdinalIgnoreCase) ? "Category" : property;

    static bool Holds(string condition, ILookup<string, string> properties)
    {
        var parts = Regex.Match(condition, @"^([^\\]*?)\s*(!?)([=~])\s*(.*)$");
        if (!parts.Success) return Holds("FullyQualifiedName~" + condition, properties);
        var wanted = Regex.Replace(parts.Groups[4].Value, @"\\(.)", "$1");
        bool Fits(string value) =>
            parts.Groups[3].Value == "=" ? value.Equals(wanted, StringComparison.OrdinalIgnoreCase) : value.Contains(wanted, StringComparison.OrdinalIgnoreCase);
        return properties[Canonical(parts.Groups[1].Value)].Any(Fits) != (parts.Groups[2].Value == "!");
    }
}
