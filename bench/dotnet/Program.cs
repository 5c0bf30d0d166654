using System.Diagnostics;
using WinFormsTestHarness.Logger;

namespace LoggerBench;

/// <summary>Measures what the logger adds to the UI thread's time for one event.</summary>
internal static class Program
{
    private const int Batches = 200;
    private const int BatchSize = 200;

    [STAThread]
    private static int Main()
    {
        var probe = new Probe { Name = "probe" };
        using var form = new Form { Name = "Bench", Controls = { probe } };
        form.Show();
        probe.Text = "見本のテキスト";
        (string Name, Action Raise)[] events =
        [
            ("Click", probe.RaiseClick),
            ("TextChanged", probe.RaiseTextChanged),
            ("LogEvent", () => TestLogger.LogEvent("probe", "Custom", "value")),
            ("LogPropertyChanged", () => TestLogger.LogPropertyChanged("probe", "Count", 1, 2)),
        ];
        var without = events.Select(it => Measure(it.Raise)).ToArray();

        var file = Path.GetTempFileName();
        TestLogger.Attach(new LoggerConfig { FallbackFilePath = file, MaxFallbackFileSizeBytes = long.MaxValue });
        Application.RaiseIdle(EventArgs.Empty);
        var with = events.Select(it => Measure(it.Raise)).ToArray();
        TestLogger.Detach();
        var written = CountLines(file);
        File.Delete(file);

        Console.WriteLine($"Microseconds added to an event, over {Batches} batches of {BatchSize}; {written} lines were written");
        for (var index = 0; index < events.Length; index++)
        {
            double Added(int percentile) => with[index][Batches * percentile / 100] - without[index][Batches * percentile / 100];
            Console.WriteLine($"{events[index].Name,-20} median {Added(50),6:F2}   90th percentile {Added(90),6:F2}");
        }

        if (written == 0)
        {
            Console.Error.WriteLine("Nothing was logged. Build with -p:E2ETestEnabled=true.");
        }

        return written == 0 ? 1 : 0;
    }

    /// <summary>The microseconds of one call in each batch, in order of size. Pauses let the writer keep up.</summary>
    private static double[] Measure(Action raise)
    {
        var times = new double[Batches];
        for (var batch = 0; batch < Batches; batch++)
        {
            var start = Stopwatch.GetTimestamp();
            for (var call = 0; call < BatchSize; call++)
            {
                raise();
            }

            times[batch] = Stopwatch.GetElapsedTime(start).TotalMicroseconds / BatchSize;
            Thread.Sleep(10);
        }

        Array.Sort(times);
        return times;
    }

    private static int CountLines(string file)
    {
        using var reader = new StreamReader(File.Open(file, FileMode.Open, FileAccess.Read, FileShare.ReadWrite));
        return reader.ReadToEnd().Count(c => c == '\n');
    }

    private sealed class Probe : TextBox
    {
        public void RaiseClick() => OnClick(EventArgs.Empty);

        public void RaiseTextChanged() => OnTextChanged(EventArgs.Empty);
    }
}
