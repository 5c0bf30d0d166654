using WinFormsTestHarness.Core.App;
using WinFormsTestHarness.Shared;

namespace WinFormsTestHarness.Core.Abstraction;

/// <summary>The elements of one form. <see cref="AppInstance.GetFormAsync{T}"/> makes a page.</summary>
public abstract class FormPage
{
    private AppInstance? _app;

    /// <summary>The app that the form belongs to.</summary>
    protected AppInstance App => _app ?? throw new InvalidOperationException("Get a page from GetFormAsync or WaitForFormAsync.");

    /// <summary>The form's window. Without one, elements are looked for in all of the app's windows.</summary>
    protected virtual ElementStrategy? Window => null;

    /// <summary>Waits for <see cref="Window"/>. Override it to wait for more.</summary>
    public virtual Task WaitForLoadAsync(TimeSpan? timeout = null) => Window is { } window
        ? App.AskAsync("scope", new JsonObject { ["locator"] = window.ToLocator(), ["timeout"] = timeout?.TotalSeconds })
        : Task.CompletedTask;

    internal void Bind(AppInstance app) => _app = app;

    /// <summary>An element of the form, by the first strategy that matches.</summary>
    protected IElement Element(params ElementStrategy[] strategies)
    {
        var chain = ElementStrategy.Chain(strategies);
        return new Element(() => App, Window is { } window ? chain.In(window) : chain, null);
    }

    /// <summary>Likewise, with steps that wait this long.</summary>
    protected IElement Element(TimeSpan timeout, params ElementStrategy[] strategies) => Element(strategies).WithTimeout(timeout);
}
