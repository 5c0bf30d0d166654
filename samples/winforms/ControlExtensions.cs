namespace SampleApp;

/// <summary>What the forms use in place of designer files. All sizes are pixels at 96 DPI.</summary>
internal static class ControlExtensions
{
    private const int LabelWidth = 80;
    private const int RowHeight = 24;

    /// <summary>Names the form and fills it, then scales it all to the screen's DPI.</summary>
    public static void Build(this Form form, string title, Size size, Action addControls)
    {
        form.SuspendLayout();
        form.Name = form.GetType().Name;
        form.Text = title;
        form.AutoScaleDimensions = new SizeF(96, 96);
        form.AutoScaleMode = AutoScaleMode.Dpi;
        form.ClientSize = size;
        addControls();
        form.ResumeLayout(false);
        form.PerformLayout();
    }

    public static void MakeDialog(this Form form)
    {
        form.FormBorderStyle = FormBorderStyle.FixedDialog;
        form.StartPosition = FormStartPosition.CenterParent;
        form.MaximizeBox = false;
        form.MinimizeBox = false;
        form.ShowInTaskbar = false;
    }

    /// <summary>Adds a control, next in the tab order.</summary>
    public static T Place<T>(this Control parent, T control, int x, int y, int width, int height = RowHeight)
        where T : Control
    {
        control.SetBounds(x, y, width, height);
        control.TabIndex = parent.Controls.Count;
        parent.Controls.Add(control);
        return control;
    }

    /// <summary>Adds a label and then its field, which by that order takes the label as its name.</summary>
    public static void PlaceField(this Control parent, string label, Control field, int x, int y, int width)
    {
        parent.Place(new Label { Text = label }, x, y + 3, LabelWidth - 4, RowHeight - 4);
        parent.Place(field, x + LabelWidth, y, width);
    }

    public static Button OnClick(this Button button, Action action)
    {
        button.Click += (_, _) => action();
        return button;
    }
}
