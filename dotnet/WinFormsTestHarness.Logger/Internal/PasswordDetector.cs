using System.Collections.Concurrent;
using System.Reflection;

namespace WinFormsTestHarness.Logger.Internal;

/// <summary>Knows which controls' values must not be logged.</summary>
internal sealed class PasswordDetector(IEnumerable<string> maskedNames)
{
    private static readonly FieldInfo? s_passwordChar = Field("_passwordChar") ?? Field("passwordChar");

    private readonly ConcurrentDictionary<string, bool> _names =
        new(maskedNames.Where(name => name is not null).Distinct().ToDictionary(name => name, _ => true));

    public static bool IsPasswordField(object control) => control switch
    {
        // The PasswordChar property makes the box's window early, which an app can notice.
        TextBox box => box.UseSystemPasswordChar
            || (s_passwordChar?.GetValue(box) as char? ?? box.PasswordChar) != '\0'
            || EditWindow.HasPasswordStyle(box),
        MaskedTextBox box => box.UseSystemPasswordChar || box.PasswordChar != '\0',
        _ => false,
    };

    public bool IsMasked(string name) => _names.ContainsKey(name);

    /// <summary>Masks this name from now on, also while a "show password" button is held.</summary>
    public void Mask(string name) => _names[name] = true;

    private static FieldInfo? Field(string name) => typeof(TextBox).GetField(name, BindingFlags.Instance | BindingFlags.NonPublic);
}
