using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using System.Threading.Tasks;

namespace Redcheck;

/// <summary>Hands one run of an assertion a near miss in place of one operand.</summary>
public sealed class Nudge
{
    public int Assertion, Turn, Operand, Direction;
    public string Adding, Absurd;
}

/// <summary>What traced tests call, and the probing mutants too. It notes what each test's assertions see.</summary>
public static class Witness
{
    /// <summary>An assertion in a loop is remembered this many times, and after that only if it fails.</summary>
    const int TurnsKept = 12, MostSightings = 5000;
    static readonly object Gate = new();
    static readonly Dictionary<string, object> NoAnswer = Sketch.Plain("nothing", "undefined");
    static readonly Dictionary<Type, bool> Fakes = [];
    static Notes current;

    sealed class Sighting
    {
        internal int Assertion, Turn, FailuresBefore;
        /// <summary>`early` until the assertion begins, if an operand was evaluated ahead of it.</summary>
        internal string State;
        internal readonly List<object> Values = [];
    }

    sealed class Notes
    {
        internal Nudge Nudge;
        internal readonly List<Sighting> Sightings = [];
        internal readonly Dictionary<int, Sighting> Latest = [];
        internal readonly HashSet<string> Faked = [];

        internal Sighting Add(int assertion, string state)
        {
            var sighting = new Sighting { Assertion = assertion, State = state, Turn = Latest.TryGetValue(assertion, out var last) ? last.Turn + 1 : 0 };
            if (last?.Turn >= TurnsKept && (last.State == "passed" || Sightings.Count > MostSightings))
                Sightings.RemoveAt(Sightings.LastIndexOf(last));
            Sightings.Add(sighting);
            return Latest[assertion] = sighting;
        }

        internal Sighting In(string state, int assertion) => Latest.TryGetValue(assertion, out var last) && last.State == state ? last : null;
    }

    public static void TestStarted(Nudge nudge) => current = new Notes { Nudge = nudge };

    /// <summary>The trace of the test that is running, if one is, in a form that can be written as JSON.</summary>
    public static Dictionary<string, object> TestEnded()
    {
        lock (Gate)
        {
            var notes = current;
            if (notes == null) return null;
            current = null;
            var sightings = notes.Sightings.Where(one => one.State != "early").Select(one => new Dictionary<string, object>
            {
                ["assertion"] = one.Assertion, ["turn"] = one.Turn, ["values"] = one.Values, ["state"] = one.State,
            });
            return new Dictionary<string, object> { ["sightings"] = sightings.ToList(), ["faked"] = notes.Faked.ToList() };
        }
    }

    static void Note(Action<Notes> note)
    {
        lock (Gate) if (current != null) note(current);
    }

    static void Keep(Sighting sighting, int operand, object value)
    {
        while (sighting.Values.Count <= operand) sighting.Values.Add(null);
        sighting.Values[operand] = value == NoAnswer ? value : Sketch.Of(value);
    }

    /// <param name="asides">Pairs of the index of an operand and a copy of its value.</param>
    public static void Begin(int assertion, params object[] asides) => Note(notes =>
    {
        var sighting = notes.In("early", assertion) ?? notes.Add(assertion, "open");
        sighting.State = "open";
        for (var at = 0; at < asides.Length; at += 2) Keep(sighting, (int)asides[at], asides[at + 1]);
    });

    public static T See<T>(int assertion, int operand, T value)
    {
        Note(notes =>
        {
            var sighting = notes.In("open", assertion) ?? notes.In("early", assertion) ?? notes.Add(assertion, "early");
            var nudge = notes.Nudge;
            if (nudge != null && nudge.Assertion == assertion && nudge.Turn == sighting.Turn && nudge.Operand == operand)
                value = NearMiss.Nudged(value, nudge);
            Keep(sighting, operand, value);
        });
        return value;
    }

    /// <summary>Follows Begin in a block that gathers failures and reports them at its end.</summary>
    public static void Gathered(int failures) => Note(notes => notes.Sightings.Last().FailuresBefore = failures);

    public static void End(int assertion, int failures = 0) => Note(notes =>
    {
        var sighting = notes.Sightings.FindLast(one => one.Assertion == assertion && one.State == "open");
        if (sighting != null) sighting.State = failures > sighting.FailuresBefore ? "failed" : "passed";
    });

    public static T Raise<T>(int assertion, T error)
    {
        Note(notes => notes.Add(assertion, "raised"));
        return error;
    }

    /// <summary>The compiler's choice between these two says whether code has an answer. Neither runs it.</summary>
    public static object AnswerOf(Action code) => NoAnswer;

    public static object AnswerOf<T>(Func<T> code) =>
        typeof(T) == typeof(Task) || typeof(T).FullName == "System.Threading.Tasks.ValueTask" ? NoAnswer : (object)code;

    /// <summary>What a method returns instead of its answer.</summary>
    public static T Near<T>(T value) => NearMiss.Of(value, 1, false);

    /// <summary>The wrong argument of a call to a method that has the name of a fake.</summary>
    public static T Pass<T>(T value, object receiver, string place)
    {
        var near = Near(value);
        Note(notes =>
        {
            if (receiver != null && IsFake(receiver.GetType()) && !Equals(near, value)) notes.Faked.Add(place);
        });
        return near;
    }

    /// <summary>Mocks are made at run time, and fakes are declared where the tests are.</summary>
    static bool IsFake(Type type)
    {
        if (!Fakes.TryGetValue(type, out var isFake))
            Fakes[type] = isFake = type.Assembly.IsDynamic || type.Assembly.GetReferencedAssemblies().Any(name => Regex.IsMatch(name.Name, "^(xunit|nunit)|TestFramework$"));
        return isFake;
    }
}
