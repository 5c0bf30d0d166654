using System.Runtime.InteropServices;

namespace SampleApp;

/// <summary>The system's message box, with Japanese buttons whatever the language of Windows.</summary>
internal static class YesNoBox
{
    public static bool Ask(Form owner, string question, string title)
    {
        // This runs in the box's own message loop, so the box exists by then.
        owner.BeginInvoke(() =>
        {
            var box = GetLastActivePopup(owner.Handle);
            SetDlgItemText(box, (int)DialogResult.Yes, "はい(&Y)");
            SetDlgItemText(box, (int)DialogResult.No, "いいえ(&N)");
        });
        return MessageBox.Show(owner, question, title, MessageBoxButtons.YesNo, MessageBoxIcon.Question) == DialogResult.Yes;
    }

    [DllImport("user32.dll")]
    private static extern nint GetLastActivePopup(nint owner);

    [DllImport("user32.dll", CharSet = CharSet.Unicode)]
    private static extern bool SetDlgItemText(nint dialog, int id, string text);
}
