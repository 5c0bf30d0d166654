using System.ComponentModel;
using System.Runtime.CompilerServices;
using WinFormsTestHarness.Logger.Internal;

namespace WinFormsTestHarness.Logger.Models;

/// <summary>What is known of a control, in a form that any thread may read.</summary>
internal sealed class ControlInfo(string name, string controlTypeName, string? formName, bool isPasswordField)
{
    public string Name => name;

    public string ControlTypeName => controlTypeName;

    public string? FormName => formName;

    public bool IsPasswordField => isPasswordField;

    /// <summary>Describes a component. A control in a toolbar goes by the name of the item that hosts it.</summary>
    public static ControlInfo Of(Component component, string? hostName, string form, PasswordDetector passwords)
    {
        var name = hostName is { Length: > 0 } ? hostName : NameOf(component);
        return new(name, component.GetType().Name, form, passwords.IsMasked(name));
    }

    public static string NameOf(Component component) =>
        ((component as Control)?.Name ?? (component as ToolStripItem)?.Name) is { Length: > 0 } name
            ? name
            : $"_{component.GetType().Name}_{RuntimeHelpers.GetHashCode(component):X8}";

    public ControlInfo AsPasswordField() => new(name, controlTypeName, formName, true);
}
