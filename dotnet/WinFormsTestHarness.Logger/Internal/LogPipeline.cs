using System.Collections.Concurrent;
using WinFormsTestHarness.Logger.Models;
using WinFormsTestHarness.Logger.Sinks;

namespace WinFormsTestHarness.Logger.Internal;

/// <summary>A bounded queue, and the thread that does all formatting, connecting and writing.</summary>
internal sealed class LogPipeline : IDisposable
{
    private const int BatchSize = 256;
    private const int DetachWaitMs = 500;
    private const int ExitWaitMs = 2000;

    private readonly ConcurrentQueue<LogEntry> _queue = new();
    private readonly CancellationTokenSource _stop = new();
    private readonly ILogSink? _primary;
    private readonly ILogSink _fallback;
    private readonly Thread _writer;
    private readonly int _capacity;
    private readonly int _intervalMs;
    private int _count;
    private int _dropped;

    public LogPipeline(ILogSink? primary, ILogSink fallback, LoggerConfig config)
    {
        _primary = primary;
        _fallback = fallback;
        _capacity = Math.Max(1, config.MaxQueueSize);
        _intervalMs = Math.Max(1, config.FlushIntervalMs);
        // A thread of its own keeps writing while the app has starved the pool.
        _writer = new Thread(Write) { IsBackground = true, Name = nameof(TestLogger) };
        AppDomain.CurrentDomain.ProcessExit += OnExit;
        AppDomain.CurrentDomain.UnhandledException += OnExit;
        _writer.Start();
    }

    public void Enqueue(LogEntry entry)
    {
        _queue.Enqueue(entry);
        if (Interlocked.Increment(ref _count) > _capacity && TryDequeue() is not null)
        {
            Interlocked.Increment(ref _dropped);
        }
    }

    public void Dispose() => Stop(DetachWaitMs);

    private void OnExit(object? sender, EventArgs e) => Guard.Run(() => Stop(ExitWaitMs));

    private void Stop(int waitMs)
    {
        _stop.Cancel();
        _writer.Join(waitMs);
    }

    private LogEntry? TryDequeue()
    {
        if (_queue.TryDequeue(out var entry))
        {
            Interlocked.Decrement(ref _count);
        }

        return entry;
    }

    private void Write()
    {
        do
        {
            Guard.Run(FlushQueue);
        }
        while (!_stop.Token.WaitHandle.WaitOne(_intervalMs));
        Guard.Run(FlushQueue);
        Guard.Run(() => _primary?.Dispose());
        Guard.Run(_fallback.Dispose);
        AppDomain.CurrentDomain.ProcessExit -= OnExit;
        AppDomain.CurrentDomain.UnhandledException -= OnExit;
    }

    private void FlushQueue()
    {
        var lines = new List<string>();
        do
        {
            Guard.Run(() => _primary?.ConnectIfDue(_stop.Token));
            lines.Clear();
            if (Interlocked.Exchange(ref _dropped, 0) is > 0 and var dropped)
            {
                lines.Add(LogEntry.Custom($"TestLogger dropped {dropped} entries because its queue was full").ToJson());
            }

            while (lines.Count < BatchSize && TryDequeue() is { } entry)
            {
                lines.Add(entry.ToJson());
            }

            if (lines.Count > 0 && !(_primary is { IsConnected: true } && Guard.Run(() => _primary.Write(lines))))
            {
                _fallback.Write(lines);
            }
        }
        while (lines.Count == BatchSize);
    }
}
