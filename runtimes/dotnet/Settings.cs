using System;
using System.Globalization;

namespace Redcheck;

/// <summary>What the switch needs to know of a trial. Its text is how a host tells the programs that tests start.</summary>
public sealed class Settings
{
    public int Mutant = -1, Site = -1;
    public bool Record;

    /// <summary>What the tests needed with no mutant on. Negative in a baseline, which has no budget.</summary>
    public long UsualCalls = -1, UsualTurns = -1;

    public override string ToString() =>
        FormattableString.Invariant($"{Mutant} {Site} {(Record ? 1 : 0)} {UsualCalls} {UsualTurns}");

    internal static Settings Parse(string text)
    {
        var numbers = Array.ConvertAll(text.Split(' '), word => long.Parse(word, CultureInfo.InvariantCulture));
        return new Settings
        {
            Mutant = (int)numbers[0],
            Site = (int)numbers[1],
            Record = numbers[2] == 1,
            UsualCalls = numbers[3],
            UsualTurns = numbers[4],
        };
    }
}
