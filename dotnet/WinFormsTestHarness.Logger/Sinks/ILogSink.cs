namespace WinFormsTestHarness.Logger.Sinks;

/// <summary>Somewhere to write lines. Only the pipeline's thread uses a sink.</summary>
internal interface ILogSink : IDisposable
{
    bool IsConnected { get; }

    /// <summary>Tries to connect, unless it is connected, it is too soon, or it has given up.</summary>
    void ConnectIfDue(CancellationToken stop);

    /// <summary>Writes all of the lines, or throws.</summary>
    void Write(IReadOnlyList<string> lines);
}
