using System.Diagnostics;

namespace WinFormsTestHarness.Logger.Internal;

/// <summary>Keeps the logger's faults from the app. A debugger's output window shows them.</summary>
internal static class Guard
{
    /// <returns>Whether the action ran to its end.</returns>
    public static bool Run(Action action)
    {
        try
        {
            action();
            return true;
        }
        catch (Exception error)
        {
            Report(error);
            return false;
        }
    }

    // Not Trace, whose listeners are the app's code and may throw.
    public static void Report(Exception error) =>
        Debugger.Log(0, nameof(TestLogger), $"{nameof(TestLogger)}: {error.GetType().Name}\n{error.StackTrace}\n");
}
