using System.Diagnostics;
using System.IO.Pipes;
using System.Security.Principal;
using System.Text;
using WinFormsTestHarness.Logger.Internal;
using WinFormsTestHarness.Shared;

namespace WinFormsTestHarness.Logger.Sinks;

/// <summary>The app's end of the recorder's pipe.</summary>
internal sealed class IpcLogSink(PipeAddress address, LoggerConfig config) : ILogSink
{
    /// <summary>How long a recorder may leave a read or a write hanging before it counts as gone.</summary>
    private const int PatienceMs = 10000;
    private const int ConnectSliceMs = 20;
    private const int LongestReply = 4096;

    private readonly Stopwatch _sinceAttempt = new();
    private NamedPipeClientStream? _pipe;
    private int _reconnects;

    public bool IsConnected => _pipe is not null;

    public void ConnectIfDue(CancellationToken stop)
    {
        var isFirst = !_sinceAttempt.IsRunning;
        var isDue = _reconnects < config.MaxReconnectAttempts && _sinceAttempt.ElapsedMilliseconds >= config.ReconnectIntervalMs;
        if (IsConnected || !(isFirst || isDue))
        {
            return;
        }

        _reconnects += isFirst ? 0 : 1;
        // Whoever holds the pipe's name may learn who we are, but not act as us.
        var pipe = _pipe = new(".", address.Name, PipeDirection.InOut, PipeOptions.Asynchronous, TokenImpersonationLevel.Identification);
        if (Guard.Run(() => Connect(pipe, isFirst ? config.PipeConnectTimeoutMs : 0, stop)) && Guard.Run(() => ShakeHands(pipe)))
        {
            _reconnects = 0;
            _sinceAttempt.Restart();
        }
        else
        {
            Drop();
        }
    }

    public void Write(IReadOnlyList<string> lines)
    {
        try
        {
            Send(_pipe ?? throw new IOException("the pipe is not connected"), string.Join("\n", lines));
        }
        catch
        {
            Drop();
            throw;
        }
    }

    public void Dispose()
    {
        if (IsConnected)
        {
            Guard.Run(() => Write([new JsonObject { ["type"] = "bye" }.ToString()]));
            Drop();
        }
    }

    private static void Connect(NamedPipeClientStream pipe, int timeoutMs, CancellationToken stop)
    {
        // In slices, because Connect can't be stopped, and on .NET Framework spins while there is no pipe.
        for (var waited = Stopwatch.StartNew(); !pipe.IsConnected;)
        {
            try
            {
                pipe.Connect(ConnectSliceMs);
            }
            catch (TimeoutException) when (waited.ElapsedMilliseconds < timeoutMs && !stop.IsCancellationRequested)
            {
                stop.WaitHandle.WaitOne(5 * ConnectSliceMs);
            }
        }
    }

    private void ShakeHands(Stream pipe)
    {
        var ours = PipeAddress.NewNonce();
        Send(pipe, new JsonObject { ["type"] = "hello", ["version"] = 1, ["nonce"] = ours }.ToString());
        var theirs = Receive(pipe).Text("nonce") ?? throw new IOException("the recorder sent no challenge");
        var expected = address.Proof("server", ours, theirs);
        Send(pipe, new JsonObject { ["type"] = "response", ["proof"] = address.Proof("client", ours, theirs) }.ToString());
        var message = Receive(pipe);
        if (message.Text("proof") != expected)
        {
            throw new IOException("the pipe is not the recorder's");
        }

        for (; message.Text("type") == "sync_request"; message = Receive(pipe))
        {
            Send(pipe, new JsonObject { ["type"] = "sync_response", ["clientTs"] = PreciseTimestamp.NowIso8601 }.ToString());
        }
    }

    private static void Send(Stream pipe, string lines)
    {
        var bytes = Encoding.UTF8.GetBytes(lines + "\n");
        Await(pipe.WriteAsync(bytes, 0, bytes.Length));
    }

    // The recorder sends one line and then waits, so a read never holds a part of the next.
    private static JsonObject Receive(Stream pipe)
    {
        var buffer = new byte[LongestReply];
        var length = 0;
        while (length == 0 || buffer[length - 1] != '\n')
        {
            var read = pipe.ReadAsync(buffer, length, buffer.Length - length);
            Await(read);
            length += read.Result > 0 ? read.Result : throw new IOException("the recorder closed the pipe");
        }

        return JsonReader.ReadObject(Encoding.UTF8.GetString(buffer, 0, length));
    }

    private static void Await(Task task)
    {
        if (!task.Wait(PatienceMs))
        {
            // Closing the pipe will fail it, which the app must not hear of as an unobserved exception.
            task.ContinueWith(it => it.Exception, TaskScheduler.Default);
            throw new TimeoutException("the recorder does not answer");
        }
    }

    private void Drop()
    {
        var pipe = _pipe;
        _pipe = null;
        _sinceAttempt.Restart();
        Guard.Run(() => pipe?.Dispose());
    }
}
