using WinFormsTestHarness.Core.Abstraction;
using WinFormsTestHarness.Core.App;
using WinFormsTestHarness.Logger;

// Logs to the file that is named first. Given the sample too, it drives that from .NET 8.
TestLogger.Attach(new LoggerConfig { FallbackFilePath = args[0] });
TestLogger.Log("from the package");
if (args is [_, var sample])
{
    var patience = TimeSpan.FromSeconds(90);
    await using var app = await AppInstance.LaunchAsync(new() { ExePath = sample, DefaultTimeout = patience, LaunchTimeout = patience });
    TestLogger.Log(await app.Find(Strategy.ByAutomationId("lblStatus")).GetTextAsync());
}
