using System;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Linq;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Text;

namespace Redcheck.Host;

/// <summary>
/// An assembly's file, which can gain references and new bodies. These and a new copy of the metadata go at the end of its
/// last section, so that every token, resource and symbol stays valid. See ECMA-335, II.22 and II.24.
/// </summary>
sealed class Image
{
    public const string HooksAssembly = "Redcheck";
    const int TableCount = (int)TableIndex.GenericParamConstraint + 1, TablesHeader = 24;

    readonly byte[] file, metadata;
    readonly PEReader image;
    readonly SectionHeader last;
    readonly BlobBuilder tail = new();
    readonly Dictionary<string, BlobBuilder> streams = [];
    readonly BlobBuilder[] rows = new BlobBuilder[TableCount];
    readonly int versionEnd, tablesStart, stringSize, blobSize;
    readonly EntityHandle hooks;

    public readonly MetadataReader Reader;

    public Image(byte[] bytes)
    {
        (file, image) = (bytes, new PEReader(ImmutableArray.Create(bytes)));
        (Reader, metadata, last) = (image.GetMetadataReader(), image.GetMetadata().GetContent().ToArray(), image.PEHeaders.SectionHeaders[^1]);
        versionEnd = 16 + BitConverter.ToInt32(metadata, 12);
        for (int left = metadata[versionEnd + 2], at = versionEnd + 4; left > 0; left--)
        {
            var (start, size) = (BitConverter.ToInt32(metadata, at), BitConverter.ToInt32(metadata, at + 4));
            var name = Encoding.ASCII.GetString(metadata, at + 8, Array.IndexOf(metadata, (byte)0, at + 8) - at - 8);
            (streams[name] = new BlobBuilder()).WriteBytes(metadata, start, size);
            if (name == "#~") tablesStart = start;
            at += 8 + Align(name.Length + 1, 4);
        }
        var wideHeaps = metadata[tablesStart + 6];
        (stringSize, blobSize) = ((wideHeaps & 1) == 0 ? 2 : 4, (wideHeaps & 4) == 0 ? 2 : 4);
        var assembly = AddRow(TableIndex.AssemblyRef, (0, 4), (0, 4), (0, 4), (0, blobSize), Text(HooksAssembly), (0, stringSize), (0, blobSize));
        hooks = AddType(assembly, nameof(Redcheck), nameof(Hooks));
    }

    public MethodBodyBlock BodyOf(MethodDefinition method) => image.GetMethodBody(method.RelativeVirtualAddress);

    public void SetBody(MethodDefinitionHandle method, byte[] body)
    {
        Overwrite(TableIndex.MethodDef, method, BitConverter.GetBytes(Append(body)));
    }

    public void SetAttributes(TypeDefinitionHandle type, TypeAttributes attributes) => Overwrite(TableIndex.TypeDef, type, BitConverter.GetBytes((int)attributes));

    public void SetAttributes(FieldDefinitionHandle field, FieldAttributes attributes) => Overwrite(TableIndex.Field, field, BitConverter.GetBytes((ushort)attributes));

    /// <summary>A type of the assembly that declares attributes, which every assembly refers to.</summary>
    public EntityHandle AddCoreType(string space, string name)
    {
        var core = Reader.TypeReferences.Select(Reader.GetTypeReference).First(type => Reader.GetString(type.Name) is "Object" or "CompilationRelaxationsAttribute");
        return AddType(core.ResolutionScope, space, name);
    }

    /// <summary>The token of a static method of <see cref="Hooks"/>.</summary>
    public int AddHook(string name, int parameters, Action<ReturnTypeEncoder> result, Action<ParametersEncoder> takes)
    {
        var signature = new BlobBuilder();
        new BlobEncoder(signature).MethodSignature().Parameters(parameters, result, takes);
        var parent = (CodedIndex.MemberRefParent(hooks), Reader.GetTableRowSize(TableIndex.MemberRef) - stringSize - blobSize);
        return MetadataTokens.GetToken(AddRow(TableIndex.MemberRef, parent, Text(name), Blob(signature)));
    }

    /// <summary>The token by which a type's own methods name it, with its type arguments.</summary>
    public int AddSelf(TypeDefinitionHandle handle)
    {
        var type = Reader.GetTypeDefinition(handle);
        var arity = type.GetGenericParameters().Count;
        if (arity == 0) return MetadataTokens.GetToken(handle);
        var signature = new BlobBuilder();
        var isValue = !type.BaseType.IsNil && Names.TypeOf(Reader, type.BaseType).Name == "System.ValueType";
        var arguments = new BlobEncoder(signature).TypeSpecificationSignature().GenericInstantiation(handle, arity, isValue);
        for (var index = 0; index < arity; index++) arguments.AddArgument().GenericTypeParameter(index);
        return MetadataTokens.GetToken(AddRow(TableIndex.TypeSpec, Blob(signature)));
    }

