using System;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Redcheck.Host;

/// <summary>NUnit and MSTest keep a test's attributes, and with them the arrays of its rows, which a test may write to.</summary>
static class Rows
{
    static readonly ConditionalWeakTable<Array, Array> originals = new();

    /// <summary>Puts each array among the arguments back as it was first seen. An attribute can hold no other mutable value.</summary>
    public static void Renew(object[] arguments, int depth = 4)
    {
        foreach (var array in arguments?.OfType<Array>() ?? [])
        {
            Array.Copy(originals.GetValue(array, first => (Array)first.Clone()), array, array.Length);
            if (depth > 0) Renew(array as object[], depth - 1);
        }
    }
}
