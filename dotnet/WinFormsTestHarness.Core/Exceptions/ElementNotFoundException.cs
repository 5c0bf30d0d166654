using WinFormsTestHarness.Shared;

namespace WinFormsTestHarness.Core.Exceptions;

/// <summary>No element matched in time, or several did.</summary>
public sealed class ElementNotFoundException : WinFormsTestHarnessException
{
    internal ElementNotFoundException(JsonObject failure)
        : base(failure)
    {
        var tried = failure.Items("tried").OfType<string>().ToList();
        Failures = tried.Count > 0 ? tried : [failure.Text("message") ?? Message];
    }

    /// <summary>What each strategy found.</summary>
    public IReadOnlyList<string> Failures { get; }
}
