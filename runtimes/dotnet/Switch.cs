using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Redcheck;

/// <summary>Turns one mutant on and notes what is reached. Instrumented code calls the members that come first.</summary>
public static class Switch
{
    /// <summary>The number of the mutant that is on, or -1.</summary>
    public static int On = -1;

    public static int At(int site)
    {
        if (site == watched && ++Hits == 1) OnNews?.Invoke(site);
        if (isRecording) Reach(site);
        if ((++Calls & 3) == 0) Budget.Call();
        return On;
    }

    public static T As<T>(T value) => value;

    /// <summary>Called now and then in one run of a loop that goes on while <c>low</c> is below <c>high</c>.</summary>
    public static void Turn(int loop, long turns, object low, object high) => Budget.Turn(loop, turns, low, high);

    /// <summary>How often the mutant's site has been reached.</summary>
    public static long Hits;
    public static long Calls;

    /// <summary>For a process that may be killed at any moment, and so cannot wait to report.</summary>
    internal static Action<int> OnNews;

    static readonly object gate = new();
    static int watched = -1;
    static bool isRecording;
    static bool[] isReached = [];
    static List<int> reached = [];

    static Switch() => Guest.Join();

    public static void Begin(Settings settings)
    {
        On = settings.Mutant;
        watched = settings.Site;
        isRecording = settings.Record;
        Hits = Calls = 0;
        Budget.Begin(settings);
        TakeReach();
    }

    /// <summary>The sites that have been reached since the last time, while recording.</summary>
    public static List<int> TakeReach()
    {
        lock (gate)
        {
            var taken = reached;
            reached = [];
            foreach (var site in taken) isReached[site] = false;
            return taken;
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static void Reach(int site)
    {
        var known = isReached;
        if (site >= known.Length || !known[site]) ReachAnew(site);
    }

    static void ReachAnew(int site)
    {
        lock (gate)
        {
            if (site >= isReached.Length) Array.Resize(ref isReached, site * 2 + 1024);
            if (isReached[site]) return;
            isReached[site] = true;
            reached.Add(site);
            OnNews?.Invoke(site);
        }
    }
}
