using System.ComponentModel;
using WinFormsTestHarness.Logger.Models;

namespace WinFormsTestHarness.Logger.Internal;

/// <summary>What is logged of one control or item, by its type.</summary>
internal sealed class ControlEvents(ControlInfo info, Subscriptions handlers, LogPipeline pipeline, PasswordDetector passwords)
{
    private ControlInfo _info = info;

    public void Subscribe(Component component)
    {
        if (component is Control control)
        {
            SubscribeToAny(control);
        }

        switch (component)
        {
            case TextBox or MaskedTextBox:
                SubscribeToText((Control)component);
                break;
            case ComboBox box:
                Event<ComboBox>(nameof(box.SelectedIndexChanged), () => box.SelectedIndex, () => box.GetItemText(box.SelectedItem));
                break;
            case ListBox list:
                Event<ListBox>(nameof(list.SelectedIndexChanged), () => list.SelectedIndex, () => list.GetItemText(list.SelectedItem));
                break;
            case TabControl tabs:
                Event<TabControl>(nameof(tabs.SelectedIndexChanged), () => tabs.SelectedIndex, () => tabs.SelectedTab?.Text);
                break;
            case CheckBox box:
                Property<CheckBox>(nameof(box.CheckedChanged), "Checked", () => box.Checked);
                break;
            case RadioButton radio:
                Property<RadioButton>(nameof(radio.CheckedChanged), "Checked", () => radio.Checked);
                break;
            case NumericUpDown spin:
                Property<NumericUpDown>(nameof(spin.ValueChanged), "Value", () => spin.Value);
                break;
            case DateTimePicker picker:
                Property<DateTimePicker>(nameof(picker.ValueChanged), "Value", () => picker.Value);
                break;
            case DataGridView grid:
                // Without a row: the current cell has not moved yet, and finding the selected one walks every row.
                Event<DataGridView>(nameof(grid.SelectionChanged));
                handlers.On<DataGridView, DataGridViewCellEventArgs>(
                    nameof(grid.CellClick), it => new DataGridViewCellEventHandler(it), e => Log("CellClick", null, e.RowIndex));
                break;
            case ToolStripItem item and not ToolStripControlHost:
                SubscribeToItem(item);
                break;
        }
    }

    private void SubscribeToAny(Control control)
    {
        // A button without a name is known by its caption.
        var needsCaption = control is ButtonBase && string.IsNullOrEmpty(control.Name);
        Event<Control>(nameof(control.Click), text: needsCaption ? () => control.Text : null);
        Event<Control>(nameof(control.GotFocus));
        Property<Control>(nameof(control.VisibleChanged), "Visible", () => control.Visible, isValue: false);
        Property<Control>(nameof(control.EnabledChanged), "Enabled", () => control.Enabled, isValue: false);
    }

    private void SubscribeToItem(ToolStripItem item)
    {
        Event<ToolStripItem>(nameof(item.Click), text: () => item.Text);
        Property<ToolStripItem>(nameof(item.EnabledChanged), "Enabled", () => item.Enabled, isValue: false);
        if (item is ToolStripMenuItem entry)
        {
            Property<ToolStripMenuItem>(nameof(entry.CheckedChanged), "Checked", () => entry.Checked);
        }
        else if (item is ToolStripButton button)
        {
            Property<ToolStripButton>(nameof(button.CheckedChanged), "Checked", () => button.Checked);
        }
    }

    private void SubscribeToText(Control box)
    {
        // A box can become a password box at any time, as a grid's editor does.
        bool IsSecret()
        {
            if (!_info.IsPasswordField && PasswordDetector.IsPasswordField(box))
            {
                passwords.Mask(_info.Name);
                _info = _info.AsPasswordField();
            }

            return _info.IsPasswordField;
        }

        var last = IsSecret() ? null : LogEntry.Sanitize(EditWindow.Text(box));
        handlers.On<Control>(nameof(box.TextChanged), () =>
        {
            var now = IsSecret() ? null : LogEntry.Sanitize(EditWindow.Text(box));
            pipeline.Enqueue(LogEntry.PropertyChanged(_info, "Text", last, now, _info.IsPasswordField));
            last = now;
        });
        handlers.On<Control>(nameof(box.GotFocus), () => IsSecret());
        // KeyDown itself is not raised for a Tab that moves the focus, or an Enter that presses the default button.
        handlers.On<Control, PreviewKeyDownEventArgs>(nameof(box.PreviewKeyDown), it => new PreviewKeyDownEventHandler(it), e =>
        {
            if (e.KeyCode is Keys.Enter or Keys.Tab)
            {
                pipeline.Enqueue(LogEntry.Key(_info, e.KeyCode == Keys.Tab ? "Tab" : "Enter"));
            }
        });
    }

    private void Event<T>(string name, Func<int>? row = null, Func<string?>? text = null) =>
        handlers.On<T>(name, () => Log(name, text?.Invoke(), row?.Invoke()));

    private void Log(string name, string? text, int? row) =>
        pipeline.Enqueue(LogEntry.EventEntry(_info, name, text, row >= 0 ? row : null));

    private void Property<T>(string eventName, string name, Func<object> read, bool isValue = true)
    {
        var last = read();
        handlers.On<T>(eventName, () =>
        {
            var now = read();
            if (!now.Equals(last))
            {
                pipeline.Enqueue(LogEntry.PropertyChanged(_info, name, last, now, isValue && _info.IsPasswordField));
                last = now;
            }
        });
    }
}
