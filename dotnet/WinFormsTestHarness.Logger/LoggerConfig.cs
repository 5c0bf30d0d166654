namespace WinFormsTestHarness.Logger;

/// <summary>Settings for <see cref="TestLogger.Attach"/>, which reads them once.</summary>
public sealed class LoggerConfig
{
    /// <summary>New settings with every default.</summary>
    public static LoggerConfig Default => new();

    /// <summary>The recorder's process id, in place of the variable WFTH_RECORDER_PID.</summary>
    public int? RecordingEnginePid { get; set; }

    /// <summary>How long entries are held back while the pipe is first looked for.</summary>
    public int PipeConnectTimeoutMs { get; set; } = 3000;

    /// <summary>How many entries may wait to be written. Past that, the oldest are dropped and counted.</summary>
    public int MaxQueueSize { get; set; } = 10000;

    /// <summary>How often waiting entries are written.</summary>
    public int FlushIntervalMs { get; set; } = 100;

    /// <summary>Where entries go while there is no pipe. By default a new file in %TEMP%\WinFormsTestHarness\logs.</summary>
    public string? FallbackFilePath { get; set; }

    /// <summary>The size at which that file is renamed and a new one begun.</summary>
    public long MaxFallbackFileSizeBytes { get; set; } = 50 * 1024 * 1024;

    /// <summary>The time between attempts to get the pipe back.</summary>
    public int ReconnectIntervalMs { get; set; } = 5000;

    /// <summary>How many such attempts may fail in a row.</summary>
    public int MaxReconnectAttempts { get; set; } = 10;

    /// <summary>Whether the events of every form's controls are logged.</summary>
    public bool AutoWatchControls { get; set; } = true;

    /// <summary>Whether it is logged that forms open and close.</summary>
    public bool TrackForms { get; set; } = true;

    /// <summary>How deep below a form controls are watched.</summary>
    public int MaxControlDepth { get; set; } = 20;

    /// <summary>The names of controls whose values are masked, besides password boxes.</summary>
    public ICollection<string> MaskedControls { get; } = new List<string>();

    internal LoggerConfig Copy() => (LoggerConfig)MemberwiseClone();
}
