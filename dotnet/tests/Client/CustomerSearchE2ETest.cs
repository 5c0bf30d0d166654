using NUnit.Framework;
using WinFormsTestHarness.Core.App;
using WinFormsTestHarness.Core.Testing;

namespace ClientTests;

[TestFixture]
public class CustomerSearchE2ETest : WinFormsTestBase
{
    protected override LaunchConfig CreateLaunchConfig() => new()
    {
        ExePath = TestConfig.SampleAppPath,
    };

    [Test]
    public async Task 顧客検索_田中で検索_結果が表示される()
    {
        var main = await App.GetFormAsync<MainFormPage>();
        await main.CustomerSearchButton.ClickAsync();

        var search = await App.WaitForFormAsync<SearchFormPage>();
        await search.SearchCondition.SetTextAsync("田中");
        await search.SearchButton.ClickAsync();

        await search.ResultGrid.Should().ExistAsync();
    }
}

/// <summary>The same test on a broken app, where it has to fail.</summary>
[TestFixture]
[Category("Faulty")]
public class HangingSearchTest : CustomerSearchE2ETest
{
    protected override LaunchConfig CreateLaunchConfig() => new()
    {
        ExePath = TestConfig.SampleAppPath,
        Arguments = "--fault hang-on-search",
    };
}
