using System;
using System.Collections.Generic;
using System.Linq;

namespace Redcheck.Host;

/// <summary>A framework's list of tests. It is kept for the next trial unless making it ran instrumented code.</summary>
sealed class Discovery<Test>(Func<List<Test>> discover, Func<Test, string> methodOf)
{
    List<(Test Test, string Method)> kept;

    /// <summary>The tests of the methods that the trial asks for.</summary>
    public List<Test> For(Trial trial)
    {
        var all = kept;
        if (all == null)
        {
            var calls = Switch.Calls;
            all = discover().ConvertAll(test => (test, methodOf(test)));
            if (Switch.Calls == calls) kept = all;
        }
        var wanted = trial.OnlyMethods;
        return all.Where(found => wanted?.Contains(found.Method) ?? true).Select(found => found.Test).ToList();
    }
}
