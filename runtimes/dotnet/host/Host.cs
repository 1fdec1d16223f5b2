using System;
using System.Reflection;
using System.Text.Json.Nodes;
using System.Threading;

namespace Redcheck.Host;

/// <summary>Runs one trial after another in this process, and starts each as a new process would.</summary>
sealed class Host
{
    /// <summary>How long a framework may take to wind up after the budget was spent.</summary>
    const int WindUpMilliseconds = 1500;
    const int StackBytes = 16 << 20;

    readonly Surroundings surroundings = new();
    readonly Statics statics = new();
    readonly Guests guests;
    readonly Func<Assembly> load;
    readonly ManualResetEventSlim ended = new(false, 0);
    Framework framework;
    Run run;
    bool hasCrashed;

    public Host(string lane, Func<Assembly> load)
    {
        this.load = load;
        guests = new Guests(lane);
        Hooks.Statics = statics;
        AppDomain.CurrentDomain.UnhandledException += (_, crash) =>
        {
            run.Fail(crash.ExceptionObject as Exception);
            hasCrashed = true;
            ended.Set();
            // The process ends when this returns, and has yet to answer.
            Thread.Sleep(Timeout.Infinite);
        };
    }

    public JsonObject Try(Trial trial)
    {
        // A thread of the trial before has failed since. That is no evidence about this one.
        if (hasCrashed) Environment.Exit(1);
        ended.Reset();
        run = new Run(trial, guests);
        guests.Begin(trial.Settings);
        new Thread(RunTests, StackBytes) { IsBackground = true }.Start();
        var isWoundUp = true;
        while (isWoundUp && !ended.Wait(100)) isWoundUp = !Budget.IsSpent || ended.Wait(WindUpMilliseconds);

        var observation = run.Observation();
        var mayBeBusy = Budget.IsSpent && Effects.Noted.HasFlag(Effect.Chance);
        observation["spoiled"] = !isWoundUp || hasCrashed || mayBeBusy || statics.IsSpoiled;
        // Whatever the tests have left running is no part of the next trial.
        Switch.Begin(new Settings());
        surroundings.Restore();
        return observation;
    }

    void RunTests()
    {
        try
        {
            statics.Begin(run);
            framework ??= new Framework(load());
            framework.Execute(run);
        }
        catch (Exception error)
        {
            run.Fail(error);
        }
        ended.Set();
    }
}
