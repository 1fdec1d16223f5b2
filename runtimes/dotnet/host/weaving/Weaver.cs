using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;

namespace Redcheck.Host;

/// <summary>Writes calls of <see cref="Hooks"/> into a built assembly, for <see cref="Statics"/> and <see cref="Effects"/>.</summary>
sealed class Weaver
{
    readonly Image image;
    readonly MetadataReader reader;
    readonly Packages packages;
    readonly int touch, admits, note, valueOf, pattern;

    /// <summary>Weaves the project's own assemblies, which are given by name, and the packages that are worth it.</summary>
    public static void WeaveFolder(string folder, string[] own)
    {
        var packages = new Packages(folder, own);
        foreach (var name in packages.Woven)
        {
            var file = Path.Combine(folder, name + ".dll");
            var woven = new Weaver(new Image(File.ReadAllBytes(file)), packages).Weave(isOptimised: !own.Contains(name));
            // It may be a link to the package cache.
            File.Delete(file);
            File.WriteAllBytes(file, woven);
        }
    }

    /// <summary>Whether the static state of a type that is running has been woven.</summary>
    public static bool Renews(Type type) =>
        !IsCompilers(type.Name) && type.Assembly.GetReferencedAssemblies().Any(reference => reference.Name == Image.HooksAssembly);

    /// <summary>The compiler keeps delegates and constant data in these, which no run changes.</summary>
    static bool IsCompilers(string type) =>
        type.StartsWith("<>", StringComparison.Ordinal) || type.StartsWith("<PrivateImplementationDetails>", StringComparison.Ordinal);

    Weaver(Image image, Packages packages)
    {
        (this.image, reader, this.packages) = (image, image.Reader, packages);
        var handle = image.AddCoreType("System", nameof(RuntimeTypeHandle));
        touch = image.AddHook(nameof(Hooks.Touch), 1, result => result.Void(), takes => takes.AddParameter().Type().Type(handle, true));
        admits = image.AddHook(nameof(Hooks.Admits), 1, result => result.Type().Boolean(), takes => takes.AddParameter().Type().Type(handle, true));
        note = image.AddHook(nameof(Hooks.Note), 1, result => result.Void(), takes => takes.AddParameter().Type().Int32());
        valueOf = image.AddHook(nameof(Hooks.ValueOf), 2, result => result.Type().Object(), takes =>
        {
            takes.AddParameter().Type().Object();
            takes.AddParameter().Type().Object();
        });
        pattern = image.AddHook(nameof(Hooks.Pattern), 2, result => result.Type().Object(), takes =>
        {
            takes.AddParameter().Type().String();
            takes.AddParameter().Type().Int32();
        });
    }

    byte[] Weave(bool isOptimised)
    {
        foreach (var handle in reader.TypeDefinitions)
        {
            var type = reader.GetTypeDefinition(handle);
            var hasInitialiser = type.GetMethods().Any(method => NameOf(method) == ".cctor") && !IsCompilers(reader.GetString(type.Name));
            // A static constructor runs before any method of its type. That is now the hooks' business, not the runtime's.
            var isPrecise = hasInitialiser && !type.Attributes.HasFlag(TypeAttributes.BeforeFieldInit) && MetadataTokens.GetRowNumber(handle) > 1;
            if (isPrecise) image.SetAttributes(handle, type.Attributes | TypeAttributes.BeforeFieldInit);
            var self = hasInitialiser ? image.AddSelf(handle) : 0;
            var isValue = !type.BaseType.IsNil && Names.TypeOf(reader, type.BaseType).Name == "System.ValueType";
            foreach (var method in type.GetMethods())
            {
                var (definition, name) = (reader.GetMethodDefinition(method), NameOf(method));
                if (definition.RelativeVirtualAddress == 0) continue;
                var body = new Body(image.BodyOf(definition));
                if (name == ".cctor" && hasInitialiser) body.Prologue.With(ILOpCode.Ldtoken, self).With(ILOpCode.Call, admits).With(ILOpCode.Brtrue, 1).Add((byte)ILOpCode.Ret);
                else if (isPrecise && (isValue || name == ".ctor" || definition.Attributes.HasFlag(MethodAttributes.Static))) Touch(body.Prologue, self);
                foreach (var step in body.Steps) Weave(step, inInitialiser: name == ".cctor");
                if (body.IsChanged) image.SetBody(method, body.Encode());
            }
            // Optimised code would take a read-only field's first value for a constant.
            foreach (var field in isOptimised ? type.GetFields().ToArray() : [])
                if (reader.GetFieldDefinition(field).Attributes is var attributes && attributes.HasFlag(FieldAttributes.Static))
                    image.SetAttributes(field, attributes & ~FieldAttributes.InitOnly);
        }
        return image.Encode();
    }

    string NameOf(MethodDefinitionHandle method) => reader.GetString(reader.GetMethodDefinition(method).Name);

    void Touch(List<byte> code, int type) => code.With(ILOpCode.Ldtoken, type).With(ILOpCode.Call, touch);

    void Weave(Step step, bool inInitialiser)
    {
        if (step.Code is ILOpCode.Ldsfld or ILOpCode.Ldsflda or ILOpCode.Stsfld)
        {
            var field = MetadataTokens.EntityHandle(step.Token);
            var owner = field.Kind == HandleKind.FieldDefinition
                ? reader.GetFieldDefinition((FieldDefinitionHandle)field).GetDeclaringType()
                : reader.GetMemberReference((MemberReferenceHandle)field).Parent;
            var (assembly, name) = Names.TypeOf(reader, owner);
            if ((assembly == null || packages.Woven.Contains(assembly)) && !IsCompilers(name)) Touch(step.Before, MetadataTokens.GetToken(owner));
        }
        else if (step.Code is ILOpCode.Call or ILOpCode.Callvirt or ILOpCode.Newobj or ILOpCode.Ldftn && Names.Referred(reader, step.Token) is { } member)
        {
            var (assembly, type) = Names.TypeOf(reader, member.Parent);
            var effects = Names.EffectOf(reader, member) | packages.EffectOf(assembly);
            if (effects != Effect.None) step.Before.With(ILOpCode.Ldc_i4, (int)effects).With(ILOpCode.Call, note);
            var called = (step.Code, type, reader.GetString(member.Name));
            if (called is (ILOpCode.Callvirt, "System.Reflection.FieldInfo", "GetValue") && !step.HasPrefix)
                step.Instead = new List<byte>().With(ILOpCode.Call, valueOf);
            if (called is (ILOpCode.Newobj, "System.Text.RegularExpressions.Regex", _) && inInitialiser && Names.ParametersOf(reader, member) == 2)
                step.Instead = new List<byte>().With(ILOpCode.Call, pattern).With(ILOpCode.Castclass, MetadataTokens.GetToken(member.Parent));
        }
    }
}
