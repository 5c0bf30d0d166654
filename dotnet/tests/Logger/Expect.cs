using System.Runtime.CompilerServices;

namespace LoggerChecks;

internal static class Expect
{
    public static void That(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        if (!holds)
        {
            throw new InvalidOperationException($"not so: {what}");
        }
    }

    public static void Same(IEnumerable<string> actual, params string[] expected) =>
        That(actual.SequenceEqual(expected), $"\n  {string.Join("\n  ", actual)}\nis\n  {string.Join("\n  ", expected)}");

    public static void Has(IReadOnlyList<string> lines, params string[] expected) =>
        That(expected.All(lines.Contains), $"\n  {string.Join("\n  ", expected.Except(lines))}\nis among\n  {string.Join("\n  ", lines)}");

    public static void Eventually(Func<bool> holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        for (var end = Environment.TickCount64 + 60_000; !holds(); Thread.Sleep(10))
        {
            That(Environment.TickCount64 < end, what);
        }
    }
}
