using WinFormsTestHarness.Logger.Models;
using WinFormsTestHarness.Logger.Sinks;

namespace WinFormsTestHarness.Logger.Internal;

/// <summary>All that lives from Attach to Detach.</summary>
internal sealed class Attachment : IDisposable
{
    private readonly PasswordDetector _passwords;
    private readonly FormTracker _forms;

    public Attachment(LoggerConfig config)
    {
        var address = PipeAddress.FromEnvironment(config.RecordingEnginePid);
        // The file that wfth follows goes when wfth does, so it is no fallback for wfth's pipe.
        var path = config.FallbackFilePath ?? (address is null ? Environment.GetEnvironmentVariable("WFTH_APP_LOG") : null);
        var file = new JsonFileLogSink(path, config.MaxFallbackFileSizeBytes);
        _passwords = new PasswordDetector(config.MaskedControls);
        Pipeline = new LogPipeline(address is null ? null : new IpcLogSink(address, config), file, config);
        _forms = new FormTracker(Pipeline, new ControlWatcher(Pipeline, _passwords, config.MaxControlDepth), config);
        _forms.Start();
    }

    public LogPipeline Pipeline { get; }

    /// <summary>A control that the app knows by name alone.</summary>
    public ControlInfo Describe(string? name) => new(name ?? "", "", null, name is not null && _passwords.IsMasked(name));

    public void Dispose()
    {
        Guard.Run(_forms.Dispose);
        Pipeline.Dispose();
    }
}
