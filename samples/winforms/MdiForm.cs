namespace SampleApp;

internal sealed class MdiForm : Form
{
    public MdiForm()
    {
        StartPosition = FormStartPosition.CenterScreen;
        this.Build("MDI", new Size(520, 360), () => IsMdiContainer = true);
    }

    protected override void OnLoad(EventArgs e)
    {
        base.OnLoad(e);
        new MdiChild { MdiParent = this }.Show();
    }
}
