using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Redcheck.Host;

/// <summary>
/// Gives each trial the static state of a new process, without compiling anything again. Between trials the static fields
/// of woven types are cleared. Woven code asks before it touches one, and the type's initialiser then runs anew, at the
/// moment at which the runtime would have run it, and with the trial's mutant on.
/// </summary>
sealed class Statics : IStatics
{
    /// <summary>Initialisers on two threads that wait for each other go on without, as they do in the runtime.</summary>
    static readonly TimeSpan Deadlock = TimeSpan.FromSeconds(10);

    readonly ConcurrentDictionary<Type, State> states = [];
    readonly List<State> eager = [];
    volatile int trial;
    Run run;

    /// <summary>The runtime remembers that an initialiser failed, and no later trial could use the type.</summary>
    public bool IsSpoiled;

    sealed class State(Type type)
    {
        public readonly Type Type = type;
        public readonly Action Clear = Clearer(type, false), ClearThread = Clearer(type, true);
        public readonly ThreadLocal<int> ThreadTrial = new();
        public volatile int Started, Finished;
        public bool IsRegistering, IsInvited;
        public Exception Failure;
    }

    public void Begin(Run next)
    {
        foreach (var state in states.Values)
            if (state?.Started == trial) state.Clear?.Invoke();
        (run, trial) = (next, trial + 1);
        Hooks.Begin();
        Switch.Begin(next.Trial.Settings);
        foreach (var state in eager.ToArray()) Initialise(state);
    }

    public bool Prepare(Type type)
    {
        if (StateOf(type) is not { } state) return true;
        if (state.ClearThread != null && state.ThreadTrial.Value != trial)
        {
            state.ThreadTrial.Value = trial;
            lock (state) Register(state);
            state.ClearThread();
        }
        if (state.Finished != trial) Initialise(state);
        if (state.Failure != null) throw state.Failure;
        return state.Finished == trial && state.ClearThread == null;
    }

    public bool Admits(Type type)
    {
        var state = StateOf(type);
        if (Monitor.IsEntered(state) && (state.IsInvited || state.IsRegistering))
        {
            var isInvited = state.IsInvited;
            state.IsInvited = false;
            return isInvited;
        }
        // The runtime calls it for a module, or for code that is not woven and uses reflection. Neither will ask again.
        lock (eager) eager.Add(state);
        Initialise(state);
        if (state.Failure == null) return false;
        IsSpoiled = true;
        throw state.Failure.InnerException;
    }

    State StateOf(Type type) =>
        states.GetOrAdd(type, static type => Weaver.Renews(type) ? new State(type) : null);

    /// <summary>Lets the runtime make its own one call of the initialiser, which is turned away.</summary>
    static void Register(State state)
    {
        state.IsRegistering = true;
        RuntimeHelpers.RunClassConstructor(state.Type.TypeHandle);
        state.IsRegistering = false;
    }

    unsafe void Initialise(State state)
    {
        if (!Monitor.TryEnter(state, Deadlock)) return;
        try
        {
            var now = trial;
            if (state.Started == now) return;
            (state.Started, state.Failure) = (now, null);
            if (state.Type.TypeInitializer is { } initialiser)
            {
                Register(state);
                var body = initialiser.MethodHandle.GetFunctionPointer();
                state.IsInvited = true;
                try
                {
                    run.Loading(() => ((delegate*<void>)body)());
                }
                catch (Exception error)
                {
                    state.Failure = new TypeInitializationException(state.Type.FullName, error);
                }
            }
            state.Finished = now;
        }
        finally
        {
            Monitor.Exit(state);
        }
    }

    /// <summary>Null if there is nothing to clear. Reflection would refuse to write a read-only field.</summary>
    static Action Clearer(Type type, bool ofThread)
    {
        var fields = type.GetFields(BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly)
            .Where(field => !field.IsLiteral && !field.Attributes.HasFlag(FieldAttributes.HasFieldRVA))
            .Where(field => field.IsDefined(typeof(ThreadStaticAttribute)) == ofThread)
            .ToArray();
        if (fields.Length == 0) return null;
        var method = new DynamicMethod("Clear", null, null, type.Module, skipVisibility: true);
        var code = method.GetILGenerator();
        foreach (var field in fields)
        {
            code.Emit(OpCodes.Ldsflda, field);
            code.Emit(OpCodes.Initobj, field.FieldType.IsValueType ? field.FieldType : field.FieldType.IsPointer ? typeof(nint) : typeof(object));
        }
        code.Emit(OpCodes.Ret);
        return method.CreateDelegate<Action>();
    }
}
