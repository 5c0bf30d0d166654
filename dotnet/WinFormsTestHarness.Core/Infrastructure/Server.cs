using System.Collections.Concurrent;
using System.ComponentModel;
using System.Diagnostics;
using System.Text;
using WinFormsTestHarness.Core.Exceptions;
using WinFormsTestHarness.Shared;

namespace WinFormsTestHarness.Core.Infrastructure;

/// <summary>A running <c>wfth serve</c>. It ends, with its app, when its input closes: also when this process is killed.</summary>
internal sealed class Server : IDisposable
{
    private const double Protocol = 1;
    private const int LastErrorLines = 20;
    private const int ExitWaitMs = 15000;

    private readonly SemaphoreSlim _turn = new(1);
    private readonly ConcurrentQueue<string> _errors = new();
    private readonly Process _process;
    private int _isDisposed;

    private Server(Process process)
    {
        _process = process;
        _process.ErrorDataReceived += (_, line) => Remember(line.Data);
        _process.BeginErrorReadLine();
    }

    public static async Task<Server> StartAsync(string program)
    {
        var utf8 = new UTF8Encoding(false);
        var start = new ProcessStartInfo(program, "serve")
        {
            UseShellExecute = false,
            CreateNoWindow = true,
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
            StandardOutputEncoding = utf8,
            StandardErrorEncoding = utf8,
        };
        Server server;
        try
        {
            server = new Server(Process.Start(start) ?? throw new Win32Exception());
        }
        catch (Win32Exception error)
        {
            throw new WinFormsTestHarnessException(
                $"Can't start {program}: {error.Message}. Put wfth on PATH, or name it in WFTH_EXE or LaunchConfig.WfthPath.", error);
        }

        try
        {
            var version = (await server.ReceiveAsync().ConfigureAwait(false)).Get("protocol");
            return Protocol.Equals(version)
                ? server
                : throw new WinFormsTestHarnessException($"{program} speaks protocol {version}, and this package {Protocol}. Update the older one.");
        }
        catch
        {
            server.Dispose();
            throw;
        }
    }

    /// <summary>Sends one request and returns the value of its reply. wfth keeps every deadline.</summary>
    public async Task<object?> AskAsync(string op, JsonObject request)
    {
        request["op"] = op;
        await _turn.WaitAsync().ConfigureAwait(false);
        try
        {
            if (_isDisposed != 0)
            {
                throw new WinFormsTestHarnessException("The app has been closed.");
            }

            await SendAsync(request).ConfigureAwait(false);
            var reply = await ReceiveAsync().ConfigureAwait(false);
            return reply.Get("error") is JsonObject failure ? throw WinFormsTestHarnessException.Of(failure) : reply.Get("value");
        }
        finally
        {
            _turn.Release();
        }
    }

    public void Dispose()
    {
        if (Interlocked.Exchange(ref _isDisposed, 1) != 0)
        {
            return;
        }

        try
        {
            _process.StandardInput.BaseStream.Dispose();
            if (!_process.WaitForExit(ExitWaitMs))
            {
                _process.Kill();
            }
        }
        catch (Exception error) when (error is IOException or InvalidOperationException or Win32Exception)
        {
            // It has ended already.
        }

        _process.Dispose();
    }

    private async Task SendAsync(JsonObject request)
    {
        // As bytes, because .NET Framework's writer uses the console's code page.
        var bytes = Encoding.UTF8.GetBytes(request + "\n");
        var input = _process.StandardInput.BaseStream;
        try
        {
            await input.WriteAsync(bytes, 0, bytes.Length).ConfigureAwait(false);
            await input.FlushAsync().ConfigureAwait(false);
        }
        catch (IOException error)
        {
            throw Ended(error);
        }
    }

    private async Task<JsonObject> ReceiveAsync()
    {
        string line;
        do
        {
            line = await _process.StandardOutput.ReadLineAsync().ConfigureAwait(false) ?? throw Ended(null);
        }
        while (line.Length == 0);
        try
        {
            return JsonReader.ReadObject(line);
        }
        catch (FormatException error)
        {
            throw new WinFormsTestHarnessException($"{_process.StartInfo.FileName} does not answer as wfth does: {line}", error);
        }
    }

    private WinFormsTestHarnessException Ended(Exception? cause)
    {
        var code = _process.WaitForExit(ExitWaitMs) ? $" with code {_process.ExitCode}" : "";
        return new($"wfth ended{code}.\n{string.Join("\n", _errors)}".TrimEnd(), cause);
    }

    private void Remember(string? line)
    {
        if (line is not null)
        {
            _errors.Enqueue(line);
        }

        if (_errors.Count > LastErrorLines)
        {
            _errors.TryDequeue(out _);
        }
    }
}
