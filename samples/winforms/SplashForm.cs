namespace SampleApp;

/// <summary>A borderless window that closes by itself.</summary>
internal sealed class SplashForm : Form
{
    public SplashForm(int milliseconds)
    {
        FormBorderStyle = FormBorderStyle.None;
        StartPosition = FormStartPosition.CenterScreen;
        var message = new Label { Name = "lblSplash", Text = "起動しています…", TextAlign = ContentAlignment.MiddleCenter, Dock = DockStyle.Fill };
        this.Build("起動中", new Size(320, 160), () => Controls.Add(message));
        Shown += async (_, _) =>
        {
            await Task.Delay(milliseconds);
            Close();
        };
    }
}
