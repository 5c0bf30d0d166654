namespace SampleApp;

/// <summary>Customers per category, drawn so that accessibility sees nothing but a rectangle.</summary>
internal sealed class Chart : Control
{
    private const int Baseline = 180;
    private const int Tallest = 130;

    private static readonly Brush[] Colours = [Brushes.RoyalBlue, Brushes.Tomato, Brushes.SeaGreen];

    private readonly CustomerStore store;
    private readonly bool wrong;

    public Chart(CustomerStore store, bool wrong)
    {
        this.store = store;
        this.wrong = wrong;
        BackColor = Color.White;
        DoubleBuffered = true;
        TabStop = false;
        store.Changed += Invalidate;
    }

    public string? CategoryAt(Point point) =>
        Customer.Categories.ElementAtOrDefault(Array.FindIndex(Bars(), bar => bar.Contains(point)));

    protected override void OnPaint(PaintEventArgs e)
    {
        foreach (var (bar, colour) in Bars().Zip(Colours))
        {
            e.Graphics.FillRectangle(colour, bar);
        }

        using var font = new Font(Font.FontFamily, LogicalToDeviceUnits(22), GraphicsUnit.Pixel);
        var corner = new Point(LogicalToDeviceUnits(16), LogicalToDeviceUnits(12));
        TextRenderer.DrawText(e.Graphics, wrong ? "売上9999" : "売上1234", font, corner, Color.Black);
        base.OnPaint(e);
    }

    private Rectangle[] Bars()
    {
        var counts = Array.ConvertAll(Customer.Categories, category => store.Customers.Count(customer => customer.Category == category));
        if (wrong)
        {
            Array.Reverse(counts);
        }

        var most = Math.Max(counts.Max(), 1);
        return [.. counts.Select((count, index) => Bar(index, Tallest * count / most))];
    }

    private Rectangle Bar(int index, int height) => Rectangle.FromLTRB(
        LogicalToDeviceUnits(20 + (65 * index)),
        LogicalToDeviceUnits(Baseline - height),
        LogicalToDeviceUnits(70 + (65 * index)),
        LogicalToDeviceUnits(Baseline));
}
