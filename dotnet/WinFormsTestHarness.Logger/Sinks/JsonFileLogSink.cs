using System.Diagnostics;
using System.Globalization;
using System.Text;
using WinFormsTestHarness.Logger.Internal;

namespace WinFormsTestHarness.Logger.Sinks;

/// <summary>A file that is made at the first write, and renamed to NAME.1, NAME.2 and so on when full.</summary>
internal sealed class JsonFileLogSink(string? path, long maxBytes) : ILogSink
{
    private string? _path = path is { Length: > 0 } ? path : null;
    private FileStream? _file;

    public bool IsConnected => true;

    public void ConnectIfDue(CancellationToken stop)
    {
    }

    public void Write(IReadOnlyList<string> lines)
    {
        // The app may change its working directory later.
        var file = _path = Path.GetFullPath(_path ?? DefaultPath());
        foreach (var line in lines)
        {
            _file ??= Open(file);
            if (_file.Position > 0 && _file.Position >= maxBytes)
            {
                Dispose();
                // While a reader keeps it from being renamed, the file grows on.
                Guard.Run(() => File.Move(file, FreeName(file)));
                _file = Open(file);
            }

            var bytes = Encoding.UTF8.GetBytes(line + "\n");
            _file.Write(bytes, 0, bytes.Length);
        }

        _file?.Flush();
    }

    public void Dispose()
    {
        var file = _file;
        _file = null;
        file?.Dispose();
    }

    private static FileStream Open(string file)
    {
        Directory.CreateDirectory(Path.GetDirectoryName(file) ?? file);
        return new FileStream(file, FileMode.Append, FileAccess.Write, FileShare.ReadWrite | FileShare.Delete);
    }

    private static string FreeName(string file) => Enumerable.Range(1, int.MaxValue)
        .Select(number => Path.ChangeExtension(file, number + Path.GetExtension(file)))
        .First(name => !File.Exists(name));

    private static string DefaultPath()
    {
        using var process = Process.GetCurrentProcess();
        var moment = DateTime.Now.ToString("yyyyMMdd_HHmmss", CultureInfo.InvariantCulture);
        return Path.Combine(Path.GetTempPath(), "WinFormsTestHarness", "logs", $"applog_{moment}_{process.Id}.ndjson");
    }
}
