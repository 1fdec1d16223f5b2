using System;
using System.Collections.Concurrent;
using System.Globalization;
using System.Reflection;
using System.Text.RegularExpressions;

namespace Redcheck;

/// <summary>Gives static state a fresh start. Only the host has one.</summary>
public interface IStatics
{
    /// <summary>Runs the type's initialiser, if this trial has not. True if no thread need ask again in this trial.</summary>
    bool Prepare(Type type);

    /// <summary>Whether a type's initialiser, which has just been entered, is to run.</summary>
    bool Admits(Type type);
}

/// <summary>What woven code calls. In a program that a test has started, these change nothing.</summary>
public static class Hooks
{
    public static IStatics Statics;

    /// <summary>The bits that woven code has noted.</summary>
    public static int Effects;

    const int Slots = 4096, MostPatterns = 1000;
    static readonly IntPtr[] prepared = new IntPtr[Slots];
    static readonly ConcurrentDictionary<(string, int, string), Regex> patterns = new();

    public static void Touch(RuntimeTypeHandle type)
    {
        var key = type.Value;
        var slot = (int)((long)key >> 3) & (Slots - 1);
        if (prepared[slot] != key && (Statics?.Prepare(Type.GetTypeFromHandle(type)) ?? true)) prepared[slot] = key;
    }

    public static bool Admits(RuntimeTypeHandle type) => Statics?.Admits(Type.GetTypeFromHandle(type)) ?? true;

    public static void Note(int effects)
    {
        if ((Effects & effects) == effects) return;
        lock (prepared) Effects |= effects;
    }

    /// <summary>In place of <see cref="FieldInfo.GetValue"/>.</summary>
    public static object ValueOf(object field, object target)
    {
        var info = (FieldInfo)field;
        if (info.IsStatic && !info.IsLiteral && info.DeclaringType != null) Touch(info.DeclaringType.TypeHandle);
        return info.GetValue(target);
    }

    /// <summary>In place of a constructor in a type's initialiser. A regular expression never changes, and is dear to compile.</summary>
    public static object Pattern(string pattern, int options)
    {
        if (patterns.Count > MostPatterns) patterns.Clear();
        return patterns.GetOrAdd((pattern, options, CultureInfo.CurrentCulture.Name), _ => new Regex(pattern, (RegexOptions)options));
    }

    public static void Begin()
    {
        Array.Clear(prepared, 0, Slots);
        Effects = 0;
    }
}
