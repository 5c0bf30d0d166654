using WinFormsTestHarness.Shared;

namespace WinFormsTestHarness.Core.App;

/// <summary>What the app looked like at one moment, without secrets.</summary>
public sealed class FailureReport
{
    internal FailureReport(JsonObject report)
    {
        ScreenshotPath = report.Text("screenshot");
        UiaTreePath = report.Text("tree");
        UiaTreeJson = report.Text("treeJson");
        AppLogEntries = report.Items("appLog").Select(JsonWriter.Write).ToList();
    }

    /// <summary>When it was made.</summary>
    public DateTimeOffset Timestamp { get; } = DateTimeOffset.UtcNow;

    /// <summary>A picture of the app, unless it has exited.</summary>
    public string? ScreenshotPath { get; }

    /// <summary>The file that holds <see cref="UiaTreeJson"/>.</summary>
    public string? UiaTreePath { get; }

    /// <summary>Its elements, unless it has exited or hangs.</summary>
    public string? UiaTreeJson { get; }

    /// <summary>The last entries of its log, each a line of JSON.</summary>
    public IReadOnlyList<string> AppLogEntries { get; }
}
