using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;

namespace Redcheck.Host;

/// <summary>What the tokens of an assembly stand for.</summary>
static class Names
{
    /// <summary>The assembly is null for a type of the reader's own. A type that is not declared anywhere has no name.</summary>
    public static (string Assembly, string Name) TypeOf(MetadataReader reader, EntityHandle type)
    {
        switch (type.Kind)
        {
            case HandleKind.TypeDefinition:
                return (null, reader.GetString(reader.GetTypeDefinition((TypeDefinitionHandle)type).Name));
            case HandleKind.TypeReference:
                var reference = reader.GetTypeReference((TypeReferenceHandle)type);
                var (scope, name) = (reference.ResolutionScope, reader.GetString(reference.Name));
                if (scope.Kind != HandleKind.AssemblyReference) return (TypeOf(reader, scope).Assembly, name);
                return (reader.GetString(reader.GetAssemblyReference((AssemblyReferenceHandle)scope).Name), $"{reader.GetString(reference.Namespace)}.{name}");
            case HandleKind.TypeSpecification:
                var signature = reader.GetBlobReader(reader.GetTypeSpecification((TypeSpecificationHandle)type).Signature);
                if (signature.ReadSignatureTypeCode() != SignatureTypeCode.GenericTypeInstance) return (null, "");
                signature.ReadSignatureTypeCode();
                return TypeOf(reader, signature.ReadTypeHandle());
            default:
                return (null, "");
        }
    }

    /// <summary>Null for a method that is called by its definition, and so is the reader's own.</summary>
    public static MemberReference? Referred(MetadataReader reader, int token)
    {
        var method = MetadataTokens.EntityHandle(token);
        if (method.Kind == HandleKind.MethodSpecification) method = reader.GetMethodSpecification((MethodSpecificationHandle)method).Method;
        return method.Kind == HandleKind.MemberReference ? reader.GetMemberReference((MemberReferenceHandle)method) : null;
    }

    public static int ParametersOf(MetadataReader reader, MemberReference method) => Parameters(reader, method, out _);

    public static Effect EffectOf(MetadataReader reader, MemberReference member)
    {
        if (member.GetKind() != MemberReferenceKind.Method) return Effect.None;
        Parameters(reader, member, out var takesText);
        return Effects.Of(TypeOf(reader, member.Parent).Name, reader.GetString(member.Name), takesText);
    }

    /// <summary><paramref name="takesText"/> is known only for a method that returns nothing or a plain class.</summary>
    static int Parameters(MetadataReader reader, MemberReference method, out bool takesText)
    {
        var signature = reader.GetBlobReader(method.Signature);
        if (signature.ReadSignatureHeader().IsGeneric) signature.ReadCompressedInteger();
        var count = signature.ReadCompressedInteger();
        var result = signature.ReadSignatureTypeCode();
        if (result == SignatureTypeCode.TypeHandle) signature.ReadTypeHandle();
        takesText = count > 0 && result is SignatureTypeCode.Void or SignatureTypeCode.TypeHandle && signature.ReadSignatureTypeCode() == SignatureTypeCode.String;
        return count;
    }
}
