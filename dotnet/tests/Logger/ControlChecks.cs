using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;
using WinFormsTestHarness.Logger;

namespace LoggerChecks;

internal static class ControlChecks
{
    public static void EveryKindOfControlReportsItsChanges()
    {
        var log = new LogFile();
        var text = new TextBox { Name = "text", Text = "a" };
        var combo = new ComboBox { Name = "combo", Items = { "個人", "法人" } };
        var list = new ListBox { Name = "list", Items = { "x" } };
        var (check, radio) = (new CheckBox { Name = "check" }, new RadioButton { Name = "radio", AutoCheck = false });
        var (spin, date) = (new NumericUpDown { Name = "spin" }, new DateTimePicker { Name = "date", Value = new(2024, 1, 1) });
        var tabs = new TabControl { Name = "tabs", TabPages = { "one", "two" } };
        var grid = new DataGridView { Name = "grid", ColumnCount = 1, RowCount = 3 };
        var button = new Button { Name = "button" };
        using var form = LogFile.Show(text, combo, list, check, radio, spin, date, tabs, grid, button);

        (text.Text, combo.SelectedIndex, list.SelectedIndex, tabs.SelectedIndex) = ("b", 1, 0, 1);
        (check.Checked, radio.Checked, spin.Value, date.Value) = (true, true, 5, new(2024, 4, 1));
        grid.CurrentCell = grid[0, 1];
        Raise(grid, "OnCellClick", new DataGridViewCellEventArgs(0, 1));
        Raise(button, "OnGotFocus", EventArgs.Empty);
        button.PerformClick();
        (button.Enabled, button.Visible) = (false, false);
        const int KeyDown = 0x100;
        foreach (var key in new[] { Keys.Enter, Keys.Tab, Keys.A })
        {
            var message = Message.Create(text.Handle, KeyDown, (nint)key, 0);
            text.PreProcessControlMessage(ref message);
        }

        text.Text = new string('長', 600);

        var entries = log.Entries();
        Expect.Has(
            entries,
            $"prop control=text prop=Text old=b new={new string('長', 500)}... form=F",
            "prop control=text prop=Text old=a new=b form=F",
            "event control=combo event=SelectedIndexChanged form=F row=1 text=法人",
            "event control=list event=SelectedIndexChanged form=F row=0 text=x",
            "event control=tabs event=SelectedIndexChanged form=F row=1 text=two",
            "prop control=check prop=Checked old=false new=true form=F",
            "prop control=radio prop=Checked old=false new=true form=F",
            "prop control=spin prop=Value old=0 new=5 form=F",
            "prop control=date prop=Value old=2024-01-01T00:00:00 new=2024-04-01T00:00:00 form=F",
            "event control=grid event=SelectionChanged form=F",
            "event control=grid event=CellClick form=F row=1",
            "event control=button event=GotFocus form=F",
            "event control=button event=Click form=F",
            "prop control=button prop=Enabled old=true new=false form=F",
            "prop control=button prop=Visible old=true new=false form=F");
        Expect.Same(
            entries.Where(it => it.Contains("KeyDown")),
            "event control=text event=KeyDown form=F text=Enter",
            "event control=text event=KeyDown form=F text=Tab");
    }

    public static void MenuAndToolbarItemsAreLoggedAlsoWhenAddedLater()
    {
        var log = new LogFile();
        var open = new ToolStripMenuItem("開く") { Name = "open" };
        var file = new ToolStripMenuItem("ファイル", null, open);
        var (add, box) = (new ToolStripButton("追加") { Name = "add" }, new ToolStripTextBox { Name = "box" });
        var edit = new ToolStripMenuItem("編集") { Name = "edit" };
        var shared = new ContextMenuStrip { Items = { edit } };
        var (left, right) = (new Panel { ContextMenuStrip = shared }, new Panel { ContextMenuStrip = shared });
        using var form = LogFile.Show(new MenuStrip { Items = { file } }, new ToolStrip { Items = { add, box } }, left, right);
        var recent = new ToolStripMenuItem("最近") { Name = "recent" };
        file.DropDownItems.Add(recent);
        left.Dispose();

        foreach (var item in new ToolStripItem[] { open, add, edit, recent })
        {
            item.PerformClick();
        }

        box.Text = "x";
        Expect.Same(
            log.Entries().Where(it => it.Contains("Click") || it.Contains("=Text")),
            "event control=open event=Click form=F text=開く",
            "event control=add event=Click form=F text=追加",
            "event control=edit event=Click form=F text=編集",
            "event control=recent event=Click form=F text=最近",
            "prop control=box prop=Text old= new=x form=F");
    }

    public static void AClickIsLoggedBeforeTheModalFormThatItOpens()
    {
        var log = new LogFile();
        var button = new Button { Name = "button" };
        using var dialog = new Form { Name = "Dialog" };
        void Answer(object? sender, EventArgs e) => dialog.BeginInvoke(() => dialog.DialogResult = DialogResult.OK);
        button.Click += (_, _) =>
        {
            Application.Idle += Answer;
            dialog.ShowDialog(button.FindForm());
            Application.Idle -= Answer;
        };
        using var form = LogFile.Show(button);
        button.PerformClick();
        button.PerformClick();
        string[] round = ["event control=button event=Click form=F", "form_open form=Dialog owner=F modal=true", "form_close form=Dialog result=OK"];
        Expect.Same(log.Entries().Where(it => it.StartsWith("form") || it.Contains("Click")), ["form_open form=F modal=false", .. round, .. round]);
    }

