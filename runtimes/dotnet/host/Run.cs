using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using System.Text;
using System.Text.Json.Nodes;

namespace Redcheck.Host;

/// <summary>What a recording says of a test. A category is a trait named <c>Category</c>.</summary>
sealed record Description(Type Class, MethodInfo Method, string Name, IEnumerable<(string Name, string Value)> Traits);

/// <summary>One trial, as a framework tells it: tests start and finish one at a time, on the thread that runs them.</summary>
sealed class Run(Trial trial, Guests guests)
{
    public readonly Trial Trial = trial;

    readonly Stopwatch clock = Stopwatch.StartNew();
    readonly Dictionary<string, int> rows = [];
    readonly JsonArray tests = [], failures = [];
    readonly HashSet<int> loadSites = [];
    readonly JsonObject traces = [];
    HashSet<int> sites;
    string position;
    TimeSpan began;
    long callsBefore;
    int ran, reported;
    bool? wasHitAtFailure;

    /// <summary>No test that is still to come could change what the trial shows.</summary>
    public bool IsOver => Budget.IsSpent || (failures.Count > 0 && !Trial.IsExhaustive) || reported == Trial.Only?.Count;

    bool IsHit => Switch.Hits > 0 || guests.WasHit;

    /// <summary>Without a <paramref name="row"/>, it is the method's next.</summary>
    public void Started(string method, int? row = null)
    {
        lock (this)
        {
            CollectReach();
            rows[method] = row ?? rows.GetValueOrDefault(method, -1) + 1;
            position = Trial.PositionOf(method, rows[method]);
            (sites, began, callsBefore) = (Trial.Settings.Record ? [] : null, clock.Elapsed, Switch.Calls);
            if (Trial.IsTraced) Witness.TestStarted(Trial.NudgeFor(position));
        }
    }

    public void Passed(Func<Description> describe) => Finished("passed", describe, null);

    public void Skipped(Func<Description> describe) => Finished("skipped", describe, null);

    public void Failed(Func<Description> describe, Failure failure) => Finished("failed", describe, failure);

    /// <summary>For a framework that runs all the rows of a method before it tells of any: each is given what all reached.</summary>
    public void StartedAgain(string method)
    {
        Started(method);
        sites = lastSites;
        // Nor can what their assertions saw be told apart.
        Witness.TestEnded();
        traces.Remove(Trial.PositionOf(method, 0));
    }

    HashSet<int> lastSites;

    void Finished(string state, Func<Description> describe, Failure failure)
    {
        lock (this)
        {
            CollectReach();
            var trace = Witness.TestEnded();
            if (Trial.Only?.Contains(position) ?? true)
            {
                if (trace != null) traces[position] = JsonOf(trace);
                reported++;
                if (state != "skipped") ran++;
                if (failure != null && !Trial.Excused.Contains(position)) Fail(failure, position);
                if (Trial.Settings.Record) tests.Add(RecordOf(state, describe()));
            }
            (lastSites, sites, position) = (sites, null, null);
        }
    }

    /// <summary>A failure outside the framework's account. It is the running test's, if there is one.</summary>
    public void Fail(Exception error) => Fail(Failure.Of(error), position);

    /// <summary>Without a <paramref name="test"/>, a failure of a fixture or of the whole run.</summary>
    public void Fail(Failure failure, string test = null)
    {
        lock (this)
        {
            if (failures.Count > 0 && !Trial.IsExhaustive) return;
            guests.Listen();
            wasHitAtFailure ??= IsHit;
            var json = new JsonObject { ["kind"] = failure.Kind, ["message"] = failure.Message };
            if (test != null) json["test"] = test;
            failures.Add(json);
        }
    }

    /// <summary>Does work that happens once, for whichever test comes first, and so belongs to none.</summary>
    public void Loading(Action work)
    {
        if (!Trial.Settings.Record)
        {
            work();
            return;
        }
        HashSet<int> interrupted;
        long before = Switch.Calls, testBefore = callsBefore;
        lock (this)
        {
            CollectReach();
            (interrupted, sites) = (sites, null);
        }
        try
        {
            work();
        }
        finally
        {
            lock (this)
            {
                CollectReach();
                sites ??= position == null ? null : interrupted;
                callsBefore = testBefore + Switch.Calls - before;
            }
        }
    }

    void CollectReach()
    {
        if (!Trial.Settings.Record) return;
        (sites ?? loadSites).UnionWith(Switch.TakeReach());
        (sites ?? loadSites).UnionWith(guests.Listen());
    }

    JsonObject RecordOf(string state, Description test)
    {
        var milliseconds = (clock.Elapsed - began).TotalMilliseconds;
        var (file, line) = Places.Of(test.Method);
        return new JsonObject
        {
            ["position"] = position,
            ["file"] = file,
            ["line"] = line,
            ["class"] = test.Class?.FullName,
            ["method"] = test.Method?.Name,
            ["name"] = test.Name,
            ["labels"] = new JsonArray(test.Traits.Select(trait => (JsonNode)trait.Value).ToArray()),
            ["state"] = state,
            ["milliseconds"] = milliseconds,
            ["sites"] = ListOf(sites ?? []),
            ["calls"] = Switch.Calls - callsBefore,
        };
    }

    /// <summary>See <c>Answer</c> in src/runners/dotnet-test/observation.ts.</summary>
    public JsonObject Observation()
    {
        lock (this)
        {
            CollectReach();
            guests.Listen();
            return new JsonObject
            {
                ["end"] = Budget.IsSpent || guests.RanAway ? "runaway" : "finished",
                ["failures"] = failures,
                ["ran"] = ran,
                ["hit"] = wasHitAtFailure ?? IsHit,
                ["effort"] = new JsonObject
                {
                    ["calls"] = Switch.Calls,
                    ["turns"] = Budget.MostTurns,
                    ["milliseconds"] = clock.Elapsed.TotalMilliseconds,
                },
                ["effects"] = (Effects.Noted | (guests.HaveCome ? Effect.Process : 0)).ToString(),
                ["tests"] = tests,
                ["traces"] = traces,
                ["loadSites"] = ListOf(loadSites),
            };
        }
    }

    /// <summary>Without the serializer, which is slow to start and which a project may have set up in its own way.</summary>
    static JsonNode JsonOf(object data) =>
        data switch
        {
            Dictionary<string, object> fields => new JsonObject(fields.Select(field => KeyValuePair.Create(Mended(field.Key), JsonOf(field.Value)))),
            string text => Mended(text),
            int number => number,
            IEnumerable<object> items => new JsonArray(items.Select(JsonOf).ToArray()),
            _ => null,
        };

    /// <summary>Half of a surrogate pair cannot be written as JSON.</summary>
    static string Mended(string text) => Encoding.UTF8.GetString(Encoding.UTF8.GetBytes(text));

    static JsonArray ListOf(HashSet<int> numbers) => new(numbers.Select(number => (JsonNode)number).ToArray());
}
