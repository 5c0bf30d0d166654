namespace SampleApp;

/// <summary>A grid in virtual mode, which asks for the values of the rows that it paints.</summary>
internal sealed class CustomerGrid : DataGridView
{
    private static readonly (string Name, string Header, int Weight, Func<Customer, object> Value)[] Fields =
    [
        ("colId", "ID", 55, customer => customer.Id),
        ("colName", "名前", 110, customer => customer.Name),
        ("colPhone", "電話番号", 125, customer => customer.Phone),
        ("colEmail", "メール", 190, customer => customer.Email),
        ("colCategory", "区分", 70, customer => customer.Category),
        ("colActive", "状態", 60, customer => customer.Active ? "有効" : "無効"),
    ];

    private IReadOnlyList<Customer> customers = [];

    public CustomerGrid()
    {
        VirtualMode = true;
        AllowUserToAddRows = false;
        AllowUserToDeleteRows = false;
        AllowUserToResizeRows = false;
        RowHeadersVisible = false;
        ShowCellToolTips = false;
        MultiSelect = false;
        StandardTab = true;
        SelectionMode = DataGridViewSelectionMode.FullRowSelect;
        EditMode = DataGridViewEditMode.EditOnF2;
        AutoSizeColumnsMode = DataGridViewAutoSizeColumnsMode.Fill;
        ColumnHeadersHeightSizeMode = DataGridViewColumnHeadersHeightSizeMode.AutoSize;
        BackgroundColor = SystemColors.Window;
        RowTemplate.Height = LogicalToDeviceUnits(22);
        foreach (var (name, header, weight, _) in Fields)
        {
            Columns.Add(new DataGridViewTextBoxColumn
            {
                Name = name,
                HeaderText = header,
                FillWeight = weight,
                ReadOnly = name != "colPhone",
                SortMode = DataGridViewColumnSortMode.NotSortable,
            });
        }
    }

    public Customer? Selected => SelectedRows is [DataGridViewRow row] ? customers.ElementAtOrDefault(row.Index) : null;

    public void Display(IReadOnlyList<Customer> shown)
    {
        customers = shown;
        if (RowCount != shown.Count)
        {
            // Lowering RowCount removes rows one by one, which takes minutes for a long list.
            Rows.Clear();
            RowCount = shown.Count;
            Deselect();
        }

        Invalidate();
    }

    /// <summary>Undoes the grid's habit of selecting its first row.</summary>
    public void Deselect()
    {
        CurrentCell = null;
        ClearSelection();
    }

    protected override void OnCellValueNeeded(DataGridViewCellValueEventArgs e)
    {
        if (e.RowIndex < customers.Count)
        {
            e.Value = Fields[e.ColumnIndex].Value(customers[e.RowIndex]);
        }

        base.OnCellValueNeeded(e);
    }
}