    public static void FormsAreFoundInTheMessageLoopAfterASplashFormsHasEnded()
    {
        var log = new LogFile();
        foreach (var name in new[] { "Splash", "Main" })
        {
            using var form = new Form { Name = name };
            using var timer = new System.Windows.Forms.Timer { Interval = 50, Enabled = true };
            var end = Environment.TickCount64 + 30_000;
            timer.Tick += (_, _) =>
            {
                if (LogFile.Read(log.Path).Contains($"form_open form={name} modal=false") || Environment.TickCount64 > end)
                {
                    form.Close();
                }
            };
            Application.Run(form);
        }

        Expect.Has(log.Entries(), "form_close form=Splash result=None", "form_open form=Main modal=false");
    }

    public static void ControlsAreWatchedOnlyWhileAFormHoldsThem()
    {
        var log = new LogFile();
        using var form = LogFile.Show();
        var late = new CheckBox();
        var panel = new Panel { Controls = { late } };
        form.Controls.Add(panel);
        late.Checked = true;
        form.Controls.Remove(panel);
        late.Checked = false;
        form.Controls.Add(panel);
        late.Checked = true;
        var changes = log.Entries().Where(it => it.Contains("Checked")).ToList();
        Expect.That(changes.Count == 2 && changes.All(it => Regex.IsMatch(it, "control=_CheckBox_[0-9A-F]{8} prop=Checked old=false new=true")));
    }

    public static void RemovedControlsAndClosedFormsAreNotKeptAlive()
    {
        _ = new LogFile();
        using var form = LogFile.Show();
        var gone = UseAndDrop(form);
        Expect.Eventually(() =>
        {
            Application.DoEvents();
            GC.Collect();
            GC.WaitForPendingFinalizers();
            return gone.All(it => !it.IsAlive);
        });
    }

    public static void DetachTakesEveryHandlerOffAndLeavesTheAppsOwn()
    {
        _ = new LogFile();
        var (button, clicks) = (new Button(), 0);
        button.Click += (_, _) => clicks++;
        using var form = LogFile.Show(button);
        TestLogger.Detach();
        button.PerformClick();
        var events = (System.ComponentModel.EventHandlerList)typeof(Button).GetProperty("Events", Hidden)!.GetValue(button)!;
        var keys = typeof(Control).GetFields(BindingFlags.Static | BindingFlags.NonPublic).Where(it => it.FieldType == typeof(object));
        var handlers = keys.Select(it => it.GetValue(null)).OfType<object>().SelectMany(key => events[key]?.GetInvocationList() ?? []).ToList();
        Expect.That(clicks == 1 && handlers.Count > 0 && handlers.All(it => it.Method.Module != typeof(TestLogger).Module));
    }

    public static void APasswordIsInNoEntry()
    {
        var log = new LogFile(new LoggerConfig { MaskedControls = { "pin" } });
        var system = new TextBox { Name = "system", UseSystemPasswordChar = true, Text = "hunter1" };
        var (star, later) = (new TextBox { Name = "star", PasswordChar = '*' }, new TextBox { Name = "later" });
        var unborn = new TextBox { Name = "unborn", PasswordChar = '*', Visible = false };
        TextBoxBase[] boxes = [system, star, later, unborn, new TextBox { Name = "pin" }, new MaskedTextBox { Name = "masked", PasswordChar = '*' }];
        using var form = LogFile.Show(boxes);
        Expect.That(!unborn.IsHandleCreated);
        (later.PasswordChar, star.PasswordChar) = ('*', '\0');
        foreach (var box in boxes)
        {
            box.Text = "hunter2";
            TestLogger.LogPropertyChanged(box.Name, "Text", "hunter2", "hunter3");
            TestLogger.LogEvent(box.Name, "Submit", "hunter3");
        }

        var entries = log.Entries();
        Expect.That(!entries.Any(it => it.Contains("hunter")));
        Expect.Has(entries, boxes.Select(box => $"prop control={box.Name} prop=Text old=*** new=*** form=F masked=true").ToArray());
    }

    public static void SettingsLimitWhatIsWatched()
    {
        static IEnumerable<string> Logged(LoggerConfig config)
        {
            var log = new LogFile(config);
            var (near, deep) = (new CheckBox { Name = "near" }, new CheckBox { Name = "deep" });
            using var form = LogFile.Show(near, new Panel { Controls = { deep } });
            near.Checked = deep.Checked = true;
            var entries = log.Entries().Where(it => it.StartsWith("form") || it.Contains("Checked"));
            TestLogger.Detach();
            return entries.Select(it => it.Split(' ')[1]);
        }

        Expect.Same(Logged(new() { AutoWatchControls = false }), "form=F");
        Expect.Same(Logged(new() { TrackForms = false }), "control=deep", "control=near");
        Expect.Same(Logged(new() { MaxControlDepth = 1 }), "form=F", "control=near");
    }

    private const BindingFlags Hidden = BindingFlags.Instance | BindingFlags.NonPublic;

    private static void Raise(Control control, string method, EventArgs e) => control.GetType().GetMethod(method, Hidden)!.Invoke(control, [e]);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference[] UseAndDrop(Form form)
    {
        var (removed, inner) = (new Label(), new Label());
        form.Controls.Add(removed);
        removed.Dispose();
        form.PerformLayout();
        var closed = LogFile.Show(inner);
        closed.Close();
        return [new(removed), new(inner), new(closed)];
    }
}
