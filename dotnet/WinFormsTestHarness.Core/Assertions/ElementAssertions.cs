using WinFormsTestHarness.Core.Abstraction;

namespace WinFormsTestHarness.Core.Assertions;

internal sealed class ElementAssertions(Element element) : IElementAssertions
{
    public Task HaveTextAsync(string text) => ExpectAsync("text", text);

    public Task ContainTextAsync(string text) => ExpectAsync("contains", text);

    public Task MatchTextAsync(string pattern) => ExpectAsync("matches", pattern);

    public Task ExistAsync() => ExpectAsync("exists", true);

    public Task NotExistAsync() => ExpectAsync("exists", false);

    public Task BeEnabledAsync() => ExpectAsync("enabled", true);

    public Task BeDisabledAsync() => ExpectAsync("enabled", false);

    public Task BeVisibleAsync() => ExpectAsync("visible", true);

    public Task BeHiddenAsync() => ExpectAsync("visible", false);

    public Task BeCheckedAsync() => ExpectAsync("checked", true);

    public Task BeUncheckedAsync() => ExpectAsync("checked", false);

    public Task BeSelectedAsync() => ExpectAsync("selected", true);

    public Task BeUnselectedAsync() => ExpectAsync("selected", false);

    public Task HaveRowsAsync(int count) => ExpectAsync("rows", count);

    public Task HaveValuesAsync(params string[] values) => ExpectAsync("values", values);

    public Task LookLikeAsync(string baseline, double tolerancePercent = 0, params IElement[] masks) =>
        element.LookLikeAsync(baseline, tolerancePercent, masks);

    private Task ExpectAsync(string check, object value) => element.RunAsync("expect", check, value);
}
