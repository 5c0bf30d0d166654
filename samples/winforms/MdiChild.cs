namespace SampleApp;

internal sealed class MdiChild : Form
{
    public MdiChild()
    {
        var memo = new TextBox { Name = "txtMemo", Multiline = true, AcceptsReturn = true, ScrollBars = ScrollBars.Vertical, Dock = DockStyle.Fill };
        this.Build("メモ", new Size(340, 220), () => Controls.Add(memo));
    }
}
