using System.Collections.Concurrent;
using System.ComponentModel;
using System.Reflection;

namespace WinFormsTestHarness.Logger.Internal;

/// <summary>
/// Adds a handler ahead of the app's own. Added last, it would hear of a click that opens a modal
/// dialog only once the dialog had closed, and never of one that crashes the app.
/// </summary>
internal sealed class EventHook
{
    private const BindingFlags Own = BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    private static readonly PropertyInfo? s_events = typeof(Component).GetProperty("Events", BindingFlags.Instance | BindingFlags.NonPublic);
    private static readonly ConcurrentDictionary<Tuple<Type, string>, EventHook> s_hooks = new();

    private readonly EventInfo _event;
    // An event keeps its handlers under a key in Component.Events, or in a field.
    private object[] _keys;
    private FieldInfo[] _fields;

    private EventHook(Type type, string name)
    {
        _event = type.GetEvent(name) ?? throw new MissingMemberException(type.Name, name);
        var owner = _event.DeclaringType ?? type;
        var keys = owner.GetFields(Own | BindingFlags.Static).Where(field => field.FieldType == typeof(object));
        _keys = keys.Select(field => field.GetValue(null)).OfType<object>().ToArray();
        _fields = owner.GetFields(Own | BindingFlags.Instance).Where(field => field.FieldType == _event.EventHandlerType).ToArray();
    }

    public static EventHook Of<T>(string name) =>
        s_hooks.GetOrAdd(Tuple.Create(typeof(T), name), key => new EventHook(key.Item1, key.Item2));

    public void Remove(Component component, Delegate handler) => _event.RemoveEventHandler(component, handler);

    /// <summary>Where the place of the handlers is not found, the handler stays last.</summary>
    public void AddFirst(Component component, Delegate handler)
    {
        _event.AddEventHandler(component, handler);
        bool Holds(object? list) => list is Delegate all && all.GetInvocationList().Contains(handler);
        Delegate? Reordered(object? list) => Delegate.Combine(handler, Delegate.Remove((Delegate?)list, handler));

        if (s_events?.GetValue(component) is EventHandlerList events && _keys.FirstOrDefault(it => Holds(events[it])) is { } key)
        {
            events[key] = Reordered(events[key]);
            _keys = [key];
        }
        else if (_fields.FirstOrDefault(it => Holds(it.GetValue(component))) is { } field)
        {
            field.SetValue(component, Reordered(field.GetValue(component)));
            _fields = [field];
        }
    }
}
