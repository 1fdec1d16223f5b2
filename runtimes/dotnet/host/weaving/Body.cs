using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection.Emit;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;

namespace Redcheck.Host;

/// <summary>An instruction with its prefixes, and what is to come before it or instead of it.</summary>
sealed class Step
{
    public readonly List<byte> Before = [];
    public List<byte> Instead;
    public ILOpCode Code;
    public int Start, Operand, End, Token;
    public bool HasPrefix;
}

static class Code
{
    /// <summary>Adds an instruction of one byte with an operand of four.</summary>
    public static List<byte> With(this List<byte> code, ILOpCode instruction, int operand)
    {
        code.Add((byte)instruction);
        code.AddRange(BitConverter.GetBytes(operand));
        return code;
    }
}

/// <summary>A method's body, into which code can be put that leaves the stack as it finds it. See ECMA-335, II.25.4.</summary>
sealed class Body
{
    static readonly Dictionary<ILOpCode, OpCode> Instructions =
        typeof(OpCodes).GetFields().Select(field => (OpCode)field.GetValue(null)).ToDictionary(code => (ILOpCode)code.Value);

    readonly MethodBodyBlock block;
    readonly byte[] code;

    /// <summary>No branch leads into it.</summary>
    public readonly List<byte> Prologue = [];
    public readonly List<Step> Steps = [];

    public bool IsChanged => Prologue.Count > 0 || Steps.Any(step => step.Before.Count > 0 || step.Instead != null);

    public Body(MethodBodyBlock block)
    {
        (this.block, code) = (block, block.GetILBytes());
        for (int start = 0, at = 0; at < code.Length;)
        {
            var hasPrefix = at > start;
            var instruction = Instructions[(ILOpCode)(code[at] == 0xFE ? 0xFE00 | code[at + 1] : code[at])];
            var operand = at + instruction.Size;
            at = operand + instruction.OperandType switch
            {
                OperandType.InlineNone => 0,
                OperandType.ShortInlineBrTarget or OperandType.ShortInlineI or OperandType.ShortInlineVar => 1,
                OperandType.InlineVar => 2,
                OperandType.InlineI8 or OperandType.InlineR => 8,
                OperandType.InlineSwitch => 4 + 4 * BitConverter.ToInt32(code, operand),
                _ => 4,
            };
            if (instruction.OpCodeType == OpCodeType.Prefix) continue;
            var token = at - operand == 4 ? BitConverter.ToInt32(code, operand) : 0;
            Steps.Add(new Step { Code = (ILOpCode)instruction.Value, Start = start, Operand = operand, End = at, Token = token, HasPrefix = hasPrefix });
            start = at;
        }
    }

    /// <summary>Every branch is made long, so that each size is known before any distance is.</summary>
    public byte[] Encode()
    {
        var moved = new int[code.Length + 1];
        var size = Prologue.Count;
        foreach (var step in Steps)
        {
            moved[step.Start] = size;
            size += step.Before.Count + (step.Instead?.Count ?? (step.Code.IsBranch() ? 5 : step.End - step.Start));
        }
        moved[code.Length] = size;

        var regions = block.ExceptionRegions;
        var body = new BlobBuilder();
        const int fat = 0x3003, hasRegions = 0x08, clearsLocals = 0x10, fatRegions = 0x41;
        body.WriteUInt16((ushort)(fat | (regions.IsEmpty ? 0 : hasRegions) | (block.LocalVariablesInitialized ? clearsLocals : 0)));
        body.WriteUInt16((ushort)(block.MaxStack + 1));
        body.WriteInt32(size);
        body.WriteInt32(block.LocalSignature.IsNil ? 0 : MetadataTokens.GetToken(block.LocalSignature));
        body.WriteBytes(Prologue.ToArray());
        foreach (var step in Steps)
        {
            int Distance(int before) => moved[step.End + before] - moved[step.End];
            body.WriteBytes(step.Before.ToArray());
            if (step.Instead != null) body.WriteBytes(step.Instead.ToArray());
            else if (step.Code.IsBranch())
            {
                body.WriteByte((byte)step.Code.GetLongBranch());
                body.WriteInt32(Distance(step.End - step.Operand == 1 ? (sbyte)code[step.Operand] : step.Token));
            }
            else if (step.Code == ILOpCode.Switch)
            {
                body.WriteBytes(code, step.Start, 5);
                for (var at = step.Operand + 4; at < step.End; at += 4) body.WriteInt32(Distance(BitConverter.ToInt32(code, at)));
            }
            else body.WriteBytes(code, step.Start, step.End - step.Start);
        }

        if (regions.IsEmpty) return body.ToArray();
        body.Align(4);
        body.WriteInt32(fatRegions | (4 + 24 * regions.Length) << 8);
        foreach (var region in regions)
        {
            body.WriteInt32((int)region.Kind);
            foreach (var (start, length) in new[] { (region.TryOffset, region.TryLength), (region.HandlerOffset, region.HandlerLength) })
            {
                body.WriteInt32(moved[start]);
                body.WriteInt32(moved[start + length] - moved[start]);
            }
            body.WriteInt32(region.Kind switch
            {
                ExceptionRegionKind.Catch => MetadataTokens.GetToken(region.CatchType),
                ExceptionRegionKind.Filter => moved[region.FilterOffset],
                _ => 0,
            });
        }
        return body.ToArray();
    }
}
