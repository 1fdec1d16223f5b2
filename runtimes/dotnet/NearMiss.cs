using System;
using System.Collections;
using System.Linq;
using System.Reflection;
using System.Runtime.Serialization;
using System.Text.RegularExpressions;

namespace Redcheck;

/// <summary>Makes a copy in which every number, text and flag is a little wrong, and whatever was empty holds something.</summary>
internal sealed class NearMiss
{
    const int MostDepth = 6;
    static readonly MethodInfo Clone = typeof(object).GetMethod("MemberwiseClone", BindingFlags.Instance | BindingFlags.NonPublic);
    int room = 2000, direction;
    bool copiesObjects;

    /// <summary>Objects of a class stay as they are unless <paramref name="copiesObjects"/>, since a copy has another identity.</summary>
    internal static T Of<T>(T value, int direction, bool copiesObjects)
    {
        try
        {
            var sibling = direction < 0 ? SiblingOf(value, typeof(T)) : null;
            return (T)(sibling ?? new NearMiss { direction = direction, copiesObjects = copiesObjects }.Near(value, 0));
        }
        catch (Exception) { return value; }
    }

    internal static T Nudged<T>(T value, Nudge nudge)
    {
        if (nudge.Adding != null) return WithAdded(value, nudge.Adding);
        if (nudge.Absurd == null) return Of(value, nudge.Direction, true);
        if (nudge.Absurd == "empty") return default;
        try { return (T)Convert.ChangeType(nudge.Absurd == "low" ? -int.MaxValue : int.MaxValue, value.GetType()); }
        catch (Exception) { return value; }
    }

    static T WithAdded<T>(T value, string added)
    {
        var grown = value is string text ? text + added : value is System.Collections.Generic.IEnumerable<string> texts && Sketch.IsCollection(texts)
            ? Refilled(texts, texts.Concat(new[] { added }).ToArray<object>()) : null;
        return grown is T fitting ? fitting : value;
    }

    /// <summary>An object of another class that the code could have given in its place.</summary>
    static object SiblingOf(object value, Type declared)
    {
        var type = value?.GetType();
        if (type == null || type == declared || type.IsValueType || value is IEnumerable or Delegate) return null;
        var sibling = type.Assembly.GetExportedTypes().FirstOrDefault(other =>
            other.IsClass && !other.IsAbstract && !other.ContainsGenericParameters && declared.IsAssignableFrom(other) && !type.IsAssignableFrom(other));
        return sibling == null ? null : FormatterServices.GetUninitializedObject(sibling);
    }

    /// <summary>A collection of the same type with other items, or null if there is no plain way to make one.</summary>
    static object Refilled(object original, object[] items)
    {
        var type = original.GetType();
        var array = Array.CreateInstance(ItemType(type), items.Length);
        Array.Copy(items, array, items.Length);
        return type.IsArray ? array : type.GetConstructor([array.GetType()])?.Invoke([array]);
    }

    static Type ItemType(Type collection) =>
        collection.GetInterfaces().FirstOrDefault(one => one.Name == "IEnumerable`1")?.GetGenericArguments()[0] ?? typeof(object);

    static object AnyOf(Type type) =>
        type == typeof(string) || type == typeof(object) ? "x" : FormatterServices.GetUninitializedObject(type);

    /// <summary>Whole numbers move by one and others by a tenth, but never to zero or past it: that is a missing answer.</summary>
    decimal Near(decimal value)
    {
        if (value != decimal.Truncate(value)) return value * (1 + direction / 10m);
        return Math.Sign(value + direction) == Math.Sign(value) ? value + direction : value + (value < 0 ? -1 : 1);
    }

    /// <summary>Upwards a text gains a character. Downwards its letters and digits become their neighbours, and it keeps its form.</summary>
    string Near(string text) =>
        direction > 0 || text == "" ? text + "x"
        : Regex.Replace(text, "[a-zA-Z0-9]", sign => ((char)(sign.Value[0] + ("zZ9fF".Contains(sign.Value) ? -1 : 1))).ToString());

    object Near(object value, int depth)
    {
        switch (value)
        {
            case null: return null;
            case bool flag: return !flag;
            case string text: return Near(text);
            case char sign: return (char)(sign + direction);
            case TimeSpan span: return TimeSpan.FromMilliseconds((double)Near((decimal)span.TotalMilliseconds));
            case DateTime time: return time.AddMilliseconds(direction);
            case DateTimeOffset time: return time.AddMilliseconds(direction);
            case Guid: return new Guid("11111111-1111-4111-8111-111111111111");
            case Enum member:
                var members = Enum.GetValues(member.GetType());
                return members.GetValue((Array.IndexOf(members, member) + members.Length + direction) % members.Length);
        }
        var type = value.GetType();
        if (Sketch.IsNumber(value))
        {
            try { return Convert.ChangeType(Near(Convert.ToDecimal(value)), type); }
            catch (OverflowException) { return Convert.ChangeType(1, type); }
        }
        if (depth > MostDepth || --room < 0) return value;
        if (Sketch.IsCollection(value))
        {
            var items = ((IEnumerable)value).Cast<object>().Select(item => Near(item, depth + 1)).ToArray();
            return Refilled(value, items.Length > 0 ? items : new[] { AnyOf(ItemType(type)) }) ?? value;
        }
        var isData = type.IsValueType || copiesObjects || type.GetMethod("<Clone>$") != null;
        if (!isData || Sketch.IsOpaque(type)) return value;
        var copy = Clone.Invoke(value, null);
        // The key of a pair says which it is.
        foreach (var field in Sketch.FieldsOf(type).Where(one => one.Name != "key")) field.SetValue(copy, Near(field.GetValue(value), depth + 1));
        return copy;
    }
}
