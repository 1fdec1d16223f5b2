using System.Collections.Generic;
using System.Linq;
using System.Text.Json.Nodes;

namespace Redcheck.Host;

/// <summary>See <c>Trial</c> in src/model/trial.ts. A position is a test's class and method, a slash, and its row.</summary>
sealed class Trial(JsonNode json)
{
    public readonly Settings Settings = new()
    {
        Mutant = (int?)json["switch"]?["number"] ?? -1,
        Site = (int?)json["switch"]?["site"] ?? -1,
        Record = (bool?)json["record"] ?? false,
        UsualCalls = (long?)json["usual"]?["calls"] ?? -1,
        UsualTurns = (long?)json["usual"]?["turns"] ?? -1,
    };

    public readonly bool IsExhaustive = (bool?)json["exhaustive"] ?? false;
    public readonly bool IsTraced = ((bool?)json["trace"] ?? false) || ((bool?)json["record"] ?? false);
    public readonly HashSet<string> Excused = SetOf(json["excused"]) ?? [];

    /// <summary>Null if every test is to run.</summary>
    public readonly HashSet<string> Only = SetOf(json["only"]);

    /// <summary>The classes and methods of <see cref="Only"/>.</summary>
    public HashSet<string> OnlyMethods => Only?.Select(position => position[..position.LastIndexOf('/')]).ToHashSet();

    public Nudge NudgeFor(string position) =>
        json["nudges"]?[position] is { } nudge
            ? new()
            {
                Assertion = (int)nudge["assertion"],
                Turn = (int)nudge["turn"],
                Operand = (int)nudge["operand"],
                Direction = (int)nudge["direction"],
                Adding = (string)nudge["adding"],
                Absurd = (string)nudge["absurd"],
            }
            : null;

    public static string PositionOf(string method, int row) => method + "/" + row;

    static HashSet<string> SetOf(JsonNode list) => list?.AsArray().Select(item => (string)item).ToHashSet();
}
