using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;

namespace Redcheck;

/// <summary>Cuts a value to a size that can be sent. Only fields are read, since looking must change nothing.</summary>
internal sealed class Sketch
{
    const int MostValues = 150, MostDepth = 6, MostCharacters = 400;
    int room = MostValues;

    internal static Dictionary<string, object> Of(object value)
    {
        try { return new Sketch().Draw(value, 0); }
        catch (Exception) { return Plain("instance", ""); }
    }

    internal static Dictionary<string, object> Plain(string kind, string value) =>
        new() { ["kind"] = kind, ["value"] = value };

    internal static bool IsNumber(object value) =>
        value is decimal || value.GetType().IsPrimitive && value is not (bool or char or nint or nuint);

    /// <summary>The platform's objects keep their state to themselves. Its tuples and pairs are plain data.</summary>
    internal static bool IsOpaque(Type type) =>
        (type.Namespace ?? "").Split('.')[0] is "System" or "Microsoft" or "Castle"
        && !type.Name.Contains("Tuple`") && !type.Name.StartsWith("KeyValuePair`", StringComparison.Ordinal)
        || type.Name.StartsWith("<", StringComparison.Ordinal) && !type.Name.Contains("AnonymousType");

    internal static IEnumerable<FieldInfo> FieldsOf(Type type)
    {
        const BindingFlags own = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
        for (; type != null && !IsOpaque(type); type = type.BaseType)
            foreach (var field in type.GetFields(own).Where(one => !one.FieldType.IsPointer))
                yield return field;
    }

    /// <summary>A collection of the platform's that holds its items. To walk any other could run the project's code.</summary>
    internal static bool IsCollection(object value) =>
        value is Array || value is IEnumerable && (value.GetType().Namespace ?? "").StartsWith("System.Collections", StringComparison.Ordinal)
        && !value.GetType().IsNested;

    static string Shortened(string text) =>
        text.Length <= MostCharacters ? text : $"{text.Substring(0, MostCharacters / 2)}…{text.Length}…{text.Substring(text.Length - MostCharacters / 2)}";

    static string NameOf(FieldInfo field) => field.Name[0] == '<' ? field.Name.Substring(1, field.Name.IndexOf('>') - 1) : field.Name;

    static string Invariant(object value) => Convert.ToString(value, CultureInfo.InvariantCulture);

    Dictionary<string, object> Draw(object value, int depth)
    {
        switch (value)
        {
            case null: return Plain("nothing", "null");
            case bool flag: return Plain("boolean", flag ? "true" : "false");
            case decimal exact: return Plain("number", exact.ToString("G29", CultureInfo.InvariantCulture));
            case TimeSpan span: return Plain("number", Invariant(span.TotalMilliseconds));
            case DateTime time: return Plain("date", Invariant((long)(time - new DateTime(1970, 1, 1)).TotalMilliseconds));
            case DateTimeOffset time: return Plain("date", Invariant(time.ToUnixTimeMilliseconds()));
            case Delegate: return Plain("function", "");
            case Exception error:
                return WithParts(Plain("error", error.GetType().Name), new[] { ("message", (object)error.Message) }, depth);
        }
        var type = value.GetType();
        if (IsNumber(value)) return Plain("number", Invariant(value));
        if (value is string or char or Enum or Type || value is IFormattable && IsOpaque(type) && !IsCollection(value) && !type.IsGenericType)
            return Plain("text", Shortened(Invariant(value)));
        if (!IsCollection(value))
            return WithParts(Plain("instance", type.Name), FieldsOf(type).Select(field => (NameOf(field), field.GetValue(value))), depth);
        var items = ((IEnumerable)value).Cast<object>();
        var count = (value as ICollection)?.Count ?? items.Count();
        return WithParts(Plain("list", Invariant(count)), items.Select((item, index) => (Invariant(index), item)), depth);
    }

    Dictionary<string, object> WithParts(Dictionary<string, object> whole, IEnumerable<(string Name, object Value)> contents, int depth)
    {
        if (depth >= MostDepth || room <= 0) return whole;
        var taken = contents.Take(MostValues).ToList();
        room -= taken.Count;
        var parts = new Dictionary<string, object>();
        foreach (var (name, value) in taken) parts[name] = Draw(value, depth + 1);
        whole["parts"] = parts;
        return whole;
    }
}
