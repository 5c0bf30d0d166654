namespace SampleApp;

/// <summary>Controls and situations that test tools find hard. A label reports the last thing done.</summary>
internal sealed class PartsForm : Form
{
    private readonly Label report = new() { Name = "lblParts", Text = "-" };
    private readonly TabPage lists = new("一覧") { Name = "tabLists" };
    private readonly TabPage actions = new("動作") { Name = "tabActions" };
    private int rebuilds;

    public PartsForm()
    {
        this.MakeDialog();
        StartPosition = FormStartPosition.CenterScreen;
        this.Build("部品", new Size(600, 420), () =>
        {
            this.Place(new TabControl { Name = "tabParts", TabPages = { lists, actions } }, 10, 10, 580, 370);
            this.Place(report, 10, 390, 580);
            AddLists();
            AddButtons();
            AddHiddenButtons();
            AddPointerTargets();
        });
    }

    private static Label Target(string name, string text) =>
        new() { Name = name, Text = text, BorderStyle = BorderStyle.FixedSingle, TextAlign = ContentAlignment.MiddleCenter };

    private void Report(string text) => report.Text = text;

    private Button Reporting(string name, string text, string message) =>
        new Button { Name = name, Text = text }.OnClick(() => Report(message));

    private void AddLists()
    {
        var areas = lists.Place(new TreeView { Name = "treeAreas", HideSelection = false }, 10, 10, 170, 280);
        areas.Nodes.Add(new TreeNode("東日本", [new("東京"), new("仙台")]));
        areas.Nodes.Add(new TreeNode("西日本", [new("大阪")]));
        areas.AfterSelect += (_, e) => Report($"地域: {e.Node?.Text}");

        var products = new ListView { Name = "lvwProducts", View = View.Details, FullRowSelect = true, MultiSelect = false };
        lists.Place(products, 190, 10, 200, 280);
        products.Columns.Add("商品", LogicalToDeviceUnits(110));
        products.Columns.Add("価格", LogicalToDeviceUnits(70));
        products.Items.Add(new ListViewItem(["鉛筆", "100"]));
        products.Items.Add(new ListViewItem(["消しゴム", "80"]));
        products.Items.Add(new ListViewItem(["定規", "150"]));
        products.ItemSelectionChanged += (_, e) =>
        {
            if (e.IsSelected)
            {
                Report($"商品: {e.Item?.Text}");
            }
        };

        var items = lists.Place(new ListBox { Name = "lstLong" }, 400, 10, 160, 280);
        items.Items.AddRange([.. Enumerable.Range(1, 200).Select(number => $"項目{number:000}")]);
        items.SelectedIndexChanged += (_, _) => Report($"項目: {items.SelectedItem}");

        var quantity = new NumericUpDown { Name = "numQuantity", Minimum = 1, Maximum = 99 };
        lists.PlaceField("数量", quantity, 10, 304, 80);
        quantity.ValueChanged += (_, _) => Report($"数量: {quantity.Value}");
    }

    private void AddButtons()
    {
        actions.Place(new Button { Name = "btnLate", Text = "遅延" }, 10, 10, 100, 28).OnClick(async () =>
        {
            await Task.Delay(700);
            Report("完了");
        });
        actions.Place(RebuildButton(), 120, 10, 100, 28);
        actions.Place(Reporting("btnDisabled", "無効", "無効"), 230, 10, 100, 28).Enabled = false;
        actions.Place(new Button { Name = "btnMdi", Text = "MDI" }, 340, 10, 100, 28).OnClick(() => new MdiForm().Show(this));

        foreach (var (name, side, x) in new[] { ("grpLeft", "左", 10), ("grpRight", "右", 180) })
        {
            var group = actions.Place(new GroupBox { Name = name, Text = side }, x, 50, 160, 66);
            group.Place(Reporting("", "複製", $"複製: {side}"), 30, 24, 100, 28);
        }
    }

    private Button RebuildButton()
    {
        var button = new Button { Name = "btnRebuild", Text = "再作成" };

        // A button must outlive its own click handler.
        return button.OnClick(() => BeginInvoke(() =>
        {
            var successor = RebuildButton();
            successor.Bounds = button.Bounds;
            successor.TabIndex = button.TabIndex;
            button.Dispose();
            actions.Controls.Add(successor);
            Report($"再作成: {++rebuilds}");
        }));
    }

    private void AddHiddenButtons()
    {
        actions.Place(Reporting("btnCovered", "隠れたボタン", "隠れたボタン"), 30, 140, 120, 28);
        var cover = actions.Place(new Panel { Name = "pnlCover", Text = "覆い", BackColor = Color.LightSteelBlue }, 10, 128, 160, 52);
        cover.Paint += (_, e) => TextRenderer.DrawText(e.Graphics, cover.Text, Font, cover.ClientRectangle, ForeColor);
        cover.BringToFront();
        actions.Place(new Button { Name = "btnUncover", Text = "覆いを外す" }, 180, 140, 120, 28).OnClick(cover.Hide);

        var scroller = new Panel { Name = "pnlScroll", AutoScroll = true, BorderStyle = BorderStyle.FixedSingle };
        actions.Place(scroller, 360, 56, 200, 270);
        scroller.Place(Reporting("btnFar", "遠いボタン", "遠いボタン"), 20, 1500, 120, 28);
    }

    private void AddPointerTargets()
    {
        var from = actions.Place(Target("dragFrom", "ここから"), 10, 200, 160, 50);
        var to = actions.Place(Target("dropTo", "ここへ"), 180, 200, 160, 50);
        from.MouseUp += (_, e) =>
        {
            if (to.ClientRectangle.Contains(to.PointToClient(from.PointToScreen(e.Location))))
            {
                Report("ドロップ");
            }
        };

        actions.Place(Target("lblHover", "ポインタを乗せる"), 10, 276, 160, 50).MouseEnter += (_, _) => Report("ホバー");
        actions.Place(Target("lblDouble", "二回押す"), 180, 276, 160, 50).DoubleClick += (_, _) => Report("ダブルクリック");
    }
}
