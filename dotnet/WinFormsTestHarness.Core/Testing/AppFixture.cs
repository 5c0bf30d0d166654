using WinFormsTestHarness.Core.App;
using WinFormsTestHarness.Core.Exceptions;

namespace WinFormsTestHarness.Core.Testing;

/// <summary>All of WinFormsTestBase that is not NUnit's, from which a base class for another framework can be made.</summary>
public sealed class AppFixture
{
    private AppInstance? _app;
    private string? _firstFailure;

    /// <summary>The running app.</summary>
    public AppInstance App => _app ?? throw new InvalidOperationException("The app is not running.");

    /// <summary>Starts the app. <paramref name="name"/> is what the journal calls its tests.</summary>
    public void Start(LaunchConfig config, string name) => _app = AppInstance.LaunchAsync(config, name).GetAwaiter().GetResult();

    /// <summary>Hands each file of a failed test's evidence to <paramref name="attach"/>, with a description.</summary>
    /// <exception cref="WinFormsTestHarnessException">The test had passed, but the app crashed or hung over its last action.</exception>
    public void EndTest(bool hasFailed, string testName, Action<string, string> attach)
    {
        if (hasFailed)
        {
            Report(testName, attach);
            return;
        }

        try
        {
            App.CheckHealthAsync().GetAwaiter().GetResult();
        }
        catch (WinFormsTestHarnessException)
        {
            Report(testName, attach);
            throw;
        }
    }

    /// <summary>Closes the app, if it was started.</summary>
    public void Stop()
    {
        var app = _app;
        _app = null;
        app?.CloseAsync(_firstFailure).GetAwaiter().GetResult();
    }

    private void Report(string testName, Action<string, string> attach)
    {
        _firstFailure ??= $"{testName} failed";
        try
        {
            var report = App.CaptureFailureReportAsync().GetAwaiter().GetResult();
            foreach (var (file, description) in new[] { (report.ScreenshotPath, "Screenshot"), (report.UiaTreePath, "Element tree") })
            {
                if (file is not null)
                {
                    attach(file, description);
                }
            }
        }
        catch (WinFormsTestHarnessException error)
        {
            // The test's own failure is the one to show.
            Console.WriteLine($"No evidence of the failure: {error.Message}");
        }
    }
}
