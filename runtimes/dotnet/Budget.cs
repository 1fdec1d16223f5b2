using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Redcheck;

/// <summary>Ends runs that would never end. The limits are those of "Limits on a trial" in docs/architecture.md.</summary>
public static class Budget
{
    const double CallMilliseconds = 3000;
    const long CallsBetweenLooks = 200_000;
    static readonly (long Turns, double Milliseconds) Stalled = (100_000, 300), Mutated = (5_000_000, 250), Opaque = (100_000_000, 750);

    public static bool IsSpent;

    /// <summary>The most turns of any one run of a loop.</summary>
    public static long MostTurns;

    static long callLimit = long.MaxValue, turnLimit = long.MaxValue;
    static ProcessorWatch manyCalls;

    [ThreadStatic]
    static Dictionary<int, LoopWatch> loops;

    sealed class LoopWatch
    {
        public long Turns, IdleSince, Hits;
        public double Gap = double.PositiveInfinity;
        public ProcessorWatch Idle;
    }

    /// <summary>Asking for processor time is dear, so the clock, which is never behind it, is asked first.</summary>
    sealed class ProcessorWatch
    {
        const double Unwatched = 20;
        readonly Stopwatch clock = Stopwatch.StartNew();
        double since = -1, nextLook = Unwatched;

        public bool HasPassed(double milliseconds)
        {
            var now = clock.Elapsed.TotalMilliseconds;
            if (now < nextLook) return false;
            double used;
            using (var process = Process.GetCurrentProcess()) used = process.TotalProcessorTime.TotalMilliseconds;
            if (since < 0) since = used;
            nextLook = now + Math.Max(Unwatched, milliseconds - (used - since));
            return used - since > milliseconds;
        }
    }

    internal static void Begin(Settings settings)
    {
        var isBudgeted = settings.UsualCalls >= 0;
        callLimit = isBudgeted ? settings.UsualCalls * 100 + 1_000_000 : long.MaxValue;
        turnLimit = isBudgeted ? settings.UsualTurns * 10 + 1000 : long.MaxValue;
        IsSpent = false;
        MostTurns = 0;
        manyCalls = null;
    }

    internal static void Call()
    {
        if (Switch.Calls > callLimit) ManyCalls();
        if (Switch.Hits > 0 && !HasStack()) Stop();
    }

    internal static void Turn(int loop, long turns, object low, object high)
    {
        if (IsSpent) Stop();
        if (turns > MostTurns) MostTurns = turns;
        if (turns <= turnLimit) return;
        loops ??= [];
        if (!loops.TryGetValue(loop, out var watch) || turns <= watch.Turns)
            loops[loop] = watch = new LoopWatch { IdleSince = turns, Hits = Switch.Hits };
        watch.Turns = turns;
        var gap = NumberOf(high) - NumberOf(low);
        if (gap >= 0 && gap < watch.Gap)
        {
            (watch.Gap, watch.IdleSince, watch.Idle, manyCalls) = (gap, turns, null, null);
            return;
        }
        var isMeasured = !double.IsNaN(gap) && !double.IsInfinity(gap);
        var allowed = isMeasured ? Stalled : Switch.Hits > watch.Hits ? Mutated : Opaque;
        watch.Idle ??= new ProcessorWatch();
        if (turns - watch.IdleSince > allowed.Turns || watch.Idle.HasPassed(allowed.Milliseconds)) Stop();
    }

    static double NumberOf(object bound)
    {
        if (bound is char letter) return letter;
        if (bound is DateTime time) return time.Ticks;
        var code = Convert.GetTypeCode(bound);
        return code is >= TypeCode.SByte and <= TypeCode.Decimal ? Convert.ToDouble(bound) : double.NaN;
    }

    /// <summary>An overflow cannot be caught, and would cost the process.</summary>
    static bool HasStack()
    {
        try
        {
            RuntimeHelpers.EnsureSufficientExecutionStack();
            return true;
        }
        catch (InsufficientExecutionStackException)
        {
            return false;
        }
    }

    static void ManyCalls()
    {
        var watch = manyCalls ??= new ProcessorWatch();
        if (IsSpent || watch.HasPassed(CallMilliseconds)) Stop();
        callLimit += CallsBetweenLooks;
    }

    /// <summary>Later calls and turns throw too, so that code which catches the exception still comes to an end.</summary>
    static void Stop()
    {
        if (!IsSpent) Switch.OnNews?.Invoke(Guest.Runaway);
        IsSpent = true;
        callLimit = -1;
        throw new RunawayException();
    }

    sealed class RunawayException : Exception
    {
        public override string Message => "redcheck stopped a run that showed no sign of ending.";

        /// <summary>That of an endless recursion would take seconds to write.</summary>
        public override string StackTrace => "";

        public override string ToString() => Message;
    }
}
