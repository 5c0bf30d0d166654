using System.ComponentModel;

namespace WinFormsTestHarness.Logger.Internal;

/// <summary>The logger's handlers on one component. None of them throws.</summary>
internal sealed class Subscriptions(Component component) : IDisposable
{
    private readonly List<KeyValuePair<EventHook, Delegate>> _handlers = [];

    /// <summary>Handles the event that <typeparamref name="T"/> declares under <paramref name="name"/>.</summary>
    public void On<T>(string name, Action handle) => Add<T>(name, new EventHandler((_, _) => Guard.Run(handle)));

    /// <summary>Likewise, for an event with a delegate type of its own, which <paramref name="convert"/> makes.</summary>
    public void On<T, TArgs>(string name, Func<Action<object?, TArgs>, Delegate> convert, Action<TArgs> handle) =>
        Add<T>(name, convert((_, e) => Guard.Run(() => handle(e))));

    public void Dispose()
    {
        foreach (var pair in _handlers)
        {
            Guard.Run(() => pair.Key.Remove(component, pair.Value));
        }

        _handlers.Clear();
    }

    private void Add<T>(string name, Delegate handler)
    {
        var hook = EventHook.Of<T>(name);
        _handlers.Add(new(hook, handler));
        hook.AddFirst(component, handler);
    }
}
