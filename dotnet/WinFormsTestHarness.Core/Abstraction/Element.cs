using System.Globalization;
using WinFormsTestHarness.Core.App;
using WinFormsTestHarness.Core.Assertions;
using WinFormsTestHarness.Core.Infrastructure;
using WinFormsTestHarness.Shared;

namespace WinFormsTestHarness.Core.Abstraction;

/// <summary>Turns each call into a request. The app is asked for late, so a page may make elements in its constructor.</summary>
internal sealed class Element(Func<AppInstance> app, ElementStrategy strategy, TimeSpan? ownTimeout) : IElement
{
    private JsonObject Locator => strategy.ToLocator();

    private TimeSpan? Timeout => ownTimeout ?? strategy.PreferredTimeout;

    public IElementAssertions Should() => new ElementAssertions(this);

    public IElement WithTimeout(TimeSpan timeout) => new Element(app, strategy, timeout);

    public IElement Find(params ElementStrategy[] strategies) => At(ElementStrategy.Chain(strategies).In(strategy));

    public IElement Row(string text) => At(strategy.Part("row", text));

    public IElement Row(int number) => At(strategy.Part("row", number));

    public IElement Column(string header) => At(strategy.Part("column", header));

    public IElement Column(int number) => At(strategy.Part("column", number));

    public Task ClickAsync() => RunAsync("click");

    public Task ClickAsync(string modifiers) => RunAsync("click", "modifiers", modifiers.Split('+'));

    public Task DoubleClickAsync() => RunAsync("double_click");

    public Task RightClickAsync() => RunAsync("right_click");

    public Task HoverAsync() => RunAsync("hover");

    public Task InvokeAsync() => RunAsync("invoke");

    public Task SetTextAsync(string text) => RunAsync("fill", "with", text);

    public Task SetTextAsync(Secret secret) => app().RunAsync("fill", strategy.With("with", "").ToLocator(), Timeout, secret);

    public Task SelectAsync(params string[] path) => RunAsync("select", "option", path);

    public Task SetCheckedAsync(bool isChecked) => RunAsync(isChecked ? "check" : "uncheck");

    public Task SetExpandedAsync(bool isExpanded) => RunAsync(isExpanded ? "expand" : "collapse");

    public Task DragToAsync(IElement destination) =>
        app().RunAsync("drag", new JsonObject { ["from"] = Locator, ["to"] = LocatorOf(destination) }, Timeout);

    public async Task<string> GetTextAsync() => await RunAsync("read", "into", "TEXT").ConfigureAwait(false) as string ?? "";

    public async Task<IReadOnlyList<string>> GetValuesAsync() =>
        (await AskAsync("values").ConfigureAwait(false) as List<object?> ?? []).OfType<string>().ToList();

    public async Task<int> GetRowCountAsync() => (int)await PropertyAsync<double>("rows").ConfigureAwait(false);

    public Task<bool> GetCheckedAsync() => PropertyAsync<bool>("checked");

    public Task<bool> IsEnabledAsync() => PropertyAsync<bool>("enabled");

    public async Task<bool> IsVisibleAsync() => await AskAsync("shown").ConfigureAwait(false) is true;

    public Task WaitUntilExistsAsync(TimeSpan? timeout = null) => (timeout is { } limit ? WithTimeout(limit) : this).Should().ExistAsync();

    public async Task<FoundElement> ResolveAsync() => new(await AskAsync("element").ConfigureAwait(false) as JsonObject ?? []);

    public Task ScrollAsync(int down, int right = 0)
    {
        var step = Locator;
        step[down < 0 ? "up" : "down"] = down == 0 ? null : Math.Abs(down);
        step[right < 0 ? "left" : "right"] = right == 0 ? null : Math.Abs(right);
        return app().RunAsync("scroll", step, Timeout);
    }

    internal static JsonObject Baseline(JsonObject step, string baseline, double tolerancePercent, IElement[] masks)
    {
        step["baseline"] = Path.Combine(TestHarnessConfig.ReferenceImageDir, baseline);
        step["tolerance"] = tolerancePercent == 0 ? null : tolerancePercent.ToString("0.######", CultureInfo.InvariantCulture) + "%";
        step["mask"] = masks.Length == 0 ? null : masks.Select(LocatorOf).ToArray();
        return step;
    }

    internal Task LookLikeAsync(string baseline, double tolerancePercent, IElement[] masks) =>
        app().RunAsync("screenshot", Baseline(Locator, baseline, tolerancePercent, masks), Timeout);

    internal Task<object?> RunAsync(string kind, string key, object value) =>
        app().RunAsync(kind, strategy.With(key, value ?? throw new ArgumentNullException(key)).ToLocator(), Timeout);

    private static JsonObject LocatorOf(IElement element) =>
        (element as Element ?? throw new ArgumentException("The element must come from a page or from the app.", nameof(element))).Locator;

    private Task<object?> RunAsync(string kind) => app().RunAsync(kind, Locator, Timeout);

    private Task<object?> AskAsync(string op) => app().AskAsync(op, new() { ["locator"] = Locator, ["timeout"] = Timeout?.TotalSeconds });

    private async Task<T> PropertyAsync<T>(string op)
        where T : struct =>
        await AskAsync(op).ConfigureAwait(false) as T? ?? throw new InvalidDataException($"wfth sent no value for {op}.");

    private Element At(ElementStrategy other) => new(app, other, Timeout);
}
