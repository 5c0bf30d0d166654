using System.Runtime.InteropServices;
using WinFormsTestHarness.Logger.Models;

namespace WinFormsTestHarness.Logger.Internal;

/// <summary>Reads a text box with one window message, where its properties take three and copy all of its text.</summary>
internal static class EditWindow
{
    private const int StyleIndex = -16;
    private const int PasswordStyle = 0x20;

    [ThreadStatic]
    private static char[]? t_buffer;

    public static bool HasPasswordStyle(TextBox box) => box.IsHandleCreated && (GetWindowLongW(box.Handle, StyleIndex) & PasswordStyle) != 0;

    /// <summary>As much of the text as an entry holds, and a little more to show that it was cut.</summary>
    public static string Text(Control box)
    {
        if (box is not TextBox { IsHandleCreated: true })
        {
            return box.Text;
        }

        var buffer = t_buffer ??= new char[LogEntry.LongestText + 2];
        return new string(buffer, 0, GetWindowTextW(box.Handle, buffer, buffer.Length));
    }

    [DllImport("user32.dll", ExactSpelling = true)]
    private static extern int GetWindowLongW(IntPtr window, int index);

    [DllImport("user32.dll", ExactSpelling = true, CharSet = CharSet.Unicode)]
    private static extern int GetWindowTextW(IntPtr window, [Out] char[] text, int size);
}
