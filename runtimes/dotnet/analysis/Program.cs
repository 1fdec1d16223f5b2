using System;
using System.IO;
using System.Linq;
using System.Runtime.Loader;
using System.Text;
using System.Text.Json;
using System.Threading.Tasks;
using Microsoft.CodeAnalysis.Text;

namespace Redcheck.Analysis;

sealed record Patch(string File, int Start, int End, string Replacement);

/// <summary>A project's folder and compiler command, and patches to its files.</summary>
sealed record Request(string Folder, string[] Args, Patch[] Patches, int Threads);

/// <summary>
/// <c>COMPILER REQUEST</c> runs a project's analysers on each patch, with the compiler in that folder. For each it prints
/// a line: the patch's index, and the error that fails the build or null.
/// </summary>
static class Program
{
    static void Main(string[] args)
    {
        foreach (var name in (string[])["Microsoft.CodeAnalysis.dll", "Microsoft.CodeAnalysis.CSharp.dll"])
            AssemblyLoadContext.Default.LoadFromAssemblyPath(Path.Combine(args[0], name));
        Answer(JsonSerializer.Deserialize<Request>(File.ReadAllText(args[1]), JsonSerializerOptions.Web));
    }

    static void Answer(Request request)
    {
        var inputs = Inputs.Read(request.Folder, request.Args);
        var trees = inputs.Compilation.SyntaxTrees.ToLookup(tree => tree.FilePath);
        var review = new Review(inputs, [.. request.Patches.Select(patch => trees[patch.File].First()).Distinct()]);
        Parallel.For(0, request.Patches.Length, new() { MaxDegreeOfParallelism = request.Threads }, index =>
        {
            var (file, start, end, replacement) = request.Patches[index];
            var tree = trees[file].First();
            // The offsets count a byte-order mark, and the compiler's do not.
            var mark = Encoding.UTF8.GetCharCount(File.ReadAllBytes(file)) - tree.Length;
            var error = review.ErrorOf(tree, new(TextSpan.FromBounds(start - mark, end - mark), replacement));
            Console.WriteLine(JsonSerializer.Serialize<object[]>([index, error]));
        });
    }
}
