using WinFormsTestHarness.Shared;

namespace WinFormsTestHarness.Core.Exceptions;

/// <summary>A step failed, or could not be run. The message is wfth's whole report.</summary>
public class WinFormsTestHarnessException : Exception
{
    /// <summary>A failure with nothing more to tell.</summary>
    public WinFormsTestHarnessException(string message, Exception? innerException = null)
        : base(message, innerException)
    {
    }

    internal WinFormsTestHarnessException(JsonObject failure)
        : base(failure.Text("report"))
    {
        Kind = failure.Text("kind") ?? Kind;
        ScreenshotPath = failure.Text("screenshot");
    }

    /// <summary>wfth's word for what went wrong, such as <c>crash</c>, <c>hang</c>, <c>app_not_found</c> or <c>invalid</c>.</summary>
    public string Kind { get; } = "other";

    /// <summary>A picture of the app at that moment, if one could be taken.</summary>
    public string? ScreenshotPath { get; }

    internal static WinFormsTestHarnessException Of(JsonObject failure) => failure.Text("kind") switch
    {
        "element_not_found" or "ambiguous" => new ElementNotFoundException(failure),
        "action" => new ActionFailedException(failure),
        "expectation" => new AssertionException(failure),
        _ => new WinFormsTestHarnessException(failure),
    };
}
