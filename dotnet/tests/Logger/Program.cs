using System.Reflection;
using WinFormsTestHarness.Logger;

namespace LoggerChecks;

/// <summary>Runs each public method of each class whose name ends in Checks.</summary>
internal static class Program
{
    /// <summary>The folder of a Release build of the sample.</summary>
    public static string ReleaseBuild { get; private set; } = "";

    [STAThread]
    private static int Main(string[] args)
    {
        ReleaseBuild = args[0];
        Console.SetOut(new StreamWriter(Console.OpenStandardOutput()) { AutoFlush = true });
        Application.SetUnhandledExceptionMode(UnhandledExceptionMode.ThrowException);
        var checks = typeof(Program).Assembly.GetTypes()
            .Where(type => type.Name.EndsWith("Checks", StringComparison.Ordinal))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static));
        var failures = 0;
        foreach (var check in checks)
        {
            try
            {
                check.Invoke(null, null);
                Console.WriteLine($"ok {check.Name}");
            }
            catch (TargetInvocationException error)
            {
                Console.WriteLine($"FAILED {check.Name}: {error.InnerException}");
                failures++;
            }

            TestLogger.Detach();
        }

        return failures == 0 ? 0 : 1;
    }
}
