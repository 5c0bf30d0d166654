using System.Diagnostics;
#if E2E_TEST
using WinFormsTestHarness.Logger.Internal;
using WinFormsTestHarness.Logger.Models;
#endif

namespace WinFormsTestHarness.Logger;

/// <summary>
/// Tells wfth what happens inside the app. No method throws. The compiler removes each call, with
/// its arguments, unless the calling project defines E2E_TEST.
/// </summary>
public static class TestLogger
{
    private const string Symbol = "E2E_TEST";

#if E2E_TEST
    private static readonly object s_gate = new();
    private static volatile Attachment? s_attachment;
#endif

    /// <summary>Starts logging. Call it on the UI thread, before Application.Run. A second call does nothing.</summary>
    [Conditional(Symbol)]
    public static void Attach(LoggerConfig? config = null)
    {
#if E2E_TEST
        lock (s_gate)
        {
            Guard.Run(() => s_attachment ??= new Attachment(config?.Copy() ?? LoggerConfig.Default));
        }
#endif
    }

    /// <summary>Logs an event that the logger does not see by itself. Any thread may call it.</summary>
    [Conditional(Symbol)]
    public static void LogEvent(string controlName, string eventName, object? value = null)
    {
#if E2E_TEST
        if (s_attachment is { } it)
        {
            it.Pipeline.Enqueue(LogEntry.EventEntry(it.Describe(controlName), eventName, value));
        }
#endif
    }

    /// <summary>Logs that a property changed. Any thread may call it.</summary>
    [Conditional(Symbol)]
    public static void LogPropertyChanged(string controlName, string propertyName, object? oldValue, object? newValue)
    {
#if E2E_TEST
        if (s_attachment is { } it)
        {
            var control = it.Describe(controlName);
            it.Pipeline.Enqueue(LogEntry.PropertyChanged(control, propertyName, oldValue, newValue, control.IsPasswordField));
        }
#endif
    }

    /// <summary>Logs a message. Any thread may call it.</summary>
    [Conditional(Symbol)]
    public static void Log(string message)
    {
#if E2E_TEST
        s_attachment?.Pipeline.Enqueue(LogEntry.Custom(message));
#endif
    }

    /// <summary>Stops logging, removes every handler, and gives waiting entries half a second to be written.</summary>
    [Conditional(Symbol)]
    public static void Detach()
    {
#if E2E_TEST
        lock (s_gate)
        {
            var attachment = s_attachment;
            s_attachment = null;
            Guard.Run(() => attachment?.Dispose());
        }
#endif
    }
}
