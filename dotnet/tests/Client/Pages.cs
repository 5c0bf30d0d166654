using WinFormsTestHarness.Core.Abstraction;

namespace ClientTests;

public class MainFormPage : FormPage
{
    public IElement CustomerSearchButton => Element(Strategy.ByAutomationId("tsbSearch"), Strategy.ByName("検索", "Button"));

    public IElement EditButton => Element(Strategy.ByAutomationId("tsbEdit"));

    public IElement Customers => Element(Strategy.ByAutomationId("dgvCustomers"));

    public IElement Status => Element(Strategy.ByAutomationId("lblStatus"));

    protected override ElementStrategy Window => Strategy.ByAutomationId("MainForm");
}

public class SearchFormPage : FormPage
{
    public IElement SearchCondition => Element(Strategy.ByAutomationId("txtSearchCondition"));

    public IElement SearchButton => Element(Strategy.ByAutomationId("btnSearch"), Strategy.ByName("検索", "Button"));

    public IElement ResultGrid => Element(Strategy.ByAutomationId("dgvResults"));

    protected override ElementStrategy Window => Strategy.ByName("顧客検索");
}

public class CustomerEditFormPage : FormPage
{
    public IElement Name => Element(Strategy.ByAutomationId("txtName"));

    public IElement Category => Element(Strategy.ByAutomationId("cmbCategory"));

    public IElement Active => Element(Strategy.ByName("有効", "CheckBox"));

    public IElement Pin => Element(Strategy.ByAutomationId("txtPin"));

    public IElement CancelButton => Element(Strategy.ByAutomationId("btnCancel"));

    protected override ElementStrategy Window => Strategy.ByAutomationId("EditForm");
}
