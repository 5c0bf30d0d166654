using System.Globalization;

namespace WinFormsTestHarness.Core.Infrastructure;

/// <summary>The defaults of every <see cref="App.LaunchConfig"/> that is made afterwards.</summary>
public static class TestHarnessConfig
{
    /// <summary>How long a step may wait.</summary>
    public static TimeSpan DefaultTimeout { get; set; } = TimeSpan.FromSeconds(10);

    /// <summary>How long after an action an assertion must go on holding, since it may have held before.</summary>
    public static TimeSpan ImplicitWait { get; set; } = TimeSpan.FromSeconds(1);

    /// <summary>Where journals and evidence go: WFTH_OUT, or else wfth-runs.</summary>
    public static string ScreenshotDir { get; set; } = Variable("WFTH_OUT") ?? "wfth-runs";

    /// <summary>What the paths of reference images and baselines are relative to. Empty is the current folder.</summary>
    public static string ReferenceImageDir { get; set; } = "";

    /// <summary>Whether the variable CI is true.</summary>
    public static bool IsCI => IsOn("CI");

    /// <summary>E2E_TIMEOUT_MULTIPLIER, or else 2.</summary>
    public static double CITimeoutMultiplier => GivenMultiplier ?? 2.0;

    /// <summary>How long a step really waits. wfth applies the multiplier to every timeout, in CI or when it is given.</summary>
    public static TimeSpan EffectiveTimeout =>
        TimeSpan.FromSeconds(DefaultTimeout.TotalSeconds * (GivenMultiplier ?? (IsCI ? CITimeoutMultiplier : 1.0)));

    private static double? GivenMultiplier =>
        double.TryParse(Variable("E2E_TIMEOUT_MULTIPLIER"), NumberStyles.Float, CultureInfo.InvariantCulture, out var given) ? given : null;

    internal static string? Variable(string name) => Environment.GetEnvironmentVariable(name) is { Length: > 0 } value ? value : null;

    internal static bool IsOn(string name) => Variable(name)?.ToUpperInvariant() is "1" or "TRUE";
}
