using WinFormsTestHarness.Shared;

namespace WinFormsTestHarness.Core.Exceptions;

/// <summary>An assertion did not hold in time.</summary>
public sealed class AssertionException : WinFormsTestHarnessException
{
    internal AssertionException(JsonObject failure)
        : base(failure)
    {
        Expected = failure.Text("expected");
        Actual = failure.Text("actual");
    }

    /// <summary>What was demanded.</summary>
    public string? Expected { get; }

    /// <summary>What was seen last.</summary>
    public string? Actual { get; }
}
