using WinFormsTestHarness.Shared;

namespace WinFormsTestHarness.Core.Abstraction;

/// <summary>One way to find an element, made by <see cref="Strategy"/>. Its methods return changed copies.</summary>
public sealed class ElementStrategy
{
    private JsonObject _keys;

    internal ElementStrategy(StrategyKind kind, string key, string value)
    {
        Kind = kind;
        // A null would be left out, and the other keys would match more than was meant.
        Value = value ?? throw new ArgumentNullException(nameof(value));
        _keys = new() { [key] = value };
    }

    /// <summary>What the element is found by.</summary>
    public StrategyKind Kind { get; }

    /// <summary>The id, name, pattern or the like.</summary>
    public string Value { get; }

    /// <summary>The control type that it must have.</summary>
    public string? ControlType => _keys.Text("role");

    /// <summary>The picture to find.</summary>
    public string? ReferenceImage => _keys.Text("image");

    /// <summary>The locator that wfth is given.</summary>
    public string Description => ToLocator().ToString();

    /// <summary>How long its element's steps may wait, unless the element has a timeout. The longest in a chain counts.</summary>
    public TimeSpan? PreferredTimeout { get; private set; }

    /// <summary>The element must match <paramref name="other"/> too.</summary>
    public ElementStrategy And(ElementStrategy other) => other._keys.Where(key => key.Value is not null).Aggregate(this, (all, key) => all.With(key.Key, key.Value));

    /// <summary>It is inside of what <paramref name="scope"/> finds.</summary>
    public ElementStrategy In(ElementStrategy scope) => With("in", _keys.Get("in") is ElementStrategy inner ? inner.In(scope) : scope)
        .With("or", Fallbacks?.Select(it => it._keys.Get("in") is null ? it : it.In(scope)).ToArray());

    /// <summary>It is this one of several matches, counting from 1.</summary>
    public ElementStrategy Nth(int number) => With("nth", number);

    /// <summary>While it matches nothing, <paramref name="fallback"/> is tried.</summary>
    public ElementStrategy Or(ElementStrategy fallback) => With("or", (ElementStrategy[])[.. Fallbacks ?? [], fallback]);

    /// <summary>Sets <see cref="PreferredTimeout"/>.</summary>
    public ElementStrategy WithTimeout(TimeSpan timeout)
    {
        var copy = (ElementStrategy)MemberwiseClone();
        copy.PreferredTimeout = timeout;
        return copy;
    }

    /// <summary>Its description.</summary>
    public override string ToString() => Description;

    private ElementStrategy[]? Fallbacks => _keys.Get("or") as ElementStrategy[];

    internal static ElementStrategy Chain(ElementStrategy[] strategies)
    {
        var chain = strategies.Length > 0
            ? strategies.Aggregate((first, next) => first.Or(next))
            : throw new ArgumentException("An element needs at least one strategy.", nameof(strategies));
        return strategies.Max(it => it.PreferredTimeout) is { } timeout ? chain.WithTimeout(timeout) : chain;
    }

    /// <summary>A row or a column of the grid that it and its fallbacks find.</summary>
    internal ElementStrategy Part(string axis, object pick)
    {
        var cell = Copy(_keys.Get("cell") as JsonObject ?? []);
        cell[axis] = pick;
        return With("cell", cell).With("or", Fallbacks?.Select(it => it.Part(axis, pick)).ToArray());
    }

    internal ElementStrategy With(string key, object? value)
    {
        var copy = (ElementStrategy)MemberwiseClone();
        copy._keys = Copy(_keys);
        copy._keys[key] = value;
        return copy;
    }

    /// <summary>The keys of the locator, to which a step may add its own.</summary>
    internal JsonObject ToLocator()
    {
        var keys = Copy(_keys);
        keys["in"] = (_keys.Get("in") as ElementStrategy)?.ToLocator();
        keys["or"] = Fallbacks?.Select(it => it.ToLocator()).ToArray();
        return keys;
    }

    private static JsonObject Copy(JsonObject members)
    {
        var copy = new JsonObject();
        foreach (var member in members)
        {
            copy.Add(member.Key, member.Value);
        }

        return copy;
    }
}
