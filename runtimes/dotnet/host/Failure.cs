using System;
using System.Linq;

namespace Redcheck.Host;

/// <summary>See <c>Failure</c> in src/model/trial.ts.</summary>
sealed class Failure(string kind, string message)
{
    const int MostCharacters = 2000;

    /// <summary>How the names of the exceptions begin with which frameworks and libraries say that a check has failed.</summary>
    static readonly string[] Assertions =
    [
        "Xunit.Sdk.",
        "NUnit.Framework.AssertionException",
        "NUnit.Framework.MultipleAssertException",
        "Microsoft.VisualStudio.TestTools.UnitTesting.AssertFailedException",
        "FluentAssertions.",
        "AwesomeAssertions.",
        "Shouldly.",
        "Moq.MockException",
        "NSubstitute.Exceptions.ReceivedCallsException",
        "NSubstitute.Exceptions.CallSequenceNotFoundException",
        "FakeItEasy.ExpectationException",
        "FluentValidation.TestHelper.ValidationTestException",
        "VerifyException",
    ];

    public readonly string Kind = kind;
    public readonly string Message = message.Length > MostCharacters ? message[..MostCharacters] : message;

    public static Failure Of(Exception error) => Of(error?.GetType().FullName ?? "", error?.Message ?? "");

    public static Failure Of(string type, string message) =>
        type switch
        {
            "Xunit.Sdk.TestTimeoutException" => new("timeout", message),
            not ("Xunit.Sdk.TestClassException" or "Xunit.Sdk.TestPipelineException")
                when Assertions.Any(start => type.StartsWith(start, StringComparison.Ordinal)) => new("assertion", message),
            _ => new("crash", $"{type}: {message}"),
        };

    /// <summary>For an exception and those inside it, outermost first. A wrapper is judged by what it holds.</summary>
    public static Failure Of(string[] types, string[] messages)
    {
        var first = Math.Max(0, Array.FindIndex(types, type => type is not ("System.AggregateException" or "System.Reflection.TargetInvocationException")));
        return Of(types[first] ?? "", messages[first] ?? "");
    }
}