    public byte[] Encode()
    {
        var root = EncodeMetadata();
        var rootAddress = Append(root);
        var headers = image.PEHeaders;
        tail.WriteBytes(0, Align(tail.Count, headers.PEHeader.FileAlignment) - tail.Count);
        byte[] woven = [.. file.AsSpan(0, last.PointerToRawData + last.SizeOfRawData), .. tail.ToArray()];
        void Set(int at, int value) => BitConverter.GetBytes(value).CopyTo(woven, at);

        var size = last.SizeOfRawData + tail.Count;
        var section = headers.PEHeaderStartOffset + headers.CoffHeader.SizeOfOptionalHeader + 40 * (headers.SectionHeaders.Length - 1);
        Set(section + 8, size);
        Set(section + 16, size);
        Set(section + 36, (int)(last.SectionCharacteristics & ~SectionCharacteristics.MemDiscardable));
        Set(headers.PEHeaderStartOffset + 56, Align(last.VirtualAddress + size, headers.PEHeader.SectionAlignment));
        // A signature lay after the last section.
        var certificates = headers.PEHeaderStartOffset + (headers.PEHeader.Magic == PEMagic.PE32 ? 128 : 144);
        Set(certificates, 0);
        Set(certificates + 4, 0);
        Set(headers.CorHeaderStartOffset + 8, rootAddress);
        Set(headers.CorHeaderStartOffset + 12, root.Length);
        return woven;
    }

    byte[] EncodeMetadata()
    {
        var tables = Enumerable.Range(0, TableCount).Select(table => (TableIndex)table).Where(table => CountOf(table) > 0).ToArray();
        var stream = streams["#~"] = new BlobBuilder();
        stream.WriteBytes(metadata, tablesStart, 8);
        stream.WriteInt64(tables.Sum(table => 1L << (int)table));
        stream.WriteBytes(metadata, tablesStart + 16, TablesHeader - 16);
        foreach (var table in tables) stream.WriteInt32(CountOf(table));
        foreach (var table in tables)
        {
            var size = Reader.GetTableRowCount(table) * Reader.GetTableRowSize(table);
            if (size > 0) stream.WriteBytes(metadata, Reader.GetTableMetadataOffset(table), size);
            rows[(int)table]?.WriteContentTo(stream);
        }
        stream.WriteInt32(0);

        var root = new BlobBuilder();
        root.WriteBytes(metadata, 0, versionEnd + 4);
        var start = root.Count + streams.Keys.Sum(name => 8 + Align(name.Length + 1, 4));
        foreach (var (name, content) in streams)
        {
            content.Align(4);
            root.WriteInt32(start);
            root.WriteInt32(content.Count);
            root.WriteUTF8(name + "\0");
            root.Align(4);
            start += content.Count;
        }
        foreach (var content in streams.Values) content.WriteContentTo(root);

        var bytes = root.ToArray();
        using var provider = MetadataReaderProvider.FromMetadataImage(ImmutableArray.Create(bytes));
        var check = provider.GetMetadataReader();
        return tables.All(table => check.GetTableRowSize(table) == Reader.GetTableRowSize(table)) ? bytes : throw TooFull();
    }

    EntityHandle AddType(EntityHandle scope, string space, string name) =>
        AddRow(TableIndex.TypeRef, (CodedIndex.ResolutionScope(scope), Reader.GetTableRowSize(TableIndex.TypeRef) - 2 * stringSize), Text(name), Text(space));

    EntityHandle AddRow(TableIndex table, params (int Value, int Size)[] columns)
    {
        var added = rows[(int)table] ??= new BlobBuilder();
        foreach (var (value, size) in columns)
        {
            if (size == 2 && value > ushort.MaxValue) throw TooFull();
            added.WriteReference(value, isSmall: size == 2);
        }
        return MetadataTokens.EntityHandle(table, CountOf(table));
    }

    int CountOf(TableIndex table) => Reader.GetTableRowCount(table) + (rows[(int)table]?.Count / Reader.GetTableRowSize(table) ?? 0);

    (int, int) Text(string text)
    {
        var offset = streams["#Strings"].Count;
        streams["#Strings"].WriteUTF8(text + "\0");
        return (offset, stringSize);
    }

    (int, int) Blob(BlobBuilder content)
    {
        var heap = streams["#Blob"];
        var offset = heap.Count;
        heap.WriteCompressedInteger(content.Count);
        content.WriteContentTo(heap);
        return (offset, blobSize);
    }

    /// <summary>Writes over the first column of a row.</summary>
    void Overwrite(TableIndex table, EntityHandle row, byte[] value) =>
        value.CopyTo(metadata, Reader.GetTableMetadataOffset(table) + (MetadataTokens.GetRowNumber(row) - 1) * Reader.GetTableRowSize(table));

    /// <summary>Gives the address at which the bytes will lie.</summary>
    int Append(byte[] bytes)
    {
        tail.Align(4);
        var address = last.VirtualAddress + last.SizeOfRawData + tail.Count;
        tail.WriteBytes(bytes);
        return address;
    }

    static int Align(int size, int unit) => (size + unit - 1) / unit * unit;

    static Exception TooFull() => new NotSupportedException("A table of the assembly is within a few rows of needing wider indexes.");
}
