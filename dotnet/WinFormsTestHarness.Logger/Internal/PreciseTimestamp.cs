using System.Diagnostics;
using System.Globalization;

namespace WinFormsTestHarness.Logger.Internal;

/// <summary>A moment that is cheap to take, and is put into words later on another thread.</summary>
internal readonly struct PreciseTimestamp
{
    private static readonly DateTime s_origin = DateTime.UtcNow;
    private static readonly long s_originCount = Stopwatch.GetTimestamp();

    private readonly long _count;

    private PreciseTimestamp(long count) => _count = count;

    public static PreciseTimestamp Now => new(Stopwatch.GetTimestamp() - s_originCount);

    public static string NowIso8601 => Now.ToString();

    public override string ToString()
    {
        var ticks = (long)(_count * ((double)TimeSpan.TicksPerSecond / Stopwatch.Frequency));
        return s_origin.AddTicks(ticks).ToString("yyyy-MM-dd'T'HH:mm:ss.ffffff'Z'", CultureInfo.InvariantCulture);
    }
}
